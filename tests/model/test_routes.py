import json
import random

import numpy as np
import pytest
from reference.samples import SIX_EN, SIX_FR, contents, example_lines

import dragoman
from dragoman.engines.base import Link, Request, Span, Translation
from dragoman.engines.pivot import PivotEngine
from dragoman.formats.files import read_lines
from dragoman.model.effort import Effort
from dragoman.model.folder import open_generation
from dragoman.model.held_out import HeldOut
from dragoman.model.residence import Residence
from dragoman.model.route_tuning import add_greedily
from dragoman.model.routes import Matrix
from dragoman.model.stages import Text
from dragoman.text.segments import Tokeniser

TAGS = ("de", "en", "es", "fr", "it", "nl")
POLITE = {
    "fr": ["Pouvez-vous signer ?", "Peux-tu signer ?", "Peux-tu venir ?", "Peux-tu partir ?", "Je dors."],
    "en": ["Can you sign?", "Can you sign?", "Can you come?", "Can you leave?", "I sleep."],
    "es": ["¿Puede usted firmar?", "¿Puedes firmar?", "¿Puedes venir?", "¿Puedes irte?", "Duermo."],
    "de": [
        "Können Sie signieren?",
        "Kannst du signieren?",
        "Kannst du kommen?",
        "Kannst du gehen?",
        "Ich schlafe.",
    ],
}


def office(data, part, lines, tags=TAGS):
    return {tag: read_lines(data / "office" / part.format(tag))[:lines] for tag in tags}


def write(folder, name, **texts):
    for tag, lines in texts.items():
        (folder / f"{name}.{tag}").write_text("".join(line + "\n" for line in lines), "utf-8")
    return [folder / f"{name}.{tag}" for tag in texts]


def routes(model):
    return {f"{route['source']}-{route['target']}": route for route in model.info()["routes"]}


@pytest.fixture(scope="module")
def matrix(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("matrix")
    options = {
        "pairs": "fr-de,it-en,it-es,it-nl,fr-en,fr-es,fr-nl,en-de,es-de,nl-de",
        "dev": office(data, "dev.{}", 300),
        "effort": "fast",
    }
    dragoman.train(office(data, "train.{}.xz", 4000), folder, **options)
    return dragoman.tune_routes(folder, pairs="fr-de"), office(data, "test.{}", 400)


def bleu(matrix, source="fr", **options):
    model, test = matrix
    return dragoman.score(model.translate(test[source], source, "de", **options), test["de"])["bleu"]


def test_pivots_together_beat_each_alone_and_improve_the_direct_engine(matrix):
    assert (
        bleu(matrix, route="via:en,es,nl")
        > max(bleu(matrix, route=f"via:{tag}") for tag in ("en", "es", "nl")) + 0.5
    )
    direct = bleu(matrix, route="direct")
    assert bleu(matrix) > direct + 0.5
    assert bleu(matrix, route="direct+via:en,es,nl", method="rescore") > direct - 0.3


def test_rescoring_chooses_one_of_the_direct_engine_s_translations(matrix):
    model, test = matrix
    rescored = model.translate(test["fr"][:30], "fr", "de", route="direct+via:en,es", method="rescore")
    lists = list(model.alternatives(test["fr"][:30], "fr", "de", route="direct", n_best=50))
    ranks = [[each.text for each in listed].index(text) for text, listed in zip(rescored, lists, strict=True)]
    assert any(ranks)


def test_an_untuned_pair_borrows_weights_and_translating_writes_nothing(matrix):
    model, before = matrix[0], contents(matrix[0].path)
    assert [routes(model)[pair]["weights"] for pair in ("fr-de", "it-de")] == ["tuned", "borrowed"]
    assert routes(model)["it-de"]["lender"] == "fr-de"
    assert bleu(matrix, "it") > max(bleu(matrix, "it", route=f"via:{tag}") for tag in ("en", "es", "nl"))
    assert contents(model.path) == before
    assert "borrowed from fr-de" in dragoman.draw_matrix(model.info())


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"route": "via:en"},
        {"route": "via:en", "pivot_texts": 3},
        {"route": "via:en,es", "engine": "phrase,word"},
    ],
)
def test_placeholders_and_links_cross_the_pivots_and_batches_do_not_matter(matrix, options):
    model, test = matrix
    source = r"Ouvrez %2$d fichiers de {owner} dans {{box.name}} [X7X] C:\1\new 🙂"
    ((best,),) = model.alternatives([source], "fr", "de", explain=True, **options)
    linked = [(link.source.of(source), link.target.of(best.text)) for link in best.links]
    for code in ("%2$d", "{owner}", "{{box.name}}", "[X7X]", r"C:\1\new", "🙂"):
        assert best.text.count(code) == 1 and (code, code) in linked
    lines = ["", *test["fr"][:15]]
    assert [model.translate(line, "fr", "de", **options) for line in lines] == model.translate(
        lines, "fr", "de", **options
    )


