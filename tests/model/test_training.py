import json
import shutil
import socket

import pytest
from reference.samples import SIX_EN, SIX_FR, contents, example_lines

import dragoman
from dragoman.formats.files import read_lines
from dragoman.memory.store import Memory
from dragoman.model.folder import open_generation


def tmx(path, units, encoding="utf-8"):
    rows = ("".join(f'<tuv {a}="{tag}"><seg>{text}</seg></tuv>' for a, tag, text in unit) for unit in units)
    body = "".join(
        f'<tu tuid="u{number}" changedate="20240102T030405Z">{row}</tu>\n' for number, row in enumerate(rows)
    )
    path.write_bytes(f'<tmx version="1.4"><header/><body>\n{body}</body></tmx>'.encode(encoding))
    return path


@pytest.mark.parametrize("engine", ["phrase", "ngram", "word"])
def test_six_sentences_are_enough(train, engine):
    assert (
        train(en=SIX_EN, fr=SIX_FR).translate("I talk to the girl.", engine=engine) == "Je parle à la fille."
    )


def test_two_languages_give_both_directions(tmp_path):
    model = dragoman.train({"en": SIX_EN, "FR": SIX_FR}, tmp_path)
    assert model.pairs == [("en", "fr"), ("fr", "en")]
    assert model.translate("Je parle à la fille.", source="fra") == "I talk to the girl."


def test_an_empty_side_is_skipped_and_named(tmp_path, notes):
    (tmp_path / "in.en-fr").write_text("red door ||| porte rouge\n ||| bonjour\nred ||| rouge\n")
    model = dragoman.train(tmp_path / "in.en-fr", tmp_path / "m", pairs="en-fr", progress=notes)
    assert notes.having("skipped") == [
        "en and fr: skipped 1 pair with an empty side (first at in.en-fr, line 2)"
    ]
    assert model.translate(["red door", "", "red"], engine="phrase") == ["porte rouge", "", "rouge"]


def test_long_and_lopsided_pairs_are_counted(train, notes):
    model = train({"progress": notes}, en=[*SIX_EN, "a " * 1500, "a"], fr=[*SIX_FR, "b " * 1500, "b " * 20])
    assert len(notes.having("skipped 1 pair")) == 2
    assert model.info()["pairs"][0]["segments"] == 6


def test_no_usable_pair_is_an_error(train):
    with pytest.raises(dragoman.DragomanError, match="no usable segment has both en and fr"):
        train(en=["", "a"], fr=["b", " "])


def test_only_line_feeds_end_lines(tmp_path):
    (tmp_path / "t.en").write_bytes("one\rtwo\u2028three\n".encode())
    (tmp_path / "t.de").write_bytes(b"eins zwei drei\r\n")
    model = dragoman.train([tmp_path / "t.en", tmp_path / "t.de"], tmp_path / "m")
    assert model.translate("one two three", target="de", engine="phrase") == "eins zwei drei"


def test_utf_16_tmx_equals_its_utf_8_twin(tmp_path):
    unit = [("xml:lang", "de", "„Tür“ √2"), ("xml:lang", "en", "“door” √2")]
    for encoding in ("utf-8", "utf-16"):
        model = dragoman.train(tmx(tmp_path / "a.tmx", [unit], encoding), tmp_path / encoding)
        assert model.translate("“door” √2", "en", engine="phrase") == "„Tür“ √2"


def test_units_are_paired_by_language_and_an_exact_variant_wins(tmp_path, notes):
    units = [
        [("xml:lang", "EN-gb", "lift"), ("xml:lang", "de-DE", "aufzug")],
        [("xml:lang", "fr", "porte"), ("xml:lang", "en", "door")],
        [("lang", "EN", "january"), ("lang", "de-AT", "jänner")],
        [("lang", "en", "bag"), ("lang", "de-AT", "sackerl"), ("lang", "de", "tüte")],
    ]
    model = dragoman.train(tmx(tmp_path / "a.tmx", units), tmp_path / "m", pairs="en-de", progress=notes)
    assert model.translate(["lift", "door", "january", "bag"], engine="phrase") == [
        "aufzug",
        "door",
        "jänner",
        "tüte",
    ]
    assert notes.having("de is read from de, de-DE, de-AT")


def test_the_memory_keeps_origin_date_and_context(tmp_path):
    dragoman.train(tmx(tmp_path / "a.tmx", [[("lang", "en", "door"), ("lang", "de", "Tür")]]), tmp_path / "m")
    manifest, files = open_generation(tmp_path / "m")
    memory = files[manifest.memory].read(Memory)
    assert memory.columns["de"].texts.strings() == ["Tür"]
    assert (memory.place(0), memory.contexts.texts.strings()) == ("a.tmx, line 2", ["u0"])
    assert memory.dates.texts.strings()[0].startswith("2024-01-02")


