"""What units lose by being written in a format."""

from collections import Counter
from collections.abc import Collection, Iterator

from dragoman.formats.units import Made, Original, Unit

_MESSAGES = {
    "machine": "{} machine-translated or unchecked unit(s) were left out, since {} cannot mark them;"
    " TMX, XLIFF and PO can",
    "no source": "{} unit(s) with no text in the source language were left out of {}",
    "languages": "{} unit(s) lost their other languages or variants, since {} holds two",
    "aligned": "{} unit(s) are no longer marked as aligned, which {} cannot say",
    "keys": "the keys of {} unit(s) have no place in {}",
    "dates": "the dates of {} unit(s) have no place in {}",
    "spaces": "white space at the ends of {} text(s) will not be read back from {}; files of lines keep it",
}


class Losses:
    def __init__(self, title: str, holds: Collection[str], is_tmx: bool) -> None:
        self._title, self._holds, self._is_tmx = title, holds, is_tmx
        self._counts: Counter[str] = Counter()
        self._markup: dict[str, None] = {}  # the kinds of it that were lost
        self.written = 0

    def count(self, unit: Unit, tags: list[str] | None) -> None:
        """`tags` are those that a bilingual format takes of it."""
        counts, holds = self._counts, self._holds
        if unit.made is Made.BY_MACHINE and "marks" not in holds:
            counts["machine"] += 1
            return
        if tags == []:
            counts["no source"] += 1
            return
        self.written += 1
        if tags and len(tags) < sum(map(bool, unit.texts.values())):
            counts["languages"] += 1
        for name, given in (("keys", unit.context), ("dates", unit.date)):
            if given and name not in holds:
                counts[name] += 1
        if unit.made is Made.BY_ALIGNMENT and "marks" not in holds:
            counts["aligned"] += 1
        if "spaces" not in holds:
            counts["spaces"] += sum(text != text.strip() for text in unit.texts.values())
        if unit.original and (lost := self._lost_markup(unit.original)):
            counts["markup"] += 1
            self._markup |= dict.fromkeys(lost)

    def messages(self) -> Iterator[str]:
        for name, count in self._counts.items():
            if name == "markup":
                yield f"{count:,} unit(s) lost what {self._title} cannot take over: {'; '.join(self._markup)}"
            elif count:
                yield _MESSAGES[name].format(f"{count:,}", self._title)

    def _lost_markup(self, original: Original) -> list[str]:
        more = (
            "properties, attributes or second variants"
            if original.tu
            else "references, flags, plural forms, annotations or suggestions"
        )
        lost = {
            "inline codes": original.coded and "codes" not in self._holds,
            "notes": original.notes and "notes" not in self._holds,
            more: original.rich and not (self._is_tmx and original.tu),
        }
        return [name for name, gone in lost.items() if gone]