def test_a_tight_memory_limit_changes_no_result(matrix):
    model, test = matrix
    tight = dragoman.load(model.path, memory=0.001)
    assert tight.translate(test["fr"][:50], "fr", "de") == model.translate(test["fr"][:50], "fr", "de")


def test_the_files_used_longest_ago_are_released():
    class File:
        size, released = 4e8, 0

        def release(self):
            self.released += 1

    residence, files = Residence(1), [File(), File(), File()]
    for number in (0, 1, 0, 2):
        residence.admit([files[number]])
    assert [file.released for file in files] == [0, 1, 0]


def test_a_chain_pools_the_wordings_of_several_pivot_texts():
    class Table:
        def __init__(self, **answers):
            self.answers = answers

        def translate(self, requests):
            link = [Link(Span(0, 1), Span(0, 1))]
            return [
                [
                    Translation(text, score, "", link)
                    for text, score in self.answers[r.segment.text][: r.n_best]
                ]
                for r in requests
            ]

    first, second = (
        Table(s=[("a", -1.0), ("b", -1.01), ("c", -1.02)]),
        Table(a=[("x", 0)], b=[("y", 0)], c=[("y", 0)]),
    )
    request = Request(Tokeniser("fr").segment("s"), "fr", "de", explain=True)
    narrow, wide = (
        PivotEngine(first, Tokeniser("en"), second, width).translate([request])[0][0] for width in (1, 3)
    )
    assert (narrow.text, wide.text, wide.legs[0].text) == ("x", "y", "b")


def test_voters_are_added_while_they_are_worth_their_time():
    gains = {"a": 0, "b": 0, "c": 0, "d": 0.01, "e": 0.5, "f": 0.3, "g": 0.02, "h": 0.0}
    assert add_greedily(list(gains), lambda some: sum(map(gains.get, some))) == ["a", "b", "c", "e", "f"]


def test_the_pivot_that_erases_politeness_is_shown_and_can_be_barred(tmp_path):
    files = [
        *write(tmp_path, "a", fr=POLITE["fr"], en=POLITE["en"], es=POLITE["es"]),
        *write(tmp_path, "b", en=POLITE["en"][1:], de=POLITE["de"][1:]),
        *write(tmp_path, "c", es=POLITE["es"], de=POLITE["de"]),
    ]
    model, asked = dragoman.train(files, tmp_path / "model", pairs="fr-de"), "Pouvez-vous signer ?"
    ((best,),) = model.alternatives([asked], "fr", "de", explain=True)
    assert {voice.name: (voice.pivot, voice.text) for voice in best.voices} == {
        "via:en": ("Can you sign?", "Kannst du signieren?"),
        "via:es": ("¿Puede usted firmar?", "Können Sie signieren?"),
    }
    for options in ({"avoid": "en"}, {"route": "via:es"}):
        assert model.translate(asked, "fr", "de", **options) == "Können Sie signieren?"
    assert (
        routes(dragoman.train(files, tmp_path / "barred", pairs="fr-de", avoid="en"))["fr-de"]["route"]
        == "via:es"
    )
    assert routes(dragoman.train(POLITE, tmp_path / "whole"))["fr-de"]["route"] == "direct"


def test_language_codes_resolve_alike_in_routes_and_errors_list_what_there_is(tmp_path):
    texts = {"qaa-x-river": SIX_EN, "pt-BR": SIX_FR, "de": SIX_EN[::-1], "zh-Hans": ["我爱男孩。"] * 6}
    model = dragoman.train(texts, tmp_path / "model", pairs=["qaa-x-river:pt-BR", "pt-BR:de", "de:zh-Hans"])
    results = {
        model.translate(SIX_EN[0], "QAA-X-RIVER", "deu", route=f"via:{tag}", engine="phrase")
        for tag in ("pt-BR", "pt_BR", "PT-br", "pb")
    }
    assert len(results) == 1
    assert model.translate(SIX_FR[0], "pb", "zh") == model.translate(SIX_FR[0], "pb", "zh_Hans")
    for arguments, message in [
        ({"source": "pb", "target": "zh-Hant"}, "the languages are: de, pt-BR, qaa-x-river, zh-Hans"),
        (
            {"source": "qaa-x-river", "target": "zh"},
            "no route .* de-zh-Hans direct; pt-BR-zh-Hans via:de",
        ),
        ({"source": "pb", "target": "zh", "route": "direct"}, "no route direct .* its routes are: via:de"),
        ({"source": "pb", "target": "zh", "route": "through de"}, "is not a route"),
    ]:
        with pytest.raises(dragoman.DragomanError, match=message):
            model.translate("x", **arguments)


