import re
import shutil
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest


class Server:
    """`dragoman serve` on a free loopback port. `owner` sends the owner's key, and `guest` none."""

    def __init__(self, model, *options):
        self.model, self._options = model, options
        self.start(0)

    def start(self, port):
        command = [sys.executable, "-m", "dragoman", "serve", self.model, "--port", str(port), *self._options]
        self.process, self.log = subprocess.Popen(command, stderr=subprocess.PIPE, text=True), ""
        while "Open the workbench" not in self.log:
            line = self.process.stderr.readline()
            assert line, self.log
            self.log += line
        self.url = re.search(r"http://[\d.:]+", self.log)[0]
        self.key = (self.model / "workbench/owner.key").read_text()
        self.guest, self.owner = self.client(), self.client(self.key)

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.url, headers=headers, trust_env=False, timeout=120)

    def stop(self):
        self.process.terminate()
        self.log += self.process.communicate()[1]

    def restart(self):
        self.stop()
        self.start(self.url.rpartition(":")[2])


@pytest.fixture(scope="module")
def serve(town_hall, tmp_path_factory):
    """Starts a server with these options, on its own copy of a model."""
    with ExitStack() as stack:

        def start(*options, model=town_hall):
            server = Server(
                shutil.copytree(model.path, tmp_path_factory.mktemp("served") / "model"), *options
            )
            stack.callback(lambda: server.process.poll() is None and server.stop())
            return server

        yield start


@pytest.fixture(scope="module")
def server(serve):
    return serve()


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Opens a server's workbench at a view, as its owner unless another key (or "") is given.

    A script's error, or a breach of the content security policy, fails the test.
    """
    faults = []
    with ExitStack() as stack:

        def open_page(server, view="translate", key=None, **options):
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
            if key := server.key if key is None else key:
                page.goto(f"{server.url}/#key={key}")
            page.goto(f"{server.url}/#/{view}")
            return page

        yield open_page
    assert not faults
