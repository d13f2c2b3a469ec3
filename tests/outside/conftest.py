import shutil
import time
from types import SimpleNamespace

import pytest
from reference.servers import Server

import dragoman
from dragoman.engines.outside import web


@pytest.fixture(autouse=True)
def own_configuration(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "configuration"))


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between tries, which take no time here."""
    listed = []
    monkeypatch.setattr(
        web, "time", SimpleNamespace(sleep=listed.append, monotonic=time.monotonic, time=time.time)
    )
    return listed


@pytest.fixture
def server():
    yield (running := Server())
    running.stop()


@pytest.fixture
def elsewhere():
    yield (running := Server())
    running.stop()


@pytest.fixture
def folder(town_hall, tmp_path):
    return shutil.copytree(town_hall.path, tmp_path / "model")


@pytest.fixture
def add(folder, server):
    """Adds the server as the engine "mt", and forgets the calls which that took."""

    def run(kind="libretranslate", **options):
        place = {"chat": server.url + "/v1", "chat_model": "small"} if kind == "chat" else {kind: server.url}
        model = dragoman.add_engine(folder, "mt", **place, **{"pairs": "en-fr", "tune": False} | options)
        server.calls.clear()
        return model

    return run
