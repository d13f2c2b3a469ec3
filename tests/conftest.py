import itertools
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

import dragoman

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def data():
    """Public corpora and sample files, which are kept beside the checkout."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture(scope="session")
def town_hall(tmp_path_factory):
    """A model of the example memory."""
    folder = tmp_path_factory.mktemp("town-hall")
    return dragoman.train(ROOT / "examples" / "town-hall.tmx", folder, pairs="en-fr,en-de,fr-en,de-en")


@pytest.fixture
def train(tmp_path):
    """Trains from the first language into the second, on lists of strings."""
    numbers = itertools.count()

    def run(options=None, **texts):
        return dragoman.train(
            texts, tmp_path / f"model{next(numbers)}", pairs=":".join(texts), **options or {}
        )

    return run


@pytest.fixture
def notes():
    return Notes()


class Notes(dragoman.Progress):
    """Remembers what it is told."""

    def __init__(self):
        self.messages, self.stages = [], []

    def note(self, message):
        self.messages.append(message)

    @contextmanager
    def stage(self, name):
        self.stages.append(name)
        yield

    def having(self, text):
        return [message for message in self.messages if text in message]
