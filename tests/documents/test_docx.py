import io
import itertools
import random
import shutil
import subprocess
from collections import Counter

import docx
import pytest
from reference.documents import same, shouted
from reference.office import (
    DECLARED,
    SPACES,
    backwards,
    found,
    opened,
    parts_of,
    saved,
    sketch,
    sketches,
    translated,
    with_part,
    word_file,
    zipped,
)

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Job, Rendering
from dragoman.text.markup import Tag, text_of

BODY = "word/document.xml"
BOLD, ITALIC = "<w:b/>", "<w:i/>"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def mark(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def opening(instruction):
    return f"{mark('begin')}<w:r><w:instrText>{instruction}</w:instrText></w:r>{mark('separate')}"


def field(instruction, result):
    return opening(instruction) + result + mark("end")


def inserted(runs, id=1):
    return f'<w:ins w:id="{id}" w:author="Ann">{runs}</w:ins>'


def deleted(text):
    return f'<w:del w:id="90" w:author="Ann"><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def read(*runs):
    return sketches(word_file(paragraph(*runs)), "docx")


def changed(change, *runs, **languages):
    return translated(word_file(paragraph(*runs)), "docx", change, **languages)


def words(data, path="//w:t", part=BODY):
    return "".join(found(data, part, f"{path}/text()"))


def machinery(data):
    return found(data, BODY, "//w:fldChar/@w:fldCharType | //w:instrText/text() | //w:t/text()")


def test_every_part_is_translated_and_a_split_word_is_one():
    document = docx.Document()
    body = document.add_paragraph("ap")
    body.add_run("ple")
    document.add_table(1, 1).cell(0, 0).text = "cell"
    document.add_comment(body.runs, text="remark")
    document.sections[0].header.paragraphs[0].text = "top"
    document.sections[0].footer.paragraphs[0].text = "bottom"
    data = saved(document)
    for kind in ("footnote", "endnote"):
        notes = f'<w:{kind}s {DECLARED}><w:{kind} w:id="1">{paragraph(run(kind))}</w:{kind}></w:{kind}s>'
        data = with_part(data, BODY, f"{kind}s", f"word/any-{kind}.xml", notes)
    expected = ["apple", "cell", "footnote", "endnote", "remark", "top", "bottom"]
    assert sketches(data, "docx") == expected
    output = translated(data, "docx", shouted)
    assert sketches(output, "docx") == [word.upper() for word in expected]
    before, after = parts_of(data), parts_of(output)
    assert all(
        after[name] == before[name] for name in before if b"<w:t" not in before[name] and "word/" in name
    )
    assert after["word/styles.xml"] == before["word/styles.xml"]


def test_a_part_is_also_found_by_its_content_type():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "top"
    parts = parts_of(saved(document))
    del parts["word/_rels/document.xml.rels"]
    assert sketches(zipped(parts), "docx") == ["top"]


def test_runs_that_differ_only_in_proofing_are_merged():
    assert read(
        '<w:proofErr w:type="spellStart"/><w:r w:rsidR="01"><w:t>Jo</w:t></w:r>',
        run("na", '<w:noProof/><w:lang w:val="fr-FR"/>'),
        "<w:r><w:lastRenderedPageBreak/><w:softHyphen/></w:r>",
        run("go\xadld", '<w:rFonts w:hint="eastAsia"/>'),
    ) == ["Jonagold"]


def test_the_commonest_formatting_is_the_base_and_the_rest_follows_its_words():
    runs = run("red", ITALIC), run(" and very green", BOLD)
    assert read(*runs) == ["[red] and very green"]
    output = changed(backwards, *runs)
    assert words(output) == "green very and red"
    assert words(output, "//w:r[w:rPr/w:i]/w:t") == "red"
    assert words(output, "//w:r[w:rPr/w:b]/w:t[@xml:space='preserve']") == "green very and "


def test_an_unchanged_paragraph_is_untouched():
    stays = paragraph(
        '<w:r w:rsidR="01"><w:t>O</w:t></w:r><w:proofErr w:type="gramEnd"/><w:r><w:t>K</w:t></w:r>'
    )
    output = translated(word_file(stays + paragraph(run("yes"))), "docx", shouted)
    assert stays.encode() in parts_of(output)[BODY]


def test_tracked_changes_stay_tracked():
    moved = f'<w:moveFrom w:id="5">{run("away ")}</w:moveFrom><w:moveTo w:id="6">{run(" here")}</w:moveTo>'
    runs = run("a "), deleted("old"), inserted(run("new")), run(" word"), moved
    assert read(*runs) == ["a |[new] word|[ here]"]
    output = changed(shouted, *runs)
    assert [words(output, f"//w:{name}/w:r/*") for name in ("ins", "del", "moveFrom", "moveTo")] == [
        "NEW",
        "old",
        "away ",
        " HERE",
    ]


def test_all_of_an_inserted_paragraph_stays_inserted():
    output = changed(lambda content: ["so ", *content, "!"], inserted(run("new")))
    assert words(output, "//w:ins//w:t") == words(output) == "so new!"


def test_a_tracked_change_that_is_cut_in_two_has_two_ids():
    look = '<w:rPrChange w:id="7" w:author="Ann"><w:rPr/></w:rPrChange>'
    output = changed(
        lambda content: ["so ", content[1], content[0]], run("a long start", look), run("end", BOLD)
    )
    assert found(output, BODY, "//w:rPrChange/@w:id") == ["7", "8"]


def test_a_link_is_one_tag_and_is_kept_if_left_empty():
    runs = run("see "), f'<w:hyperlink w:anchor="top" w:tooltip="go">{run("this", ITALIC)}</w:hyperlink>'
    assert read(*runs) == ["see [this]", "go"]
    assert words(changed(backwards, *runs), "//w:hyperlink/w:r[w:rPr/w:i]/w:t") == "this"
    output = changed(lambda content: ["voir", *(Tag(tag.code) for tag in content[1:])], *runs)
    assert words(output) == "voir"
    assert found(output, BODY, "//w:hyperlink/@w:anchor") == ["top"]


def test_marks_at_the_edges_stay_there_and_a_range_starts_before_it_ends():
    start, end = '<w:bookmarkStart w:id="1" w:name="x"/>', '<w:bookmarkEnd w:id="1"/>'
    assert read(start, run("one two"), end) == ["one two"]
    runs = run("one "), start, run("two"), end, run(" three")
    assert read(*runs) == ["one |two| three"]
    names = [element.tag.split("}")[1] for element in found(changed(backwards, *runs), BODY, "//w:p/*")]
    assert names == ["r", "bookmarkStart", "r", "bookmarkEnd", "r"]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (field("PAGE", run("3")), "{3}"),
        (field("PAGE", ""), "{1}"),
        (field("DATE", run("May 1")), "{May 1}"),
        (field(r"REF _Ref1 \r \h", run("iv")), "{iv}"),
        (field(r"REF _Ref1 \h", run("2.1")), "{2.1}"),
        (field(r"REF _Ref1 \h", run("Table 1")), "[Table 1]"),
        (field('HYPERLINK "x"', run("page ") + field("PAGEREF y", run("4"))), "[page {4}]"),
        (field('XE "apples"', ""), "|"),
        (f'<w:fldSimple w:instr="AUTHOR">{run("Ann")}</w:fldSimple>', "{Ann}"),
        (f'<w:fldSimple w:instr="HYPERLINK x">{run("site")}</w:fldSimple>', "[site]"),
        ("<m:oMath><m:r><m:t>x+y</m:t></m:r></m:oMath>", "{x+y}"),
        ('<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>', "{\ufffc}"),
        (run("J", '<w:rFonts w:ascii="Wingdings"/>'), "{J}"),
        ("<w:r><w:tab/><w:t>c</w:t><w:br/></w:r>", "{\t}c{\n}"),
        ("<w:r><w:t>e</w:t><w:noBreakHyphen/><w:t>mail</w:t></w:r>", "e\u2011mail"),
        ('<w:r><w:footnoteReference w:id="1"/></w:r>', "|"),
        (f"<w:smartTag><w:smartTagPr/>{run('Bern')}</w:smartTag>", "[Bern]"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('name')}</w:sdtContent></w:sdt>", "[name]"),
        (f"<w:sdt><w:sdtPr><w:date/></w:sdtPr><w:sdtContent>{run('May')}</w:sdtContent></w:sdt>", "{May}"),
    ],
)
def test_what_stands_in_a_sentence(middle, expected):
    runs = run("a "), middle, run(" b")
    assert read(*runs) == [f"a {expected} b"]
    content = opened(word_file(paragraph(*runs)), "docx").passages()[0].content
    output = changed(shouted, *runs)
    assert sketches(output, "docx") == [sketch(shouted(content))]
    assert inventory(output) == inventory(word_file(paragraph(*runs)))


