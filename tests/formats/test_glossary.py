import pytest

from dragoman.errors import DragomanError
from dragoman.formats.glossary import read_glossary
from dragoman.formats.tables import read_table
from dragoman.progress import Progress
from dragoman.text.concepts import Concept

DOOR = Concept({"en": ["door"], "de": ["Tür"]})
LANE = Concept({}, "Green Lane")


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def read(content, name="g.csv", pair=None, encoding="utf-8"):
        progress = Progress()
        progress.note = notes.append
        if content is not None:
            (tmp_path / name).write_bytes(content.encode(encoding))
        return [concept._replace(origin="") for concept in read_glossary([tmp_path / name], pair, progress)]

    return read


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        ("en,de\ndoor,Tür\n", "g.csv", "utf-8"),
        ("Our terms;\r\n;\r\nGERMAN;ENGLISH\r\n Tür ;door\r\n", "G.CSV", "utf-8-sig"),
        ("English\tDeutsch\r\ndoor\tTür\r\n", "g.txt", "utf-16"),
        ("en, de\ndoor, Tür\n", "g.txt", "utf-8"),
        ("door,Tür\n", "g.txt", "utf-8"),
        ("door\tTür\n", "g.tsv", "utf-8"),
        ("Term,Translation,Comment\ndoor,Tür,wooden\n", "g.csv", "utf-8"),
        ("English term,Term (de),German (definition)\ndoor,Tür,aus Holz\n", "g.csv", "utf-8"),
        ("Source term,Target term\ndoor,Tür\nwindow,\n,Dach\n", "g.csv", "utf-8"),
    ],
)
def test_forms_of_one_glossary(read, text, name, encoding):
    assert read(text, name, ("en", "de"), encoding) == [DOOR]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Green Lane\n", "g.txt"),
        ("Names\nGreen Lane\n", "g.txt"),
        ("Do not translate\r\n\r\nGreen Lane\r\n", "g.csv"),
        ("DNT,Comment\nGreen Lane,a street\n", "g.csv"),
        ("Term,Keep\nGreen Lane,x\nlane,\n", "g.csv"),
        ("en,de,DNT\nGreen Lane,,yes\n", "g.csv"),
        ("en,de,Do not translate\n,,Green Lane\n", "g.csv"),
        ("en,de,Status\nGreen Lane,,do not translate\n", "g.csv"),
        ("en,de\nGreen Lane,DNT\n", "g.csv"),
        ("en,de,fr\nGreen Lane,Green Lane,Green Lane\n", "g.csv"),
    ],
)
def test_ways_to_keep_a_name(read, text, name):
    assert read(text, name) == [LANE]


def test_what_only_looks_like_a_name_or_a_heading(read):
    assert [c.name for c in read("Ada\nAcme, Inc.\nKeep\n", "g.txt")] == ["Ada", "Acme, Inc.", "Keep"]
    assert read("keep,behalten\n", pair=("en", "de")) == [Concept({"en": ["keep"], "de": ["behalten"]})]
    assert read("en,de,keep\ndoor,Tür,no\n") == [DOOR]
    assert not read("en,de,fr\nBus,Bus,\ndoor,Tür,porte\n")[0].name


def test_unfinished_entries_are_counted(read, notes):
    assert read("en,de\ndoor,Tür\nwindow,\nroof\n") == [DOOR]
    assert notes == ["g.csv, line 3: left out for want of a translation (2 in all)"]


@pytest.mark.parametrize(
    "text",
    [
        "en,de\ndoor,Tür\ndoor,Pforte\ndoor,Tür\n",
        "en,de,de\ndoor,Tür,Pforte\n",
        "English,German,German synonym\ndoor,Tür,Pforte\n",
        "en,de,status\ndoor,Pforte,\ndoor,Tür,Preferred\n",
    ],
)
def test_synonyms(read, text):
    assert read(text) == [Concept({"en": ["door"], "de": ["Tür", "Pforte"]})]


