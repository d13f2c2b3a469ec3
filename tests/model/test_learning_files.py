import re
import shutil

import pytest

import dragoman
from dragoman.engines.recall.tags import as_corrected
from dragoman.markup.stripping import strip
from dragoman.text.inline import parse_inline, write_inline

KNOWN = "Please bring your passport."
HEADER = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'


@pytest.fixture
def model(town_hall, tmp_path):
    return dragoman.load(shutil.copytree(town_hall.path, tmp_path / "model"))


def xliff(path, *units):
    body = "".join(
        f'<trans-unit id="{number}"><source>{source}</source>'
        + f'<target state="translated">{target}</target>' * bool(target)
        + "</trans-unit>"
        for number, (source, target) in enumerate(units)
    )
    path.write_text(
        '<xliff version="1.2"><file original="a" source-language="en" target-language="fr">'
        f"<body>{body}</body></file></xliff>",
        encoding="utf-8",
    )
    return path


def translated(model, path, *sources):
    xliff(path / "new.xlf", *((source, "") for source in sources))
    model.translate_file(path / "new.xlf", path / "out.xlf")
    return re.findall("<target state[^>]*>(.*?)</target>", (path / "out.xlf").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('Hello <ph id="1">{user}</ph>, goats wait.', 'Des biques attendent <ph id="1">{user}</ph>.'),
        ('Copy <ph id="1">%1</ph> to <ph id="2">%2</ph>', 'Vers <ph id="2">%2</ph> va <ph id="1">%1</ph>'),
        ('Goat one<x id="1" ctype="lb"/>goat two', 'Bique une<x id="1" ctype="lb"/>cabri deux'),
        ('Hit <g id="1">Go</g> or <g id="2">Halt</g>', '<g id="2">Zut</g> ou <g id="1">Hop</g> taper'),
        ('Copy <x id="1"/> to <x id="2"/>', 'Vers <x id="2"/> va <x id="1"/>'),
    ],
)
def test_variables_and_breaks_come_back_where_the_translator_put_them(model, tmp_path, source, target):
    model.learn_from(xliff(tmp_path / "job.xlf", (source, target)))
    assert translated(model, tmp_path, source) == [target]


def test_codes_are_stored_as_tags_but_not_exported_as_text(model, tmp_path):
    unit = 'Hit <bpt id="1">&lt;b&gt;</bpt>Run<ept id="1">&lt;/b&gt;</ept>', '<g id="1">Cours</g> vite'
    (learnt,) = model.learn_from(xliff(tmp_path / "job.xlf", unit))
    assert (learnt.source, model.translate("Hit Run", "en", "fr")) == ('Hit <g id="1">Run</g>', "Cours vite")
    model.export_memory(tmp_path / "all.tmx", "en", "fr")
    assert "<seg>Cours vite</seg>" in (tmp_path / "all.tmx").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Hit <i>Go</i> or <u>Halt</u> 12 times<img/>", "<img/>12 fois <u>Zut</u> ou <i>Hop</i> taper"),
        ("<i>Hit</i> Go or <u>Halt</u> 3 times<img/>", None),
        ("Hit <i>Go</i> or Halt 3 times", None),
    ],
)
def test_tags_on_the_same_words_go_where_the_corrected_ones_are(model, query, expected):
    source = 'Hit <g id="1">Go</g> or <g id="2">Halt</g> 3 times<x id="3"/>'
    model.learn(source, '<x id="3"/>3 fois <g id="2">Zut</g> ou <g id="1">Hop</g> taper', "en", "fr")
    stripped = strip(parse_inline(query))
    placed = as_corrected(stripped, next(model.alternatives([stripped.text], "en", "fr")))
    assert (placed and write_inline(placed.content)) == expected


def test_a_catalogue_comes_back_by_its_contexts_and_is_learnt_only_once(model, tmp_path):
    entries = [("", "_Save all", "Tout _stocker"), ("verb", "Close", "Fermez"), ("", "Close", "Proche")]
    entries += [("adjective", "Close", "Intime")]
    body = "".join(
        f'msgctxt "{key}"\n' * bool(key) + f'msgid "{source}"\nmsgstr "{target}"\n\n'
        for key, source, target in entries
    )
    (tmp_path / "done.po").write_text(HEADER + body)
    (tmp_path / "new.po").write_text(HEADER + re.sub('msgstr ".*"', 'msgstr ""', body))
    assert [len(model.learn_from(tmp_path / "done.po")) for _ in range(2)] == [4, 0]
    model.translate_file(tmp_path / "new.po", tmp_path / "out.po", "en")
    found = re.findall('msgstr "(.+)"', (tmp_path / "out.po").read_text())
    assert found == [target for *_, target in entries]


def test_forgetting_a_text_again_or_in_any_language_leaves_the_training_text(model):
    model.learn(KNOWN, "Passeport !", "en", "fr")
    assert [tuple(map(len, model.forget(KNOWN))) for _ in range(2)] == [(1, 0), (0, 0)]
    assert model.matches(KNOWN, "en", "fr")[0][0].kind == "exact"


def test_forgetting_a_file_takes_only_what_it_taught(model, tmp_path):
    trained, goat = (KNOWN, model.translate(KNOWN, "en", "fr")), ('a <ph id="1">%s</ph> goat', "une bique")
    earlier = model.learn_from(xliff(tmp_path / "earlier.xlf", goat))
    job = xliff(tmp_path / "job.xlf", trained, goat)
    learnt = model.learn_from(job)
    assert [model.forget_from(job) for _ in range(2)] == [(learnt, []), ([], [])]
    gone = model.forget_from(job, everywhere=True)
    assert (gone.corrections, {own.source for own in gone.segments}) == (earlier, {KNOWN})


def test_undoing_twice_does_not_reach_an_earlier_lesson(model):
    first = model.learn("a goat", "une bique", "en", "fr")
    model.learn("a kid", "un cabri", "en", "fr")
    model.undo()
    with pytest.raises(dragoman.DragomanError, match="out already"):
        model.undo()
    assert model.corrections() == first


def test_the_example_engine_recalls_a_trained_paragraph_in_a_document(tmp_path):
    texts = {"en": ["It rains. We stay.", "the door"], "fr": ["Vu la pluie, on reste.", "la porte"]}
    model = dragoman.train(texts, tmp_path / "model", pairs="en-fr")
    xliff(tmp_path / "new.xlf", (texts["en"][0], ""))
    model.translate_file(tmp_path / "new.xlf", tmp_path / "out.xlf", engine="example")
    assert texts["fr"][0] in (tmp_path / "out.xlf").read_text()


def test_a_repair_keeps_the_digits_of_the_translations_script(model):
    model.learn("Leaf 2 of 9", "من ٩ الورقة ٢", "en", "fr")
    assert model.translate("Leaf 4 of 17", "en", "fr") == "من ١٧ الورقة ٤"
