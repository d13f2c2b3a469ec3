"""XLIFF, PO and marked TMX as input, and conversion between the formats."""

import json

import pytest
from typer.testing import CliRunner

import dragoman
from dragoman import DragomanError, Progress
from dragoman.formats.arrays import ArrayFile, save
from dragoman.formats.inputs import read_units
from dragoman.formats.outputs import Destination
from dragoman.formats.units import Made, Unit
from dragoman.memory.store import Memory
from dragoman.model.sources import open_source

MARKING = [("a.tmx", None), ("a.xlf", None), ("a.xlf", "xliff2"), ("a.po", None)]
UNITS = [Unit({"en": f"door {made.name}", "de": "Tür"}, context=f"key {made}", made=made) for made in Made]
CODED = (
    'Press <bpt i="1" x="7" type="bold">&lt;b&gt;</bpt>Go<ept i="1">&lt;/b&gt;</ept><ph x="2" type="lb"/>'
    '<hi x="3">now</hi><it x="4" pos="begin">{\\i</it>'
)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def tu(about="", before="", text="a"):
    variants = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag in ("en", "de"))
    return f"<tu {about}>{before}{variants}</tu>"


def tmx(folder, *units):
    return write(folder / "in.tmx", f"<tmx><body>{''.join(units)}</body></tmx>")


def read(path, pair=None, originals=False):
    return list(read_units([path], pair, Progress(), originals))


def written(path, format=None, units=UNITS):
    Destination(path, ["en", "de"], [], format=format).write(units, Progress())
    return path


@pytest.mark.parametrize(("name", "format"), MARKING)
def test_keys_and_marks_read_back_and_machine_output_is_not_learnt(tmp_path, notes, name, format):
    path = written(tmp_path / name, format)
    assert [unit._replace(origin="", line=0) for unit in read(path)] == UNITS
    assert [unit.made for unit in open_source(path, [], notes).units] == [Made.BY_HAND, Made.BY_ALIGNMENT]
    assert notes.having("skipped 1 unit(s) marked as machine output")
    write(path, path.read_text("utf-8").replace("Tür", "Tor"))
    assert read(path)[2].made is Made.BY_HAND


def test_the_marks_of_other_tools_in_tmx(tmp_path):
    origin = '<prop type="x-Origin">MT</prop>'
    machine = [tu('creationid="MT!"'), tu(before=origin), tu(before='<prop type="x-mt">true</prop>')]
    people = [
        tu('creationid="MT!" changeid="ann"'),
        tu(before=f'{origin}<prop type="x-ConfirmationLevel">Translated</prop>'),
    ]
    found = read(tmx(tmp_path, *machine, *people, tu('creationid="ALIGN!"')))
    assert [unit.made for unit in found] == [Made.BY_MACHINE] * 3 + [Made.BY_HAND] * 2 + [Made.BY_ALIGNMENT]


@pytest.mark.parametrize("formats", [["xliff"], ["xliff2"], ["xliff", "xliff2"], ["xliff2", "xliff"]])
def test_codes_and_notes_cross_formats_and_never_become_words(tmp_path, notes, formats):
    path = tmx(tmp_path, tu(before="<note>legal</note>", text=CODED))
    [first] = read(path, originals=True)
    for number, format in enumerate([*formats, "tmx"]):
        [path] = dragoman.convert_corpus(
            path, tmp_path / f"{number}.{format.rstrip('2')}", format=format, progress=notes
        ).files
        [unit] = read(path, originals=True)
        assert unit.texts == {"en": "Press Go now", "de": "Press Go now"}
        assert (unit.original.coded, unit.original.notes) == (first.original.coded, ("legal",))
    assert '<bpt i="7" x="7" type="bold">&lt;b&gt;</bpt>Go<ept i="7">' in path.read_text()
    assert not notes.messages


@pytest.mark.parametrize("name", ["out.tsv", "out", "out.en-de.bitext"])
def test_a_format_with_no_marks_takes_machine_output_only_if_told(tmp_path, notes, name):
    path = written(tmp_path / "a.tmx")
    result = dragoman.convert_corpus(path, tmp_path / name, progress=notes)
    assert [unit.texts for unit in read_units(result.files, None, notes)] == [
        unit.texts for unit in UNITS[:2]
    ]
    assert (result.read, result.written) == (3, 2)
    assert notes.having("1 machine-translated or unchecked unit(s) were left out")
    assert notes.having("no longer marked as aligned")
    assert dragoman.convert_corpus(path, tmp_path / name, unmark=True).written == 3