def coded(lines, tags):
    """Each language is the same text in words of its own."""
    return {tag: [" ".join(tag + word for word in line.split()) for line in lines] for tag in tags}


def sentences(count, seed=0):
    generator, words = random.Random(seed), [a + b for a in "bdfgklmnprst" for b in "aeiou"]
    return [" ".join(generator.choices(words, k=generator.randint(4, 8))) for _ in range(count)]


def test_many_languages_get_four_pivots_and_every_pair_a_route(tmp_path):
    texts = coded(sentences(60), [*TAGS, "pt"])
    model = dragoman.train(texts, tmp_path / "model", effort="fast")
    assert (len(model.info()["pivots"]), len(model.info()["pairs"]), len(model.pairs)) == (4, 36, 42)
    assert all(
        model.translate(texts[source][0], source, target, engine="phrase") == texts[target][0]
        for source, target in model.pairs
    )
    assert len(dragoman.train(texts, tmp_path / "model", pairs="all", effort="fast").info()["pairs"]) == 42


def test_a_sparse_memory_is_served_by_its_best_data(tmp_path):
    files = [
        *write(tmp_path, "a", **coded(sentences(200, 1), ["en", "fr"])),
        *write(tmp_path, "b", **coded(sentences(200, 2), ["en", "de"])),
        *write(tmp_path, "c", **coded(sentences(2, 3), ["fr", "de"])),
    ]
    model, test = (
        dragoman.train(files, tmp_path / "model", effort="fast"),
        coded(sentences(1, 4), ["fr", "de"]),
    )
    assert routes(model)["fr-de"]["route"] == "via:en"
    assert model.translate(test["fr"], "fr", "de") == test["de"]


def test_adding_a_language_trains_only_what_is_new(tmp_path, notes):
    texts = coded(sentences(2100), ["de", "es", "fr"])
    texts["fr"][:900:3] = texts["fr"][1:900:3]  # near-duplicates, which would move a fresh cut
    dragoman.train({tag: texts[tag] for tag in ("de", "es")}, tmp_path / "model", effort="fast")
    dragoman.train(texts, tmp_path / "model", effort="fast", progress=notes)
    assert "Phrases fr-de" in notes.stages
    assert [stage for stage in notes.stages if "fr" not in stage] == ["Reading"]


def test_a_dev_sentence_reaches_no_engine_through_another_language(tmp_path):
    lines = sentences(2100)
    files = [
        *write(tmp_path, "a", **coded(lines, ["fr", "de"])),
        *write(tmp_path, "b", **coded(lines, ["fr", "en"])),
        *write(tmp_path, "c", **coded(lines, ["en", "de"])),
    ]
    manifest, stored = open_generation(dragoman.train(files, tmp_path / "model", effort="fast").path)
    dev = stored[manifest.dev].read(HeldOut)
    for tag, entry in manifest.languages.items():
        text = stored[entry.text].read(Text)
        learnt = {
            " ".join(text.orthography.vocabulary.words(text.words.take(row[None]).values))
            for row in np.arange(text.words.rows)
        }
        held = set(dev.columns[tag].texts.strings())
        assert len(held) >= 100 and learnt and not held & learnt


def test_a_given_dev_segment_that_a_pivot_could_have_learnt_is_not_tuned_on(tmp_path):
    lines = sentences(300)
    files = [
        *write(tmp_path, "a", **coded(lines, ["fr", "en"])),
        *write(tmp_path, "b", **coded(lines, ["en", "de"])),
    ]
    dragoman.train(files, tmp_path / "model", effort="fast")
    with pytest.raises(dragoman.DragomanError, match="under 100 new segments for fr-de"):
        dragoman.tune_routes(tmp_path / "model", pairs="fr-de", dev=coded(lines, ["fr", "de"]))
    tuned = dragoman.tune_routes(
        tmp_path / "model", pairs="fr-de", dev=coded(sentences(120, 5), ["fr", "de"])
    )
    assert routes(tuned)["fr-de"]["dev_bleu"] > 90


