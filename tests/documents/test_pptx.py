import io

import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.enum.text import PP_ALIGN
from reference.documents import same, shouted
from reference.office import (
    DECLARED,
    backwards,
    found,
    opened,
    parts_of,
    saved,
    sketches,
    translated,
    with_part,
    zipped,
)

BOX = 0, 0, 3_000_000, 2_000_000
FIRST = "ppt/slides/slide1.xml"


@pytest.fixture(scope="module")
def talk():
    deck = pptx.Presentation()
    last, first = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    deck.slides._sldIdLst.append(deck.slides._sldIdLst[0])
    last.shapes.title.text = "thanks"
    first.shapes.title.text = "welcome\vall"
    first.shapes.add_table(1, 1, *BOX).table.cell(0, 0).text = "cell"
    box = first.shapes.add_group_shape().shapes.add_textbox(*BOX)
    box.text = "grouped"
    box._element.nvSpPr.cNvPr.set("descr", "a box")
    figures = CategoryChartData()
    figures.categories = ["north", "2020"]
    figures.add_series("sales", (1, 2))
    figures.add_series("costs", (1, 2))
    first.shapes.add_chart(
        XL_CHART_TYPE.BAR_CLUSTERED, *BOX, figures
    ).chart.chart_title.text_frame.text = "results"
    first.notes_slide.notes_text_frame.text = "smile"
    return with_part(
        saved(deck), FIRST, "comments", "ppt/comment.xml", "<cmLst><cm><text>shorter</text></cm></cmLst>"
    )


def one_slide(runs):
    deck = pptx.Presentation()
    paragraph = deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    paragraph.alignment = PP_ALIGN.LEFT
    paragraph._p.extend(pptx.oxml.parse_xml(f"<a:p {DECLARED}>{runs}</a:p>"))
    return saved(deck)


def test_all_text_is_given_in_the_order_of_the_talk(talk):
    expected = [
        "welcome{\n}all",
        "cell",
        "grouped",
        "a box",
        "results",
        "sales",
        "north",
        "costs",
        "smile",
        "thanks",
        "shorter",
    ]
    assert sketches(talk, "pptx") == expected
    assert opened(talk, "pptx").passages()[-2].place == "slide 2, paragraph 1"
    output = translated(talk, "pptx", shouted)
    assert sketches(output, "pptx") == [text.upper() for text in expected]
    chart = pptx.Presentation(io.BytesIO(output)).slides[0].shapes[-1].chart
    assert chart._chartSpace.xpath("//c:cat//c:v/text()") == ["NORTH", "2020"] * 2


def test_unchanged_parts_are_copied(talk):
    before, after = parts_of(talk), parts_of(translated(talk, "pptx", same))
    assert {name for name in before if before[name] != after[name]} == {"[Content_Types].xml", "_rels/.rels"}


def test_a_masters_footer_is_translated_and_its_prompts_are_not():
    deck = pptx.Presentation()
    next(shape for shape in deck.slide_master.shapes if "Footer" in shape.name).text = "draft"
    assert sketches(saved(deck), "pptx") == ["draft"]


def test_formatting_and_fields_follow_their_words():
    data = one_slide(
        '<a:r><a:rPr lang="en-US"/><a:t>the sl</a:t></a:r>'
        '<a:r><a:rPr err="1" dirty="0"/><a:t>ide </a:t></a:r>'
        '<a:fld id="{1}" type="slidenum"><a:t>4</a:t></a:fld>'
        '<a:r><a:rPr b="1"/><a:t> ends</a:t></a:r><a:endParaRPr/>'
    )
    assert sketches(data, "pptx") == ["the slide {4}[ ends]"]
    output = translated(data, "pptx", backwards)
    assert sketches(output, "pptx") == ["[ends ]{4} slide the"]
    assert found(output, FIRST, "//a:r/a:rPr/@*") == ["1", "de-DE", "de-DE"]
    assert found(output, FIRST, "//a:p/*[last()]/self::a:endParaRPr")


def test_direction_and_alignment_turn():
    output = translated(one_slide("<a:r><a:t>peace</a:t></a:r>"), "pptx", lambda _: ["سلام"], target="ar")
    assert found(output, FIRST, "//a:pPr[@rtl='1' and @algn='r']")


def test_strict_slides_are_read():
    parts = parts_of(one_slide("<a:r><a:t>word</a:t></a:r>"))
    parts[FIRST] = parts[FIRST].replace(
        b"schemas.openxmlformats.org/drawingml/2006", b"purl.oclc.org/ooxml/drawingml"
    )
    assert sketches(translated(zipped(parts), "pptx", shouted), "pptx") == ["WORD"]
