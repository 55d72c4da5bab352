"""Makes docs/demo.gif by pressing keys in the real demo, in a pseudo-terminal."""

import tempfile
import time
from pathlib import Path

from PIL import Image

from scripts.pictures import picture
from tests.support.terminal import Terminal

RECORDING = Path(__file__).parent.parent / "docs" / "demo.gif"
SIZE, FRAME_SECONDS, WARM_UP_SECONDS = (120, 39), 0.25, 25
SCENES = (
    # Keys, and for how many seconds what follows is recorded.
    ("", 3),
    ("r", 3),
    ("ri", 2),
    ("ib", 3),
    ("/lad", 0.5),
    ("\rv", 3),
    ("\r", 2),
    ("b/\x15qui", 0.5),
    ("\r", 1),
    ("f", 0.75),
    (" ", 3.5),
)


def wait(terminal: Terminal, seconds: float) -> None:
    """It reads meanwhile, and goes on until a frame has arrived whole."""
    end, received = time.monotonic() + seconds, -1
    while time.monotonic() < end or len(terminal.output) > received:
        received = len(terminal.output)
        time.sleep(0.005)
        terminal.text()


def record(terminal: Terminal) -> list[Image.Image]:
    terminal.shows("● live", "Around")
    wait(terminal, WARM_UP_SECONDS - 10)
    # So that the overview has sparklines.
    terminal.press("b")
    wait(terminal, 10)
    terminal.press("b")
    wait(terminal, 1)
    frames = []
    for keys, seconds in SCENES:
        terminal.press(keys)
        began = time.monotonic()
        for count in range(1, round(seconds / FRAME_SECONDS) + 1):
            wait(terminal, began + count * FRAME_SECONDS - time.monotonic())
            frames.append(picture(terminal.screen))
    return frames


def with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Then a frame need store only the pixels that differ from the one before."""
    samples = frames[::6]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for number, frame in enumerate(samples):
        sheet.paste(frame, (0, number * frame.height))
    palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def main() -> None:
    with tempfile.TemporaryDirectory() as settings:
        environment = {
            "COLORTERM": "truecolor",
            "XDG_CONFIG_HOME": settings,
            "COLUMNS": str(SIZE[0]),
            "LINES": str(SIZE[1]),
        }
        with Terminal("demo", "--seed=7", size=SIZE, env=environment) as terminal:
            first, *rest = with_one_palette(record(terminal))
            terminal.press("q")
            terminal.exit_status()
    first.save(RECORDING, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0, optimize=True)


if __name__ == "__main__":
    main()
