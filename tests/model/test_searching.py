import json
import shutil
import subprocess
import sys

import pytest

import dragoman
from dragoman import Context
from dragoman.formats.tmx import read_tmx
from dragoman.formats.tmx_writing import write_tmx
from dragoman.formats.units import Made, Unit
from dragoman.model.analysis import count_words
from dragoman.text.segments import Tokeniser

PAIR = "en", "fr"
KNOWN, NEXT = "This parking permit is no longer valid.", "You must renew your building permit before 5 April."


@pytest.fixture
def model(town_hall, tmp_path):
    return dragoman.load(shutil.copytree(town_hall.path, tmp_path / "model"))


def run(command, model, *arguments):
    words = [
        sys.executable,
        "-m",
        "dragoman",
        "memory",
        command,
        model.path,
        "--from",
        "en",
        "--to",
        "fr",
        *arguments,
    ]
    return subprocess.run(list(map(str, words)), capture_output=True, encoding="utf-8")


def marked(citation):
    sides = (citation.source, citation.source_spans), (citation.target, citation.target_spans)
    return [[span.of(text) for span in spans] for text, spans in sides]


def test_differences_are_spans_of_both_texts_and_leave_tags_out(model):
    model.learn("Feed the <b>grey</b> geese at the old pond today.", "Nourrissez les oies.", *PAIR)
    query = "Feed the grey <i>ducks</i> at the pond today!"
    ((match, differences),) = model.search(query, *PAIR)
    assert [(own.query.of(query), own.source.of(match.source)) for own in differences] == [
        ("ducks", "geese"),
        ("", "old"),
        ("!", "."),
    ]
    assert model.search(KNOWN, *PAIR)[0].differences == []


def test_the_search_command_marks_differences_and_shows_controls_as_text(model):
    model.learn("Feed the \x1b[2J geese at the pond.", "Nourrissez [bold]les oies.", *PAIR)
    query = "Feed the \x1b[2J ducks at the pond."
    shown = run("search", model, query).stdout
    assert all(
        part in shown for part in ("% fuzzy, correction 1", "⟦ducks⟧", "⟦geese⟧", "[bold]les", r"\x1b")
    )
    (found,) = json.loads(run("search", model, query, "--json").stdout)
    assert found["differences"] == [{"query": {"start": 14, "end": 19}, "source": {"start": 14, "end": 19}}]


def test_concordance_finds_a_phrase_on_either_side_with_its_counterpart(town_hall):
    found = town_hall.concordance("SWIMMING pool", *PAIR, most=10_000)
    assert len({own[:2] for own in found}) == len(found) > 3
    assert ["swimming pool"] in marked(found[0])
    assert all("piscine" in " ".join(marked(own)[1]) for own in found)
    back = town_hall.concordance("Piscine", *PAIR, in_target=True, most=10_000)
    assert {own[:2] for own in back} >= {own[:2] for own in found}
    assert all(marked(own)[1] == ["piscine"] for own in back)
    assert town_hall.concordance("pool swimming", *PAIR) == town_hall.concordance("swim", *PAIR) == []
    with pytest.raises(dragoman.DragomanError, match="no word"):
        town_hall.concordance("...", *PAIR)


def test_a_phrase_does_not_run_on_into_the_next_segment(model):
    model.learn(["geese like ducks", "geese like ducks too"], ["oies canards", "oies canards aussi"], *PAIR)
    assert model.concordance("ducks geese", *PAIR) == []


@pytest.mark.parametrize(("words", "in_target"), [("valid", False), ("valable", True)])
def test_concordance_has_corrections_first_and_nothing_forgotten(model, words, in_target):
    def sources():
        return [own.source for own in model.concordance(words, *PAIR, in_target=in_target, most=10_000)]

    assert KNOWN in sources()
    model.learn(["A valid goose", "A valid duck"], ["Une oie valable", "Un canard VALABLE"], *PAIR)
    model.forget(KNOWN, everywhere=True)
    assert sources()[:2] == ["A valid duck", "A valid goose"]
    assert KNOWN not in sources()


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [("fr", "L'eau coûte 2,5 € : e-mail à %s !", 5), ("zh", "我们喜欢 Linux。", 3)],
)
def test_words_are_counted_as_translators_count_them(language, text, words):
    assert count_words(Tokeniser(language).segment(text)) == words