def inventory(data):
    """All but the runs, their text and their formatting."""
    others = "//w:body//*[not(self::w:r or self::w:t or ancestor-or-self::w:rPr)]"
    return Counter((element.tag, element.text) for element in found(data, BODY, others))


def test_a_field_moves_whole():
    output = changed(backwards, run("see "), field("HYPERLINK x", run("our site")), run(" now"))
    assert machinery(output) == ["now ", "begin", "HYPERLINK x", "separate", "site our", "end", " see"]


def test_a_table_of_contents_is_translated_and_a_bibliography_is_not():
    entry = f"<w:hyperlink>{run('Aims')}<w:r><w:tab/></w:r>{field('PAGEREF a', run('2'))}</w:hyperlink>"
    data = word_file(
        paragraph(opening("TOC"), entry)
        + paragraph(entry, mark("end"))
        + paragraph(run("Sources"), opening("BIBLIOGRAPHY"), run("Moby Dick"))
        + paragraph(run("Emma"))
        + paragraph(mark("end"), run("The end"))
    )
    assert sketches(data, "docx") == ["Aims{\t}{2}", "Aims{\t}{2}", "Sources", "The end"]
    shouts = {word: word.upper() for word in ("Aims", "Sources", "The end")}
    assert machinery(translated(data, "docx", shouted)) == [
        shouts.get(item, item) for item in machinery(data)
    ]


