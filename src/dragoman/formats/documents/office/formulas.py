"""What a workbook's formulas, filters and tables need of its text."""

import fnmatch
import re
from collections.abc import Iterator, Mapping, Sequence

from lxml.etree import _Element as Element

from dragoman.formats.documents.office.texts import unescaped
from dragoman.formats.xml import local_name

_FORMULAS = (
    "f",
    "formula",
    "formula1",
    "formula2",
    "definedName",
    "calculatedColumnFormula",
    "totalsRowFormula",
)
_NAME = r"(?:'.|[^\[\]'])*+"  # of a column, in which an apostrophe escapes
_TOKEN = re.compile(
    r'(?P<sought>(?:SEARCH|FIND)B?\(\s*)?"(?P<string>(?:[^"]|"")*+)"'
    r"|'(?:[^']|'')*+'"
    rf"|(?<![\w.])(?P<table>[\w.]*+)(?P<columns>\[{_NAME}(?:\[{_NAME}\]{_NAME})*+\])",
    re.DOTALL,
)
_COLUMN = re.compile(rf"'.|\[(?P<here>@?)(?P<name>{_NAME})\]", re.DOTALL)
_OPERATOR = re.compile("^[<>=]{1,2}")
_TAKES_WILDCARDS = re.compile(r"(IFS?|MATCH|LOOKUP)\(")
# Elements that name a value or a column, and the attribute in which they do.
_MENTIONS = {"filter": "val", "customFilter": "val", "cacheField": "name", "queryTableField": "name"}
_NAMED = ("{*}sheet", "{*}definedName", "{*}table")


def formulas_in(root: Element) -> Iterator[Element]:
    return (formula for formula in root.iter(*(f"{{*}}{name}" for name in _FORMULAS)) if formula.text)


class Needed:
    """The strings by which something finds a cell. Formulas are never translated, so neither are these."""

    def __init__(self, roots: Sequence[Element]) -> None:
        self._exact: set[str] = set()
        self._patterns: set[str] = set()
        formulas = {formula.text or "" for root in roots for formula in formulas_in(root)}
        for formula in formulas:
            if '"' in formula:
                self._read_formula(formula)
        for root in roots:
            self._read_settings(root)
        if indirect := [formula for formula in formulas if "INDIRECT(" in formula.upper()]:
            columns = ["{*}tableColumn"] * any("[" in formula for formula in indirect)
            for name in (named.get("name", "") for root in roots for named in root.iter(*_NAMED, *columns)):
                self._exact |= {_folded(name), _folded(name).replace("_", " ")}
        self._wild = re.compile(
            "|".join(fnmatch.translate(p.replace("[", "[[]")) for p in self._patterns) or "(?!)"
        )

    def __contains__(self, text: object) -> bool:
        folded = str(text).casefold()
        return folded.strip() in self._exact or bool(self._wild.match(folded))

    def _read_formula(self, formula: str) -> None:
        for token in _TOKEN.finditer(formula):
            if string := (token["string"] or "").replace('""', '"'):
                wild = bool(token["sought"] or _TAKES_WILDCARDS.search(formula.upper()))
                self._add(f"*{string}*" if token["sought"] else string, wild)

    def _read_settings(self, root: Element) -> None:
        for element in root.iter(*(f"{{*}}{name}" for name in _MENTIONS)):
            self._add(element.get(_MENTIONS[local_name(element)], ""), local_name(element) == "customFilter")
        for rule in root.iter("{*}cfRule"):
            self._add(f"*{rule.get('text', '')}*", wild=True)
        for choices in root.iter("{*}formula1"):
            for choice in "".join(map(str, choices.itertext())).strip('"').split(","):
                self._add(choice, wild=False)

    def _add(self, string: str, wild: bool) -> None:
        bare = _OPERATOR.sub("", _folded(string))
        self._exact |= {_folded(string), bare}
        if wild and ("*" in bare or "?" in bare) and any(map(str.isalpha, bare)):
            self._patterns.add(bare)


def with_columns_renamed(formula: str, home: str, names: Mapping[tuple[str, str], str]) -> str:
    """`names` has the new name for a table's and a column's old one, case folded.

    A renamed reference to the table that the formula is in, `home`, names it: LibreOffice needs that.
    """

    def in_reference(token: re.Match[str]) -> str:
        if not token["columns"] or formula[token.start() - 1 : token.start()] == "!":  # of another workbook
            return token[0]
        table = token["table"] or home
        columns = _COLUMN.sub(lambda column: renamed(table.casefold(), column), token["columns"])
        return token[0] if columns == token["columns"] else table + columns

    def renamed(table: str, column: re.Match[str]) -> str:
        old = re.sub("'(.)", r"\1", unescaped(column["name"] or "")).casefold()
        if (column["name"] or "#").startswith("#") or (table, old) not in names:
            return column[0]
        new = "[" + re.sub(r"[\[\]#'@]", r"'\g<0>", names[table, old]) + "]"
        return f"[@{new}]" if column["here"] else new

    return _TOKEN.sub(in_reference, formula) if "[" in formula else formula


def _folded(text: str) -> str:
    return unescaped(text).casefold().strip()
