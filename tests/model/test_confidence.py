import json
import shutil

import numpy as np
import pytest
from lxml import etree
from typer.testing import CliRunner

import dragoman
from dragoman.cli.main import app
from dragoman.engines.base import Request, Translation
from dragoman.engines.confidence.evidence import Witness
from dragoman.engines.confidence.outcomes import outcome_of
from dragoman.engines.confidence.scale import Scale
from dragoman.formats.files import read_lines
from dragoman.model.layers import Layers
from dragoman.text.segments import Tokeniser

SOURCE = "Please bring your passport to room 12 tomorrow."
ODD = "Please bring your walrus."


def best(model, text, source="en", target="fr", **options):
    ((first, *_),) = model.alternatives([text], source, target, **options)
    return first


def by_word(translation):
    return {word.span.of(translation.text): word.confidence for word in translation.words}


def judged(model, source, text):
    class Saying:
        def translate(self, requests):
            return [[Translation(text, 0.0, "mock")] for _ in requests]

    library = model._library
    engine = Layers(library, ["en"], "fr", Saying(), library.matrix.route("en", "fr")).engine(
        None, True, True
    )
    return engine.translate([Request(model.tokeniser("en").segment(source), "en", "fr")])[0][0]


def test_any_engine_is_judged_by_what_it_says(town_hall):
    source = "Please bring your passport to room 12."
    good = judged(town_hall, source, "Veuillez apporter votre passeport à la salle 12.")
    for bad in (source, "Le bureau est fermé le lundi.", "passeport " * 9):
        assert judged(town_hall, source, bad).confidence < good.confidence - 0.1
    assert judged(town_hall, source, "").confidence == 0


@pytest.mark.parametrize("route", ["direct", "via:de"])
def test_an_untranslated_word_is_the_least_sure(town_hall, route):
    pair, text = (
        (("en", "fr"), ODD) if route == "direct" else (("de", "fr"), "Bitte bringen Sie Ihren walrus mit.")
    )
    translation = best(town_hall, text, *pair)
    words = by_word(translation)
    assert min(words, key=words.get) == "walrus"
    assert "." not in words
    assert 0 < translation.confidence < 1


def test_a_correction_is_certain_and_a_repaired_one_nearly(town_hall, tmp_path):
    model = dragoman.load(shutil.copytree(town_hall.path, tmp_path / "model"))
    model.learn("Feed 3 walruses.", "Nourrissez 3 morses.", "en", "fr")
    exact, repaired = (best(model, f"Feed {count} walruses.") for count in (3, 7))
    assert (exact.confidence, by_word(exact)) == (1, {"Nourrissez": 1, "3": 1, "morses": 1})
    assert 0.9 < repaired.confidence < 1


def test_a_term_is_not_doubted(town_hall):
    assert by_word(best(town_hall, ODD, glossary={"walrus": "morse"}))["morse"] > 0.9


def test_spans_are_those_of_the_text_with_its_tags(town_hall):
    tagged = best(town_hall, '<a href="x">Please</a> bring <img/> your <b>passport</b> to room 12 tomorrow.')
    assert "<b>" in tagged.text
    assert by_word(tagged) == by_word(best(town_hall, SOURCE))


def test_it_does_not_depend_on_the_batch(town_hall):
    texts = [SOURCE, "", "?", ODD, "\t", "12"]
    together = [listed[0] for listed in town_hall.alternatives(texts, "en", "fr", n_best=3)]
    assert together == [best(town_hall, text, n_best=3) for text in texts]
    assert together[1].confidence is None


def test_plain_translation_does_not_compute_it(town_hall, tmp_path, monkeypatch):
    monkeypatch.delattr(Witness, "evidence")
    (tmp_path / "lines").write_text(SOURCE)
    arguments = ["translate", str(town_hall.path), str(tmp_path / "lines"), "--from", "en", "--to", "fr"]
    assert CliRunner().invoke(app, [*arguments, "-o", str(tmp_path / "out")]).exit_code == 0
    assert (tmp_path / "out").read_text("utf-8").strip() == town_hall.translate(SOURCE, "en", "fr")
    assert best(town_hall, SOURCE, check=False).confidence is None


def test_the_command_shows_it(town_hall, tmp_path):
    def shown(option):
        (tmp_path / "lines").write_text(ODD)
        files = [str(town_hall.path), str(tmp_path / "lines"), "-o", str(tmp_path / "out")]
        CliRunner().invoke(app, ["translate", *files, "--from", "en", "--to", "fr", option])
        return (tmp_path / "out").read_text("utf-8")

    wanted = best(town_hall, ODD)
    assert f"confidence {wanted.confidence:.0%}: " in shown("--explain")
    assert "⟦walrus⟧" in shown("--explain")
    (listed,) = json.loads(shown("--json"))["translations"]
    assert (listed["confidence"], len(listed["words"])) == (wanted.confidence, len(wanted.words))


def test_documents_and_their_reports_have_it(town_hall, tmp_path):
    (tmp_path / "a.xlf").write_text(
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="fr">'
        f'<file id="f"><unit id="u"><segment><source>{ODD}</source></segment></unit></file></xliff>'
    )
    report, wanted = town_hall.translate_file(tmp_path / "a.xlf", tmp_path / "b.xlf"), best(town_hall, ODD)
    root = etree.parse(tmp_path / "b.xlf")
    assert report.flagged[0].confidence == wanted.confidence
    assert root.find(".//{*}match").get("matchQuality") == str(round(100 * wanted.confidence))
    assert "doubtful words: walrus" in [note.text for note in root.iter("{*}note")]


@pytest.mark.parametrize(
    ("language", "text", "reference", "kept", "edits"),
    [("en", "b c a x", "a b c d", [1, 1, 1, 0], 2), ("zh", "我 喜欢猫", "我喜欢狗", [1, 1, 0], 1)],
)
def test_a_moved_word_is_kept_but_costs_an_edit(language, text, reference, kept, edits):
    tokeniser = Tokeniser(language)
    outcome = outcome_of([tokeniser.segment(text)], [reference], tokeniser)
    assert (outcome.kept.tolist(), outcome.edits.tolist()) == (kept, [edits])


def test_training_calibrates_on_a_dev_set_that_is_in_the_memory(data, train):
    texts = {tag: list(read_lines(data / "multi30k" / f"train.{tag}.xz"))[:3400] for tag in ("fr", "en")}
    model = train(**{tag: lines[:3000] for tag, lines in texts.items()})
    (entry,) = model._library.manifest.calibrations
    assert entry.words != Scale.default(direct=True).words

    results, target = [own for own, *_ in model.alternatives(texts["fr"][3000:])], model.tokeniser("en")
    shares = outcome_of([target.segment(own.text) for own in results], texts["en"][3000:], target).shares
    confidence = np.array([own.confidence for own in results])
    assert abs(confidence.mean() - shares.mean()) < 0.06
    assert np.corrcoef(confidence, shares)[0, 1] > 0.35
