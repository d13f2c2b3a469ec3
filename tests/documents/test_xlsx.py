import io

import openpyxl
import pytest
import xlsxwriter
from reference.documents import same, shouted
from reference.office import backwards, found, opened, parts_of, sketches, translated, with_part, zipped

from dragoman.errors import DragomanError
from dragoman.formats.documents.office.sheet_rows import sheet_rows
from dragoman.text.markup import text_of

SHEET, TABLE = "xl/worksheets/sheet1.xml", "xl/tables/table1.xml"


def workbook(fill, **options):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, options) as book:
        fill(book.add_worksheet("Data"), book)
    return output.getvalue()


def column(*values, more=lambda sheet: None):
    return workbook(lambda sheet, _: (sheet.write_column("A1", values), more(sheet)))


def cells(data):
    return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]


def by(**translations):
    return lambda content: [translations.get(text_of(content), text_of(content))]


def test_rows_have_their_numbers_and_blanks():
    def fill(sheet, book):
        sheet.write_row("B2", ["a\r_x0041_", None, 3])
        sheet.write_rich_string("A5", "in ", book.add_format({"bold": True}), "bold")
        sheet.write_formula("B5", "=A5", value="in bold")
        sheet.write("C5", True)
        hidden = book.add_worksheet()
        hidden.write("A1", "secret")
        hidden.hide()

    rows = [(2, ["", "a\r_x0041_", "", "3"]), (5, ["in bold", "in bold", "TRUE", ""])]
    assert sheet_rows(workbook(fill), "terms.xlsx") == [("Data", rows)]


def test_cells_need_no_address():
    parts = parts_of(workbook(lambda sheet, _: sheet.write_row("A1", ["a", "b"])))
    for address in (b' r="1"', b' r="A1"', b' r="B1"'):
        parts[SHEET] = parts[SHEET].replace(address, b"")
    assert sheet_rows(zipped(parts), "terms.xlsx") == [("Data", [(1, ["a", "b"])])]


def test_a_sheet_that_spans_too_much_is_refused():
    with pytest.raises(DragomanError, match="50,000,000 cells"):
        sheet_rows(workbook(lambda sheet, _: sheet.write_column("XFD1", [1] * 4000)), "terms.xlsx")


@pytest.mark.parametrize("inline", [False, True])
def test_only_words_are_translated(inline):
    def fill(sheet, book):
        sheet.write_row("A1", ["pear", 1.5, "007", '="x"&A1', "pear"])
        sheet.write_rich_string("A2", "a very ", book.add_format({"bold": True}), "ripe")

    data = workbook(fill, constant_memory=inline)
    assert sketches(data, "xlsx") == ["pear", "pear", "a very [ripe]"]
    assert cells(translated(data, "xlsx", shouted))[0] == ["PEAR", 1.5, "007", '="x"&A1', "PEAR"]
    assert sketches(translated(data, "xlsx", backwards), "xlsx")[2] == "[ripe] very a"
    assert parts_of(translated(data, "xlsx", same))[SHEET] == parts_of(data)[SHEET]


def test_passages_come_by_sheet_and_row():
    def fill(sheet, book):
        book.add_worksheet("More").write("A1", "third")
        sheet.write("A2", "second")
        sheet.write("AB1", "first")

    places = [passage.place for passage in opened(workbook(fill), "xlsx").passages()]
    assert places == ["Data, cell AB1", "Data, cell A2", "More, cell A1"]


@pytest.mark.parametrize("text", ["=1+1", " a\r\n\x01 _x0041_ <b> "])
def test_a_translation_stays_text(text):
    output = translated(column("word"), "xlsx", by(word=text))
    assert sheet_rows(output, "out.xlsx") == [("Data", [(1, [text])])]
    assert not found(output, SHEET, "//s:f")


