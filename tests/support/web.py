"""The web server on a thread, a client that checks each response against the OpenAPI document, and a browser."""

import ipaddress
import json
import shutil
from contextlib import ExitStack, contextmanager

import httpx
import jsonschema

from dashboard.live.editing.conventions import Permission
from leaderboard import AsyncServer
from ranktop.results.typed import DashboardConventions
from ranktop.web import addresses, openapi
from ranktop.web.scorekeepers import Scorekeepers
from ranktop.web.site import Site
from ranktop.web.writes import Writing

TOKEN = "a-token-for-the-tests"


def conforms(content, schema):
    jsonschema.Draft202012Validator(schema | {"components": openapi.document()["components"]}).validate(content)
    return content


class Web:
    def __init__(self, site, port):
        self.site, self.port, self.url = site, port, f"http://127.0.0.1:{port}/"
        self.client = httpx.Client(base_url=self.url, trust_env=False, verify=False, timeout=20)

    def get(self, name, status=200, **parameters):
        return self._checked(self.client.get(f"api/{name}", params=parameters), status)

    def post(self, body, status=200, *, key=None, to="scores", token=TOKEN):
        """Bytes go as they are."""
        headers = {"Authorization": f"Bearer {token}"} | ({} if key is None else {"Idempotency-Key": key})
        content = body if isinstance(body, bytes) else json.dumps(body)
        return self._checked(self.client.post(f"api/{to}", content=content, headers=headers), status)

    def _checked(self, response, status):
        assert response.status_code == status, response.text
        operation = openapi.document()["paths"][response.url.path][response.request.method.lower()]
        return conforms(response.json(), operation["responses"][str(status)]["content"]["application/json"]["schema"])

    @contextmanager
    def stream(self, headers=None, **parameters):
        with self.client.stream("GET", "api/stream", params=parameters, headers=headers) as response:
            assert response.status_code == 200, response.read()
            yield Frames(response)


class Frames:
    def __init__(self, response):
        self.response, self.seen, self._lines = response, [], response.iter_lines()

    def __iter__(self):
        for line in self._lines:
            if line:
                self.seen.append(
                    conforms(json.loads(line.removeprefix("data: ")), {"$ref": "#/components/schemas/Frame"})
                )
                yield self.seen[-1]

    def until(self, condition=bool):
        return next(filter(condition, self))


@contextmanager
def serving(
    url, *names, port=0, token=TOKEN, most_viewers=100, public_url=None, retry_for=5, secret=None, patterns=(), **view
):
    """With a `secret`, the first board has a scorekeeper's page."""
    loopback = ipaddress.ip_address("127.0.0.1")
    with ExitStack() as stack:
        listener = stack.enter_context(addresses.listen(loopback, port))
        port, told = listener.getsockname()[1], (view.get("names"), view.get("name_field"))
        writing = Writing(AsyncServer(url, retry_for=retry_for), token, *told) if token else "no token"
        where = addresses.Addresses(loopback, port, public_url)
        permission = Permission(AsyncServer(url, retry_for=retry_for), DashboardConventions({}))
        scorekeepers = secret and Scorekeepers(names[0], permission, lambda: web.secret)
        reader = AsyncServer(url).view(**view, public=True)
        web = Web(Site(listener, where, reader, names, writing, most_viewers, scorekeepers), port)
        web.secret = secret
        web.site.published.rename(names, patterns)
        stack.enter_context(web.site.running())
        stack.enter_context(web.client)
        yield web


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=["--disable-background-networking"])
