import pytest

import dragoman
from dragoman import DragomanError, Progress
from dragoman.formats.inputs import input_files, read_units
from dragoman.model.sources import open_source


def tuv(language, text):
    return f'<tuv xml:lang="{language}"><seg>{text}</seg></tuv>'


def memory(folder, *units, start="<tmx>"):
    (folder / "in.tmx").write_text(f"{start}{HEADER}<body>{''.join(units)}</body></tmx>")
    return folder / "in.tmx"


HEADER = '<header srclang="en"><prop type="a">b</prop></header>'
OPEN = tuv("en", "Open") + tuv("fr", "Ouvrir")
RICH = [
    *(f"<tu>{tuv('en', f'Cut <ph>%{c}</ph> now')}{tuv('fr', f'Couper <ph>%{c}</ph>')}</tu>" for c in "sd"),
    f'<tu creationid="bob"><prop type="client">A &amp; B</prop><note>legal</note>{OPEN}</tu>',
    f"<tu>{OPEN}{tuv('fr', 'Ouvert')}</tu>",
]


@pytest.mark.parametrize("format", ["tmx", "csv"])
def test_tmx_units_are_carried_whole_or_one_note_says_not(tmp_path, notes, format):
    path, outputs = memory(tmp_path, *RICH), [tmp_path / f"{name}.{format}" for name in ("a", "b", "train")]
    dragoman.clean_corpus(path, outputs[0], threads=1, progress=notes)
    dragoman.select_corpus(path, {"en": ["Open"]}, outputs[1], top=9, threads=1, progress=notes)
    dragoman.split_corpus(path, tmp_path, format=format, progress=notes)
    assert len(notes.having("4 unit(s) lost")) == 3 * (format == "csv")
    for output in outputs:
        assert all((part in output.read_text()) == (format == "tmx") for part in [HEADER, *RICH])


def test_only_the_rejected_variant_goes(tmp_path):
    path = memory(tmp_path, f"<tu><note>n</note>{OPEN}{tuv('de', 'auf ' * 20)}</tu>", RICH[0], RICH[0])
    result = dragoman.clean_corpus(path, tmp_path / "out.tmx", threads=1)
    assert f"<tu><note>n</note>{OPEN}</tu>" in result.files[0].read_text()
    assert result.rejects[-1].reason == "duplicate"


def test_a_carried_unit_needs_nothing_from_its_file(tmp_path):
    unit = f'<tu><tuv lang="en"><seg>&eacute;<ph>x</ph>&eacute;a</seg></tuv>{tuv("fr", "b")}</tu>'
    path = memory(tmp_path, unit, start='<!DOCTYPE tmx SYSTEM "tmx11.dtd"><tmx xmlns="urn:tmx">')
    [output] = dragoman.split_corpus(path, tmp_path).files
    assert f"<tu>{tuv('en', 'é<ph>x</ph>éa')}" in output.read_text()


def test_variants_of_one_language_are_named(tmp_path, notes):
    path = memory(tmp_path, RICH[0], f"<tu>{tuv('en-US', 'color')}{tuv('en-GB', 'colour')}</tu>")
    assert dragoman.clean_corpus(path, threads=1).rejects[0].reason == "only variants of one language"
    dragoman.corpus_stats(path, progress=notes)
    assert notes.having("are counted as en")


def test_a_folder_hides_only_our_own_reports(tmp_path):
    texts = {"en": ["a\tb"] * 2, "fr": ["c"] * 2}
    dragoman.clean_corpus(texts, tmp_path / "a.tsv", threads=1)
    dragoman.select_corpus(texts, texts, tmp_path / "a.tsv", top=1, threads=1)
    (tmp_path / "exam-scores.tsv").write_text("en\tfr\nmark\tnote\n")
    assert [path.name for path in input_files([tmp_path])] == ["a.tsv", "exam-scores.tsv"]


def test_fingerprints_have_the_names_that_units_cite(tmp_path):
    for name in "AB":
        (tmp_path / name).mkdir()
        memory(tmp_path / name, RICH[0])
    units, fingerprints = open_source(tmp_path, [], Progress())
    names = [file["name"] for file in fingerprints]
    assert names == [unit.origin for unit in units] == ["A/in.tmx", "B/in.tmx"]


def test_a_kept_key_is_not_called_ignored(tmp_path, notes):
    (tmp_path / "a.csv").write_text("ID,en,fr,comment\nk1,a,b,c\n")
    assert [unit.context for unit in read_units([tmp_path], None, notes)] == ["k1"]
    assert notes.having("not languages: comment")


def test_errors_name_the_partner_and_the_sample(tmp_path):
    (tmp_path / "b.en").touch()
    with pytest.raises(DragomanError, match=r"like b\.fr"):
        list(read_units([tmp_path / "b.en"], ("en", "fr"), Progress()))
    with pytest.raises(DragomanError, match="the sample has no text"):
        dragoman.select_corpus({"en": ["a"]}, tmp_path / "b.en")


def test_a_split_replaces_an_earlier_one_or_refuses(tmp_path):
    texts = {"en": ["a"], "fr": ["é"]}
    for _ in range(2):
        [path] = dragoman.split_corpus(texts, tmp_path, format="csv").files
    assert path.read_text() == "\ufeffen,fr\na,é\n"
    with pytest.raises(DragomanError, match="earlier split"):
        dragoman.split_corpus(texts, tmp_path)