def test_a_bilingual_format_takes_the_pair_that_is_asked_for(tmp_path, notes):
    texts = {"en": ["a", "a", ""], "de": ["b", "c", "d"], "fr": ["e", "f", "g"]}
    with pytest.raises(DragomanError, match=r"holds two languages.*--pairs"):
        dragoman.convert_corpus(texts, tmp_path / "a.po")
    dragoman.convert_corpus(texts, tmp_path / "a.po", pairs="en-fr", progress=notes)
    assert [(unit.texts["fr"], unit.context) for unit in read(tmp_path / "a.po")] == [("e", ""), ("f", "#2")]
    assert notes.having("1 unit(s) with no text in the source language")


def test_a_template_becomes_a_file_to_translate(tmp_path):
    template = write(tmp_path / "a.pot", 'msgid "&Open"\nmsgstr ""\n')
    dragoman.convert_corpus(template, tmp_path / "a.xlf", pairs="en-de")
    assert [unit.texts for unit in read(tmp_path / "a.xlf", originals=True)] == [{"en": "&Open"}]


@pytest.mark.parametrize(
    ("name", "header", "pair", "languages"),
    [
        ("app.po", "Language: sr_RS@latin", None, ["en", "sr-Latn-RS"]),
        ("fr.po", "Language: de\\nX-Source-Language: it", None, ["it", "de"]),
        ("app.po", "Language-Team: German <a@b.c>", None, ["en", "de"]),
        ("pt_BR.po", "", None, ["en", "pt-BR"]),
        ("app-de.po", "", ("de", "fr"), ["fr", "de"]),
        ("app.fr-de.po", "", None, ["fr", "de"]),
        ("de/LC_MESSAGES/cat.po", "", None, ["en", "de"]),
        ("app.po", "", ("de", "en"), ["en", "de"]),
    ],
)
def test_where_a_catalogue_has_its_languages(tmp_path, name, header, pair, languages):
    path = write(tmp_path / name, f'msgid ""\nmsgstr "{header}\\n"\n\nmsgid "E&xit"\nmsgstr "終了(&X)"\n')
    [unit] = read(path, pair)
    assert list(unit.texts.items()) == list(zip(languages, ["Exit", "終了"], strict=True))


def test_a_catalogue_of_unknown_language_is_refused(tmp_path):
    with pytest.raises(DragomanError, match=r"not stated.*app\.de\.po"):
        read(write(tmp_path / "app.po", 'msgid "a"\nmsgstr "b"\n'))


def test_the_other_commands_keep_marks_and_trust_people_first(tmp_path):
    twin = UNITS[0]._replace(made=Made.BY_MACHINE, date="2030-01-01T00:00:00Z")
    path = written(tmp_path / "in.tmx", units=[twin, *UNITS])
    dragoman.clean_corpus(path, tmp_path / "clean.xlf", threads=1)
    assert [unit.made for unit in read(tmp_path / "clean.xlf")] == list(Made)
    split = dragoman.split_corpus(tmp_path / "clean.xlf", tmp_path / "parts", dev=1, test=1, format="po")
    assert Made.BY_MACHINE in [unit.made for unit in read(split.files[0])]


def test_a_memory_stores_how_units_were_made_and_older_ones_open(tmp_path):
    memory = Memory.of(UNITS)
    fields = memory._asdict()
    for stored, expected in [
        (fields, list(Made)),
        ({k: v for k, v in fields.items() if k != "made"}, [0] * 3),
    ]:
        save(tmp_path / f"{len(stored)}", stored)
        assert ArrayFile(tmp_path / f"{len(stored)}").read(Memory).how_made([0, 1, 2]).tolist() == expected


def test_the_command(tmp_path):
    from dragoman.cli.corpus import app

    path = written(tmp_path / "a.po")
    result = CliRunner().invoke(app, ["convert", str(path), "-o", str(tmp_path / "b.xlf.gz"), "--json"])
    assert json.loads(result.stdout)["written"] == len(read(tmp_path / "b.xlf.gz")) == 3
    with pytest.raises(DragomanError, match="overwrite the input"):
        dragoman.convert_corpus(tmp_path, path)