def test_comments_boxes_charts_and_margins_are_translated():
    def fill(sheet, book):
        sheet.write_row("A1", ["north", 1])
        sheet.write_comment("A1", "check")
        sheet.insert_textbox("C3", "boxed")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"categories": "=Data!$A$1:$A$1", "values": "=Data!$B$1:$B$1"})
        sheet.insert_chart("C9", chart)
        sheet.set_header('&L&"Arial,Bold"this && that&Rpage &P of &N')
        sheet.data_validation("B1", {"validate": "any", "input_message": "a number"})

    output = translated(workbook(fill), "xlsx", shouted)
    assert sketches(output, "xlsx") == [
        "NORTH",
        "CHECK",
        "BOXED",
        "NORTH",
        "THIS & THAT{\t}PAGE {&P} OF {&N}",
        "A NUMBER",
    ]
    assert found(output, SHEET, "//s:oddHeader/text()") == ['&L&"Arial,Bold"THIS && THAT&RPAGE &P OF &N']


def test_a_margin_stays_within_what_excel_opens():
    data = workbook(lambda sheet, _: sheet.set_footer("&C&12word"))
    footers = [
        found(translated(data, "xlsx", by(word=new)), SHEET, "//s:oddFooter/text()")
        for new in ("1st", "x" * 300)
    ]
    assert footers == [["&C&12 1st"], ["&C&12word"]]


def test_a_mention_keeps_its_person():
    thread = (
        '<t><threadedComment ref="A1"><text>please ask @Ann</text>'
        '<mentions><mention startIndex="11" length="4"/></mentions></threadedComment></t>'
    )
    data = with_part(column(1), SHEET, "threadedComment", "xl/thread.xml", thread)
    assert sketches(translated(data, "xlsx", backwards), "xlsx") == ["{@Ann} ask please"]


@pytest.mark.parametrize(
    "need",
    [
        lambda sheet: sheet.write("B1", '=IF(A1="DONE",1,0)'),
        lambda sheet: sheet.write("B1", '=COUNTIF(A:A,"<>done")'),
        lambda sheet: sheet.write("B1", '=COUNTIF(A:A,"do*")'),
        lambda sheet: sheet.write("B1", '=SEARCH("one",A1)'),
        lambda sheet: sheet.data_validation("A1", {"validate": "list", "source": ["open", "done"]}),
        lambda sheet: sheet.conditional_format(
            "A1", {"type": "text", "criteria": "begins with", "value": "don"}
        ),
        lambda sheet: (sheet.autofilter("A1:A2"), sheet.filter_column_list("A", ["done"])),
    ],
)
def test_a_string_that_something_looks_for_stays(need):
    output = translated(column("done", "free", more=need), "xlsx", shouted)
    assert [row[0] for row in cells(output)] == ["done", "FREE"]


def test_a_cell_that_names_a_sheet_for_a_formula_stays():
    output = translated(column("Data", "free", '=INDIRECT(A1&"!A2")'), "xlsx", shouted)
    assert cells(output)[:2] == [["Data"], ["FREE"]]


def test_formulas_that_give_text_are_calculated_again():
    parts = parts_of(column("word", more=lambda sheet: sheet.write_formula("B1", "=A1", value="word")))
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b"<calcPr", b"<other")
    assert found(
        translated(zipped(parts), "xlsx", shouted),
        "xl/workbook.xml",
        "//s:sheets/following-sibling::s:calcPr/@fullCalcOnLoad",
    ) == ["1"]


def test_tables_follow_their_headers():
    def fill(sheet, _):
        columns = [
            {"header": "cost", "total_string": "sum"},
            {"header": "costs", "total_function": "sum"},
            {"header": "count", "formula": "=[@[cost]]*2"},
        ]
        sheet.add_table("A1:C3", {"name": "Bill", "columns": columns, "total_row": True})
        sheet.write("E1", '=SUM(Bill[[cost]:[count]],Other[cost])&"[cost]"')

    output = translated(workbook(fill), "xlsx", by(cost="Kosten", costs="kosten", count="[#]", sum="Summe"))
    head, row, foot = cells(output)
    assert head[:3] == found(output, TABLE, "//s:tableColumn/@name") == ["Kosten", "kosten 2", "[#]"]
    assert [foot[0]] == found(output, TABLE, "//@totalsRowLabel") == ["Summe"]
    assert foot[1] == "=SUBTOTAL(109,Bill[kosten 2])"
    assert (
        [row[2][1:]]
        == found(output, TABLE, "//s:calculatedColumnFormula/text()")
        == ["Bill[[#This Row],[Kosten]]*2"]
    )
    assert head[4] == "=SUM(Bill[[Kosten]:['['#']]],Other[cost])&\"[cost]\""