def test_a_field_that_never_ends_hides_nothing():
    assert sketches(word_file(paragraph(opening("DATE")) + paragraph(run("text"))), "docx") == ["text"]


def test_tangled_paragraphs_keep_all_that_they_hold():
    """Tracked insertions are laid over fields at random, as Word lays them."""
    chance = random.Random(1)
    for _ in range(150):
        choices = [
            run("ab "),
            run("cd ", BOLD),
            deleted("x"),
            "<w:r><w:tab/><w:t>ef</w:t></w:r>",
            '<w:bookmarkEnd w:id="1"/>',
        ]
        items = [run("start ")]
        for _ in range(4):
            inner = chance.choices(choices, k=2)
            instruction = f"<w:r><w:instrText>{chance.choice(['PAGE', 'HYPERLINK x'])}</w:instrText></w:r>"
            items += chance.choice(
                [inner, [mark("begin"), instruction, mark("separate"), *inner, mark("end")]]
            )
        cuts = [0, *sorted(chance.sample(range(1, len(items)), 4)), len(items)]
        stretches = ["".join(items[start:end]) for start, end in itertools.pairwise(cuts)]
        data = word_file(
            paragraph(*(inserted(runs, n) if n % 2 else runs for n, runs in enumerate(stretches)))
        )
        for change in (shouted, backwards):
            output = translated(data, "docx", change)
            for path in ("//w:t", "//w:ins//w:t", "//w:r[w:rPr/w:b]/w:t", "//w:delText"):
                assert sorted(words(output, path).lower()) == sorted(words(data, path))
            marks = "//w:fldChar/@w:fldCharType"
            assert found(output, BODY, marks) == found(data, BODY, marks)
            assert len(set(ids := found(output, BODY, "//w:ins/@w:id"))) == len(ids)


def test_a_text_box_is_given_once_and_written_twice():
    box = f"<w:txbxContent>{paragraph(run('in a '), run('box', BOLD))}</w:txbxContent>"
    shape = (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="wp"><wp:docPr descr="a frame"/>{box}</mc:Choice>'
        f'<mc:Fallback><v:shape alt="a frame">{box}</v:shape></mc:Fallback></mc:AlternateContent></w:r>'
    )
    data, asked = word_file(paragraph(run("out"), shape)), []
    assert sketches(data, "docx") == ["out", "in a [box]", "a frame"]

    def translate(passages):
        asked.extend(text_of(passage.content) for passage in passages)
        return [Rendering(shouted(passage.content)) for passage in passages]

    output = opened(data, "docx").translated(Job("en", "de", translate)).data
    assert asked == ["out", "in a box", "a frame"]
    assert words(output) == "OUTIN A BOXIN A BOX"
    assert found(output, BODY, "//@descr | //@alt") == ["A FRAME", "A FRAME"]