def test_a_useless_dev_set_keeps_the_default_weights(train, notes):
    dev = {"en": ["good morning", "", "<b></b>"], "fr": ["bonjour", "", "<b></b>"]}
    model = train({"dev": dev, "progress": notes}, en=SIX_EN, fr=SIX_FR)
    assert notes.having("skipped 2 dev segments")
    assert notes.having("a dev set of 1 is too small")
    assert model.engine().weights == train(en=SIX_EN, fr=SIX_FR).engine().weights


def test_monolingual_text_decides_between_translations(train):
    texts = {"en": ["big", "big", "house"], "fr": ["grand", "grande", "maison"]}
    for adjective in ("grand", "grande"):
        model = train({"mono": {"fr": [f"{adjective} maison"] * 3}}, **texts)
        assert model.translate("big house") == f"{adjective} maison"


def test_word_characters_reach_the_model(train):
    model = train({"word_characters": {"en": "+"}}, en=["a+b", "a"], de=["summe", "eins"])
    assert model.translate("a+c") == "a+c"


def test_any_number_of_threads_gives_the_same_bytes(tmp_path):
    texts = example_lines("en", "de")
    parts = [{tag: lines[part] for tag, lines in texts.items()} for part in (slice(150, None), slice(150))]
    outputs = []
    for threads in (1, 16):
        model = dragoman.train(
            parts[0], tmp_path / str(threads), pairs="en-de", dev=parts[1], threads=threads
        )
        lines = texts["en"][:400]
        outputs.append([model.translate(lines, engine=own, threads=threads) for own in (None, "phrase")])
    assert model.info()["pairs"][0]["tuned"]
    assert contents(tmp_path / "1") == contents(tmp_path / "16")
    assert outputs[0] == outputs[1]


def test_nothing_needs_the_network_and_a_model_can_be_moved(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("a socket was opened")

    monkeypatch.setattr(socket.socket, "__init__", refuse)
    dragoman.train({"en": SIX_EN, "fr": SIX_FR}, tmp_path / "here")
    shutil.move(tmp_path / "here", tmp_path / "there")
    assert dragoman.load(tmp_path / "there").translate("I talk to the girl.", "en") == "Je parle à la fille."


@pytest.mark.parametrize(
    ("corpus", "source", "target", "moses"),
    [
        ("multi30k", "de", "en", 40.10),
        ("multi30k", "en", "de", 34.73),
        ("office", "de", "en", 35.23),
        ("office", "fr", "de", 25.64),
    ],
)
def test_bleu_is_ahead_of_moses_s_and_the_ngram_engine_near_it(data, tmp_path, corpus, source, target, moses):
    files = {
        part: [data / corpus / part.format(tag) for tag in (source, target)]
        for part in ("train.{}.xz", "dev.{}", "test.{}")
    }
    model = dragoman.train(files["train.{}.xz"], tmp_path, pairs=f"{source}-{target}", dev=files["dev.{}"])
    sources, references = map(read_lines, files["test.{}"])
    assert dragoman.score(model.translate(sources), references)["bleu"] >= moses + 0.5
    assert dragoman.score(model.translate(sources, engine="ngram"), references)["bleu"] >= moses - 1


def test_dev_segments_that_are_trained_on_are_not_tuned_on(train, notes):
    texts = {tag: lines[:200] for tag, lines in example_lines("en", "fr").items()}
    assert not train({"dev": texts, "progress": notes}, **texts).info()["pairs"][0]["tuned"]
    assert notes.having("skipped 200 dev segments that are in the training data")


def test_a_stray_byte_is_named_and_garbles_nothing(tmp_path):
    (tmp_path / "t.fr").write_bytes("\n".join(SIX_FR).encode() + b"\ncaf\xe9\n")
    (tmp_path / "t.en").write_text("\n".join([*SIX_EN, "coffee"]))
    with pytest.raises(dragoman.DragomanError, match=r"t\.fr, line 7: the text is not valid utf-8"):
        dragoman.train(tmp_path, tmp_path / "m")


def test_weights_go_by_name(train):
    folder = train(en=SIX_EN, fr=SIX_FR).path
    (manifest,) = folder.glob("stages/generation-*")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()), sort_keys=True))
    assert dragoman.load(folder).translate("I talk to the girl.") == "Je parle à la fille."
