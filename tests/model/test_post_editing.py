from pathlib import Path

from dragoman.formats.documents.opening import open_document
from dragoman.model.post_editing import PostEditor, edited


def test_a_segment_takes_back_only_the_correction_that_it_taught(train):
    texts = {"en": ["red", "house", "car"] * 5, "fr": ["rouge", "maison", "auto"] * 5}
    first, second = train(**texts), train(**texts)
    second.learn("car", "voiture")
    editor = PostEditor(first, "en", "fr", False, {})
    pair, (segment,), _ = editor.read(open_document(b"red house", Path("a.txt")))
    segment = editor.learn(edited(segment, ["maison rouge"], True), pair, "ann")
    editor = PostEditor(second, "en", "fr", False, {})
    for wording in ("logis rouge", "villa rouge"):
        segment = editor.learn(edited(segment, [wording], True), pair, "ann")
        assert [own.target for own in second.corrections()] == ["voiture", wording]
