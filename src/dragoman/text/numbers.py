"""Numbers keep their value and take the target's separators. What might not be a quantity stays as it is."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self
from unicodedata import category

_SHAPE = re.compile(
    r"(?P<sign>[-−+]?)"
    r"(?P<whole>[1-9]\d{0,2}(?P<group>\D)(?:\d\d(?P=group))*\d{3}(?:(?P=group)\d{3})*|[1-9]\d*|0)"
    r"(?:(?P<point>[.,])(?P<fraction>\d+))?"
)
_IP_ADDRESS = re.compile(r"(?:(?:1?\d?\d|2[0-5]\d)\.){3}(?:1?\d?\d|2[0-5]\d)")
_LABEL = re.compile(
    r"§|v|n[or°º]|art|fig|rev|build|release|step|item|clause|anne(?:x|xe|xo)|anhang|abschnitt|punkt|point"
    r"|[vw]ers(?:ion|ión|ione|ão|ie|io|ja)|sec(?:tion|ción|ção)|sezione|arti(?:cle|kel|colo|go)|artículo"
    r"|chap(?:ter|itre)|kapitel|cap[ií]t[uo]lo|paragra(?:ph|phe|f|fo)|figure|table|rule"
)
_SYMBOLS = (
    "% ‰ ° mm cm m km mg g kg t ml cl l ms s min kb mb gb tb hz khz mhz ghz w kw kwh pt px eur usd gbp chf"
)
_MEASURES = {
    "length": "millimeter centimeter meter kilometer inch foot mile",
    "mass": "gram kilogram tonne ton pound ounce",
    "volume": "milliliter liter gallon cubic-meter",
    "area": "hectare square-meter",
    "duration": "second minute hour day week month year",
    "digital": "kilobyte megabyte gigabyte",
    "concentr": "percent",
    "temperature": "celsius",
}


class NumberStyle(NamedTuple):
    point: str = "."
    group: str = ","
    units: Sequence[str] = ()  # lower-case words that show the number before them to be a quantity

    @classmethod
    def standard(cls, language: str) -> Self:
        """The style that the Unicode CLDR gives the language."""
        from babel import Locale, UnknownLocaleError

        for tag in (language, language.partition("-")[0]):
            with suppress(UnknownLocaleError, ValueError):
                locale = Locale.parse(tag, sep="-")
                symbols = locale.number_symbols["latn"]
                spellings = [locale, Locale("en", "GB")] if locale.language == "en" else [locale]
                units = {word for spelling in spellings for word in _unit_words(spelling)}
                return cls(symbols["decimal"], symbols["group"], sorted(units))
        return cls("", "")

    def adapted(self, numbers: Iterable[str]) -> "NumberStyle":
        """This style, changed where a corpus's numbers clearly show another."""
        shapes = [shape for number in numbers if (shape := _SHAPE.fullmatch(number))]
        votes = Counter(s["point"] for s in shapes if s["point"] and (s["group"] or s["whole"] == "0"))
        rival = "." if self.point == "," or (not self.point and votes["."] > votes[","]) else ","
        point = rival if votes[rival] > 2 + 3 * votes[self.point] else self.point
        groups = Counter(shape["group"] for shape in shapes if shape["group"] not in (None, point))
        default = (
            self.group if point and self.group not in (point, "") else {".": ",", ",": "."}.get(point, "")
        )
        return NumberStyle(
            point, max([default, *groups], key=groups.__getitem__) if point else "", self.units
        )


def respell(tokens: Sequence[str], position: int, source: NumberStyle, target: NumberStyle) -> str:
    """The number `tokens[position]`, as the target writes it."""
    number = tokens[position]
    shape = _SHAPE.fullmatch(number)
    if not shape or not source.point or not target.point or _IP_ADDRESS.fullmatch(number):
        return number
    sign, whole, group, point, fraction = shape.groups()
    if group == source.point and not point and whole.count(group) == 1:  # 1.250 in English
        (whole, fraction), group, point = whole.split(group), None, group
    if group == source.point or point not in (None, source.point):
        return number
    if "." in number and not _is_measured(tokens, position, source):
        before = [token for token in tokens[max(position - 2, 0) : position] if token not in ".:"] or [""]
        # Three decimals, left alone, would be read as thousands.
        bare = not group and len(fraction) != 3
        may_be_version = bare and (
            (whole != "0" and len(whole) < 3) or (position > 1 and before[-1].istitle())
        )
        if may_be_version or _LABEL.fullmatch(before[-1].lower()):
            return number
    if group and group != target.group:
        digits = whole.replace(group, "")
        whole = f"{int(digits):,}".replace(",", target.group) if len(digits) < 100 else digits
    return sign + whole + (target.point + fraction if point else "")


def _is_measured(tokens: Sequence[str], position: int, style: NumberStyle) -> bool:
    """Whether a unit or currency stands beside the number, or beside the end of its range."""
    before, after = tokens[max(position - 1, 0) : position], tokens[position + 1 : position + 4]
    if len(after) == 3 and after[1][0].isdigit() and len(after[0]) <= 3:
        after = [after[0], after[2]]
    else:
        after = after[:1]
    if any(
        category(token[0]) == "Sc" or token in ("EUR", "USD", "GBP", "CHF") for token in [*before, *after]
    ):
        return True
    return any(token.lower() in style.units for token in after)


def _unit_words(locale: Any) -> set[str]:
    from babel.numbers import format_compact_decimal, get_currency_name
    from babel.units import format_unit

    phrases = []
    for amount in (1, 1.5, 2.5):
        for kind, names in _MEASURES.items():
            phrases += [format_unit(amount, f"{kind}-{name}", locale=locale) for name in names.split()]
        for power in (3, 6, 9, 12):
            size = amount * 10**power
            phrases.append(format_compact_decimal(size, format_type="long", locale=locale, fraction_digits=1))
        phrases += [get_currency_name(code, amount, locale) for code in ("EUR", "USD", "GBP", "CHF")]
    words = {word for phrase in phrases for word in re.findall(r"[^\W\d]{2,}", phrase.lower())}
    return {*_SYMBOLS.split(), *words} - {"us", "de", "des", "di", "du", "en", "per", "por"} | (
        {"per", "times"} if locale.language == "en" else set()
    )
