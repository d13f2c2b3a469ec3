import json
from contextlib import contextmanager

import pytest
from reference.samples import SIX_EN, SIX_FR

import dragoman
from dragoman import DragomanError

OLD = {"en": ["the dog"], "fr": ["le toutou"]}
NEW = {"en": SIX_EN, "fr": SIX_FR}


class Interrupter(dragoman.Progress):
    def __init__(self, stages):
        self.left = stages

    @contextmanager
    def stage(self, name):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt
        yield


@pytest.mark.parametrize("finished", range(11))
def test_an_interrupted_run_leaves_the_old_model_and_is_resumed(tmp_path, notes, finished):
    dragoman.train(OLD, tmp_path, pairs="en-fr")
    with pytest.raises(KeyboardInterrupt):
        dragoman.train(NEW, tmp_path, pairs="en-fr", progress=Interrupter(finished))
    assert dragoman.load(tmp_path).translate("the dog") == "le toutou"
    assert dragoman.train(NEW, tmp_path, pairs="en-fr", progress=notes).translate("the dog") == "le chien"
    assert len(notes.stages) == 11 - finished


def test_retraining_does_only_what_changed_and_deletes_the_rest(tmp_path, notes):
    dragoman.train(NEW, tmp_path, pairs="en-fr")
    count = len(list(tmp_path.rglob("*")))
    dragoman.train(
        {**NEW, "en": [line.replace("boy", "lad") for line in SIX_EN]},
        tmp_path,
        pairs="en-fr",
        progress=notes,
    )
    assert notes.stages == [
        "Reading",
        "Tokenising en",
        "Indexing en",
        "Aligning en and fr",
        *(f"{name} en-fr" for name in ("Phrases", "Tuples", "Endings", "Tuning")),
    ]
    assert len(list(tmp_path.rglob("*"))) == count
    assert not any(b"boy" in path.read_bytes() for path in tmp_path.rglob("*.arrays"))


def test_an_open_model_outlives_retraining(tmp_path):
    old = dragoman.train(OLD, tmp_path)
    dragoman.train(NEW, tmp_path)
    assert old.translate("the dog", "en") == "le toutou"


def test_one_trainer_at_a_time(tmp_path):
    class Rival(dragoman.Progress):
        def note(self, message):
            dragoman.train(OLD, tmp_path)

    with pytest.raises(DragomanError, match="another process"):
        dragoman.train(NEW, tmp_path, progress=Rival())


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(DragomanError, match="holds other files"):
        dragoman.train(NEW, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(
    "pattern", ["model.json", "*/generation-*", "*/tables-*", "*/text-*", "*/language-models-*"]
)
@pytest.mark.parametrize("kept", [0, 0.01, 0.9])
def test_a_cut_short_file_is_refused_and_retraining_mends_it(tmp_path, pattern, kept):
    dragoman.train(NEW, tmp_path)
    path = min(tmp_path.glob(pattern))
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(DragomanError, match=f"{path.name}: .*cut short"):
        dragoman.load(tmp_path)
    assert dragoman.train(NEW, tmp_path).translate("the dog", "en") == "le chien"


def test_a_newer_format_is_neither_read_nor_overwritten(tmp_path):
    dragoman.train(NEW, tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 99}))
    for use in (dragoman.load, lambda folder: dragoman.train(NEW, folder)):
        with pytest.raises(DragomanError, match=r"format 99.*upgrade"):
            use(tmp_path)
