"""A web server on this computer that shares one sheet, and a `ranktop` that does not wait long for it."""

import sys
import threading
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "1Secret_kEy-9"


class SheetServer(ThreadingHTTPServer):
    """Sends `body` with an ETag, unless there is an `answer`: a function, or a status, headers and a body."""

    def __init__(self, body=b""):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.body, self.answer, self.requests = body, None, []
        self.host = f"http://127.0.0.1:{self.server_port}"
        self.link = f"{self.host}/spreadsheets/d/{KEY}/edit?usp=sharing#gid=7"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        answer, body = self.server.answer, self.server.body
        self.server.requests.append((self.path, self.headers))
        tag = f'"{zlib.crc32(body)}"'
        usual = (304, {}, b"") if self.headers["If-None-Match"] == tag else (200, {"ETag": tag}, body)
        with suppress(OSError):
            answer(self) if callable(answer) else self.send(*answer or usual)

    def send(self, status, headers, body):
        self.send_response_only(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def hasty_ranktop(folder, limit=10):
    """The path of a command that polls ten times a second, and gives a download `limit` seconds."""
    (path := folder / "hasty").write_text(
        f"#!{sys.executable}\nfrom ranktop import __main__, remote\n"
        f"remote.POLL_SECONDS, remote.LIMIT_SECONDS = 0.1, {limit}\n__main__.main()\n"
    )
    path.chmod(0o700)
    return str(path)