@pytest.mark.parametrize("way", ["table", "data"])
def test_a_bridge_is_a_route(tmp_path, way):
    lines = example_lines("fr", "en", "de")
    files = [
        *write(tmp_path, "a", fr=lines["fr"], en=lines["en"]),
        *write(tmp_path, "b", en=lines["en"], de=lines["de"]),
    ]
    model = dragoman.train(files, tmp_path / "model", pairs="fr-de", bridges=f"{way}:fr,en,de", effort="fast")
    for route in (f"{way}:en", f"via:en+{way}:en"):
        translated = model.translate(lines["fr"][:50], "fr", "de", route=route, engine="phrase")
        assert dragoman.score(translated, lines["de"][:50])["bleu"] > 50


@pytest.fixture
def four(tmp_path):
    """How to train four languages into one folder, and a dev set for them."""
    tags = ["de", "en", "es", "fr"]
    texts = coded(sentences(200), tags)
    return lambda **options: dragoman.train(texts, tmp_path, **{"effort": "fast"} | options), coded(
        sentences(120, 1), tags
    )


def test_an_untuned_pair_keeps_to_its_engine_and_borrows_no_method(four):
    train, dev = four
    train(pivots="en,es")
    model = dragoman.tune_routes(
        train(pivots="en,es"), pairs="en-de", route="direct+via:es", method="rescore", dev=dev
    )
    assert routes(model)["es-de"]["route"] == "direct"
    assert model.translate(dev["fr"][0], "fr", "de") == dev["de"][0]
    matrix = Matrix(open_generation(model.path).manifest)
    assert [
        bool(matrix.route("en", "de", "direct+via:es", method=method).tuned) for method in ("rescore", None)
    ] == [True, False]


def test_training_again_keeps_what_tune_did_unless_an_engine_changes(four, notes):
    train, dev = four
    tuned = dragoman.tune_routes(train(), pairs="fr-de", dev=dev)
    tuned = dragoman.tune_routes(tuned, pairs="fr-de", also="es", dev=dev).info()
    assert tuned["multi_source"] and train().info() == tuned
    assert routes(train(effort="default", progress=notes))["fr-de"]["weights"] == ""
    assert notes.having("the engines of fr-de have changed")


def test_a_language_left_out_is_that_of_the_pair_asked_for(tmp_path):
    files = [
        *write(tmp_path, "a", **coded(sentences(99), ["fr", "en"])),
        *write(tmp_path, "b", **coded(sentences(99), ["en", "de"])),
    ]
    model, test = (
        dragoman.train(files, tmp_path / "model", pairs="fr-de", effort="fast"),
        coded(sentences(1), ["fr", "de"]),
    )
    assert model.translate(test["fr"], target="de") == model.translate(test["fr"], "fr") == test["de"]


def test_a_large_matrix_tunes_a_lender_for_each_target_and_then_what_it_can_afford(monkeypatch, tmp_path):
    monkeypatch.setattr("dragoman.model.join_plan._LEAST_BUDGET", 0)
    tags = ["de", "en", "es", "fr", "it"]
    options = {
        "pivots": "en,es",
        "dev": coded(sentences(100, 1), tags),
        "effort": Effort(classes=False, tuples=False),
    }
    found = routes(dragoman.train(coded(sentences(60), tags), tmp_path, **options)).values()
    tuned = [route for route in found if route["weights"] == "tuned"]
    assert 3 < len(tuned) < len(found)
    assert {route["target"] for route in tuned if "direct" not in route["available"]} == {"de", "fr", "it"}


def test_a_manifest_without_routes_opens_and_can_be_tuned(four):
    train, dev = four
    folder = train(pairs="fr-en,en-de").path
    (path,) = folder.glob("stages/generation-*.json")
    tree = json.loads(path.read_bytes())
    for pair in tree["pairs"]:
        del pair["bridge"]
    path.write_text(json.dumps({name: tree[name] for name in ("languages", "pairs", "memory", "data")}))
    model = dragoman.load(folder)
    assert model.translate(dev["fr"][0], "fr") == dev["en"][0]
    assert routes(dragoman.tune_routes(model, dev=dev))["fr-de"]["dev_bleu"] > 90