def test_smart_art_is_given_once_and_written_twice():
    shapes = f"<any {DECLARED}><a:p><a:r><a:t>plan</a:t></a:r></a:p></any>"
    data = with_part(word_file(""), BODY, "diagramData", "word/data.xml", shapes)
    data = with_part(data, BODY, "diagramDrawing", "word/drawing.xml", shapes)
    assert sketches(data, "docx") == ["plan"]
    output = translated(data, "docx", shouted)
    assert words(output, "//a:t", "word/data.xml") == words(output, "//a:t", "word/drawing.xml") == "PLAN"


def test_a_bound_control_keeps_its_translation():
    title = paragraph(run("title"))
    control = f"<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{title}</w:sdtContent></w:sdt>"
    output = translated(word_file(control), "docx", shouted)
    assert words(output, "//w:sdt//w:t") == "TITLE"
    assert not found(output, BODY, "//w:dataBinding")


def test_strict_files_are_read_and_stay_strict():
    parts = parts_of(word_file(paragraph(run("word"))))
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    parts[BODY] = parts[BODY].replace(SPACES["w"].encode(), strict)
    output = translated(zipped(parts), "docx", shouted)
    assert sketches(output, "docx") == ["WORD"]
    assert SPACES["w"].encode() not in parts_of(output)[BODY]
    assert b"purl.oclc.org" in parts_of(output)["docProps/custom.xml"]


@pytest.mark.parametrize(
    ("target", "slot", "tag"),
    [
        ("de", "val", "de-DE"),
        ("pt-PT", "val", "pt-PT"),
        ("zh-Hant", "eastAsia", "zh-TW"),
        ("he", "bidi", "he-IL"),
        ("qaa-x-ours", "val", "qaa-x-ours"),
    ],
)
def test_the_proofing_language_is_the_targets(target, slot, tag):
    output = changed(shouted, run("word", '<w:lang w:val="en-GB"/>'), target=target)
    assert found(output, BODY, "//w:lang/@*") == found(output, BODY, f"//w:lang/@w:{slot}") == [tag]


def test_direction_follows_the_target():
    output = changed(
        lambda _: ["שלום New York עולם"],
        '<w:pPr><w:jc w:val="left"/></w:pPr>',
        run("hello", BOLD),
        target="he",
    )
    assert words(output, "//w:r[w:rPr[w:rtl and w:bCs]]/w:t") == "שלום  עולם"
    assert found(output, BODY, "//w:pPr/w:bidi/following-sibling::w:jc")
    back = translated(output, "docx", lambda _: ["hello"], source="he", target="en")
    assert found(back, BODY, "//w:bidi/@w:val") == ["0"]
    assert not found(back, BODY, "//w:rtl")


def test_a_translation_stays_text():
    assert words(changed(lambda _: ["<w:br/> & \x01"], run("word"))) == "<w:br/> &  "


@pytest.mark.parametrize(
    ("before", "after"), [("<w:smartTag>", "</w:smartTag>"), (opening("HYPERLINK x"), mark("end"))]
)
def test_deep_nesting_is_refused(before, after):
    assert words(changed(shouted, (run("a") + before) * 50, run("b"), after * 50)) == "A" * 50 + "B"
    with pytest.raises(DragomanError, match="more than 50 deep"):
        read(before * 51, run("b"), after * 51)


def test_samples_keep_their_text_and_formatting(data):
    for path in sorted((data / "formats" / "docx").glob("*.docx")):
        source = path.read_bytes()
        before, after = parts_of(source), parts_of(translated(source, "docx", same))
        assert {name for name in before if after[name] != before[name]} == {
            "[Content_Types].xml",
            "_rels/.rels",
        }
        output = translated(source, "docx", shouted)
        passages = opened(source, "docx").passages()
        assert passages
        assert sketches(output, "docx") == [sketch(shouted(passage.content)) for passage in passages]
        assert len(docx.Document(io.BytesIO(output)).paragraphs) == len(docx.Document(path).paragraphs)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_opens_a_translation(tmp_path):
    runs = run("see "), field("HYPERLINK x", run("our site", BOLD)), inserted(run(" now "))
    (tmp_path / "out.docx").write_bytes(changed(backwards, *runs))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "txt:Text", "out.docx"],
        cwd=tmp_path,
        check=True,
        timeout=120,
    )
    assert (tmp_path / "out.txt").read_text("utf-8-sig").strip() == "now site our see"
