import shutil

import pytest
from reference.samples import SIX_EN, SIX_FR, contents, example_lines
from reference.triangulation import entries_of

import dragoman
from dragoman.engines.base import Request
from dragoman.engines.pivot import PivotEngine
from dragoman.kernels.workers import Workers
from dragoman.model.bridging import bridge
from dragoman.model.effort import Effort
from dragoman.model.folder import drafting, open_generation
from dragoman.model.library import Library
from dragoman.model.routes import BRIDGES
from dragoman.text.vocabulary import UNKNOWN

EFFORT = Effort(joins=False)
SIX_DE = [
    "Ich liebe den Jungen.",
    "Ich liebe den Hund.",
    "Sie lieben den Hund.",
    "Sie sprechen mit dem Mädchen.",
    "Sie sprechen mit dem Hund.",
    "Ich spreche mit der Mutter.",
]


def train_legs(folder, first, second, pairs="fr-en,en-de"):
    """From separate files, so that no segment has both French and German."""
    files = []
    for name, texts in (("first", first), ("second", second)):
        for tag, lines in texts.items():
            files.append(folder / f"{name}.{tag}")
            files[-1].write_text("\n".join(lines) + "\n", "utf-8")
    return dragoman.train(files, folder / "legs", pairs=pairs, effort=EFFORT).path


def bridged(legs, folder, way, dev=None, threads=1, progress=None):
    """The library of a copy of the model, with the bridge in it."""
    if not folder.exists():
        shutil.copytree(legs, folder)
    library, workers = Library(folder, open_generation(folder)), Workers(threads, progress)
    sides = tuple(list(map(library.tokeniser(tag).segment, dev[tag] if dev else [])) for tag in ("fr", "de"))
    with drafting(folder, workers.progress) as draft:
        entry = bridge(way, "fr", "en", "de", library, sides, EFFORT, draft, workers)
        draft.publish(library.manifest._replace(bridges=[entry]))
    return Library(folder, open_generation(folder))


def translate(library, engine, lines):
    requests = [Request(library.tokeniser("fr").segment(line), "fr", "de") for line in lines]
    return [best.text for best, *_ in engine.translate(requests)]


def lines_of(rows, *languages):
    return {tag: lines[rows] for tag, lines in example_lines(*languages).items()}


@pytest.fixture(scope="module")
def dev():
    return lines_of(slice(120), "fr", "de")


@pytest.fixture(scope="module")
def legs(tmp_path_factory):
    first, second = lines_of(slice(120, None, 2), "fr", "en"), lines_of(slice(121, None, 2), "en", "de")
    return train_legs(tmp_path_factory.mktemp("halves"), first, second, "fr-en,en-fr,en-de")


@pytest.fixture(scope="module", params=BRIDGES)
def way(request):
    return request.param


@pytest.fixture(scope="module")
def library(legs, way, dev, tmp_path_factory):
    return bridged(legs, tmp_path_factory.mktemp(way) / "model", way, dev)


def test_the_stored_engine_scores_as_it_was_tuned_and_rivals_the_chain(library, way, dev):
    def bleu(engine):
        return dragoman.score(translate(library, engine, dev["fr"]), dev["de"])["bleu"]

    entry = library.matrix.legs("fr", "de", f"{way}:en")[0]
    chain = PivotEngine(library.engine("fr", "en"), library.tokeniser("en"), library.engine("en", "de"))
    assert bleu(library.engine("fr", "de", bridge=entry.bridge)) == pytest.approx(entry.dev_scores["bleu"])
    assert entry.dev_scores["bleu"] > 0.9 * bleu(chain) > 0
    assert entry.tuned
    assert entry.segments == min(library.pairs[leg].segments for leg in (("fr", "en"), ("en", "de")))


def test_numbers_and_placeholders_survive(library, way):
    line = "Bonjour {name}, votre numéro de référence est %s, <b>17</b> jours avant le 23 mai 2031."
    (text,) = translate(library, library.engine("fr", "de", bridge=f"{way}:en"), [line])
    assert [text.count(part) for part in ("{name}", "%s", "<b>17</b>", "23", "2031")] == [1] * 5


def test_no_phrase_holds_an_unknown_word_or_a_carried_one_without_its_twin(library, way):
    parts = library.engine("fr", "de", bridge=f"{way}:en").parts
    carried, twins = (parts.source.carried, parts.target.carried), 0
    for pair, entry in entries_of(parts.tables[0]).items():
        places = [[n for n, word in enumerate(pair[side]) if carried[side][word]] for side in (0, 1)]
        links = [(i, j) for i, j in entry.links if i in places[0] or j in places[1]]
        assert [sorted(link[side] for link in links) for side in (0, 1)] == places
        assert UNKNOWN not in pair[0] + pair[1]
        twins += len(links)
    assert twins


def test_any_threads_give_the_same_bytes_and_a_second_run_repeats_nothing(
    library, legs, way, dev, tmp_path, notes
):
    bridged(legs, tmp_path / "model", way, dev, threads=3)
    assert contents(tmp_path / "model") == contents(library.path)
    bridged(legs, tmp_path / "model", way, dev, progress=notes)
    assert notes.stages == []


def test_six_sentences_are_enough_without_a_dev_set_or_an_engine_back(way, tmp_path):
    legs = train_legs(tmp_path, {"fr": SIX_FR, "en": SIX_EN}, {"en": SIX_EN, "de": SIX_DE})
    library = bridged(legs, tmp_path / "model", way)
    assert translate(library, library.engine("fr", "de", bridge=f"{way}:en"), SIX_FR[:3]) == SIX_DE[:3]


def test_legs_with_no_word_in_common_copy_the_text(way, tmp_path):
    first, second = {"fr": ["chien noir"], "en": ["black dog"]}, {"en": ["old house"], "de": ["altes Haus"]}
    library = bridged(train_legs(tmp_path, first, second), tmp_path / "model", way)
    assert translate(library, library.engine("fr", "de", bridge=f"{way}:en"), ["chien"]) == ["chien"]