def test_analysis_bands_the_segments_that_translate_would_take(model, tmp_path):
    model.learn("Geese honk. Ducks quack.", "Ça crie.", *PAIR)
    model.learn("one two three four five six seven eight nine ten", "un à dix", *PAIR)
    (folder := tmp_path / "job").mkdir()
    (folder / "a.html").write_text(
        f"<p>{KNOWN} <b>{NEXT}</b></p><p>Geese honk. Ducks quack.</p><p>Zebras yodel loudly</p>"
    )
    near = [
        f"one two three four five six {end}" for end in ("seven eight nine x", "seven eight x y", "w x y z")
    ]
    (folder / "b.html").write_text(
        "".join(f"<p>{own}</p>" for own in ["Zebras yodel loudly", NEXT.replace("5", "31"), *near])
    )
    analysis = model.analyse(folder, *PAIR)
    assert analysis.bands == {
        "in context": (1, 9), "100%": (2, 11), "repetitions": (1, 3), "95-99%": (1, 9),
        "85-94%": (1, 10), "75-84%": (1, 10), "50-74%": (1, 10), "none": (1, 3),
    }  # fmt: skip
    assert model.translate_file(folder, tmp_path / "out", *PAIR).totals()["segments"] == 9
    (folder / "c.docx").write_text("broken")
    result = run("analyse", model, folder, "--json")
    assert (result.returncode, json.loads(result.stdout)["total"]) == (2, {"segments": 9, "words": 65})
    assert "c.docx" in result.stderr


def test_analysis_takes_lines_whole_and_passes_over_what_is_translated(town_hall, tmp_path):
    (lines := tmp_path / "job.en").write_text(f"Zebras yodel. Geese honk.\n\n{KNOWN}\n")
    bands = town_hall.analyse(lines, *PAIR).bands
    assert (bands["none"], bands["100%"]) == ((1, 4), (1, 7))
    (po := tmp_path / "job.po").write_text(
        'msgid "Zebras"\nmsgstr "Zèbres"\n\nmsgid "Geese honk"\nmsgstr ""\n', "utf-8"
    )
    (file,) = town_hall.analyse(po, *PAIR).files
    assert (file.kept, file.bands["none"]) == (1, (1, 2))
    po.write_text('msgid ""\nmsgstr "Language: de\\n"\n\nmsgid "Zebras"\nmsgstr "Zebras"\n')
    assert town_hall.analyse(po, *PAIR, retarget=True).bands["none"] == (1, 1)


def test_export_has_what_is_in_force_with_its_dates_keys_and_marks(tmp_path):
    words = {"cat": "chat", "dog": "chien", "wolf": "loup"}.items()
    marks = Made.BY_ALIGNMENT, Made.BY_HAND, Made.BY_HAND
    units = [
        Unit({"en": f"the {en}", "fr": f"le {fr}"}, date="2020-01-02T03:04:05Z", context=en, made=made)
        for (en, fr), made in zip(words, marks, strict=True)
    ]
    write_tmx(tmp_path / "in.tmx", units, dragoman.Progress())
    model = dragoman.train(tmp_path / "in.tmx", tmp_path / "model", pairs="en-fr")
    model.forget("the wolf", everywhere=True)
    model.learn("the dog", "le cabot")
    model.learn("the dog", "le toutou", context=Context("nursery"))
    model.learn("the dog", "le <b>chien</b> & co")
    assert model.export_memory(tmp_path / "out.tmx") == 3
    first, *corrections = read_tmx(tmp_path / "out.tmx", dragoman.Progress())
    assert (first.texts, first.date, first.context, first.made) == (
        units[0].texts,
        units[0].date,
        "cat",
        Made.BY_ALIGNMENT,
    )
    assert [(own.texts["fr"], own.context, own.date) for own in corrections] == [
        (own.target, own.key, own.date) for own in model.corrections()[1:]
    ]
    assert run("export", model, "-o", tmp_path / "out.tsv").stderr.endswith("Wrote 3 segment(s)\n")


def test_of_many_matches_that_can_be_repaired_the_closest_is_first(train):
    numbers = [(1, 2, 3), *((n, n + 1, n + 2) for n in range(10, 70, 3))]
    model = train(
        en=["Take bus {} or {} to stop {} today".format(*own) for own in numbers],
        fr=["Prenez le bus {} ou {} pour l'arrêt {}".format(*own) for own in numbers],
    )
    ((match,),) = model.matches("Take bus 1 or 2 to stop 9 today", most=1)
    assert (match.percent, match.kind, match.translation) == (
        88,
        "repaired",
        "Prenez le bus 1 ou 2 pour l'arrêt 9",
    )
