"""Makes docs/web.png: the demo's projector view, beside its page on a phone."""

import io
import subprocess
import time
from pathlib import Path

import httpx
from PIL import Image

from tests.support.servers import free_port
from tests.support.terminal import RANKTOP
from tests.support.web import chromium

TARGET = Path(__file__).parent.parent / "docs" / "web.png"
HEIGHT, GAP = 720, 16


def screenshot(browser, url, size, theme):
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, color_scheme=theme, reduced_motion="reduce")
    page.goto(url)
    page.wait_for_selector("#table tbody tr")
    page.wait_for_timeout(3000)
    picture = Image.open(io.BytesIO(page.screenshot()))
    return picture.resize((HEIGHT * size[0] // size[1], HEIGHT), Image.Resampling.LANCZOS)


def main():
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    command = [RANKTOP, "demo", "--seed=7", f"--port={port}", "--public-url=https://scores.example.org"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as demo, chromium() as browser:
        try:
            demo.stdout.readline()
            time.sleep(15)
            (row,) = httpx.get(f"{url}api/standings?board=demo/gold&start=4&count=1", trust_env=False).json()["rows"]
            projector = screenshot(browser, f"{url}?view=projector", (1920, 1080), "dark")
            phone = screenshot(browser, f"{url}?player={row['player']}", (390, 844), "light")
        finally:
            demo.terminate()
    both = Image.new("RGBA", (projector.width + GAP + phone.width, HEIGHT))
    both.paste(projector, (0, 0))
    both.paste(phone, (projector.width + GAP, 0))
    both.save(TARGET, optimize=True)


if __name__ == "__main__":
    main()