def test_two_senses_stay_apart(read):
    assert len(read("en,de,fr\nbank,Bank,banque\nbank,Ufer,rive\n")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "en,de,Status\ndoor,Pforte,Forbidden\ndoor,Tür,approved\n",
        "en,Status,de,Status\ndoor,,Pforte,deprecated\ndoor,,Tür,\n",
        "Status (de),en,de\nobsolete,door,Pforte\n,door,Tür\n",
        "en,de,Forbidden\ndoor,Pforte,TRUE\ndoor,Tür,FALSE\n",
        "en,de,de (forbidden)\ndoor,Tür,Pforte\n",
        "en,de,Do not use\ndoor,Tür,Pforte\n",
    ],
)
def test_forbidden_terms(read, text):
    assert read(text) == [DOOR._replace(deprecated={"de": ["Pforte"]})]


def test_a_forbidden_row_alone_gives_no_target(read):
    assert read("en,de,status\ndoor,Pforte,forbidden\n") == []


def test_tbx_puts_preferred_terms_first_and_deprecated_ones_apart(read):
    def tig(term, status):
        return f'<tig><term>{term}</term><termNote type="administrativeStatus">{status}</termNote></tig>'

    german = tig("Tor", "admittedTerm-admn-sts") + tig("Tür", "preferredTerm-admn-sts")
    text = f"""<martif><text><body><termEntry>
        <langSet xml:lang="EN"><ntig><termGrp><term>front <hi>door</hi></term></termGrp></ntig></langSet>
        <langSet xml:lang="de">{german}</langSet>
        <langSet xml:lang="fr">{tig("huis", "supersededTerm-admn-sts")}</langSet>
        </termEntry></body></text></martif>"""
    assert read(text, "g.tbx") == [
        Concept({"en": ["front door"], "de": ["Tür", "Tor"]}, deprecated={"fr": ["huis"]})
    ]


def test_the_sample_termbases(data):
    concepts = read_glossary(sorted((data / "formats/tbx").glob("*.tbx")), None, Progress())
    assert concepts[0].terms["en"] == ["open cluster"]
    assert concepts[0].deprecated["en"] == ["galactic cluster"]
    assert {"en": ["navigation trail", "branch"], "fr": ["historique de navigation"]} in [
        c.terms for c in concepts
    ]
    assert concepts[-1].origin == "sampleTBXfile.tbx, line 24"


def test_a_workbook_is_a_glossary_and_training_input(read, tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Ask Maria before you change this file"])
    for title, rows in {
        "Terms": [["Our terms"], [], [None, "English", "German"], [None, "door", "Tür"]],
        "Names": [["DNT"], ["Green Lane"]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "g.xlsx")
    assert read(None, "g.xlsx") == [DOOR, LANE]
    units = read_table(tmp_path / "g.xlsx", None, Progress())
    assert [(unit.line, unit.texts) for unit in units] == [(4, {"en": "door", "de": "Tür"})]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("door,Tür\n", "g.csv", "languages are not stated"),
        ("x", "g.xls", "not a known glossary"),
        ("<tmx/>", "g.tbx", "not TBX"),
        ("<tbx><conceptEntry><langSec/></conceptEntry></tbx>", "g.tbx", "line 1: '' is not a language code"),
    ],
)
def test_what_is_unclear_is_refused(read, text, name, message):
    with pytest.raises(DragomanError, match=message):
        read(text, name)


@pytest.mark.parametrize("cell", ["-", "???", "TBD", "n/a", "#N/A"])
def test_a_placeholder_is_no_translation(read, notes, cell):
    assert read(f"en;de\ndoor;Tür\nroof;{cell}\n") == [DOOR]
    assert "line 3: left out" in notes[0]


@pytest.mark.parametrize("row", ["door (noun);Tür (f.)", "door;die Tür", "<b>door</b>;<b>Tür</b> {f}"])
def test_grammar_and_tags_are_no_part_of_a_term(read, row):
    assert read(f"en;de\n{row}\n") == [DOOR]


@pytest.mark.parametrize("cell", ["Tür|Tor", "Tür; Tor", "Tür / Tor", "Tür, Tor"])
def test_synonyms_in_one_cell(read, cell):
    assert read(f'en,de\ndoor,"{cell}"\n') == [Concept({"en": ["door"], "de": ["Tür", "Tor"]})]


@pytest.mark.parametrize(
    "row", [("I/O", "Ein / Aus"), ("Yes please", "Ja, bitte"), ("N/A", "k. A."), ("a | b", "c | d")]
)
def test_marks_that_belong_to_a_term(read, row):
    assert read("en;de\n" + ";".join(row)) == [Concept({"en": [row[0]], "de": [row[1]]})]
