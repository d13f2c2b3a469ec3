"""What a PO file's header says: its encoding, languages and plural forms."""

import codecs
import gettext
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from dragoman.formats.files import decode
from dragoman.formats.naming import named_language
from dragoman.text.languages import family

_CHARSET = re.compile(rb"Content-Type:[^\n]*?charset=([\w.:-]+)", re.IGNORECASE)
_PLURAL_FORMS = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?\s*")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}
UTF_8 = "text/plain; charset=UTF-8"
# msgfmt --check asks for each of these.
USUAL_FIELDS = {
    "Project-Id-Version": "",
    "PO-Revision-Date": "",
    "Last-Translator": "",
    "Language-Team": "",
    "Language": "",
    "MIME-Version": "1.0",
    "Content-Type": UTF_8,
    "Content-Transfer-Encoding": "8bit",
}


def decoded(data: bytes, path: Path) -> tuple[str, str | None]:
    """The text, and the legacy charset that it is in, if it declares that truly."""
    with suppress(UnicodeDecodeError, LookupError):
        if declared := _CHARSET.search(data):
            charset = codecs.lookup(declared[1].decode()).name
            if not charset.startswith("utf") and (data.isascii() or not _is_utf_8(data)):
                return data.decode(charset), charset
    return data.decode("utf-8-sig") if _is_utf_8(data) else decode(data, path)[0], None


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def _is_utf_8(data: bytes) -> bool:
    try:
        return "\0" not in data.decode()
    except UnicodeDecodeError:
        return False


class Plurals(NamedTuple):
    rule: str
    size: int
    form_of: Callable[[int], int]

    @classmethod
    def parse(cls, rule: str) -> "Plurals | None":
        with suppress(ValueError, ZeroDivisionError):
            if parts := _PLURAL_FORMS.fullmatch(rule):
                form_of = gettext.c2py(parts[2].strip())
                if all(0 <= form_of(number) < int(parts[1]) for number in range(200)):
                    return cls(rule, int(parts[1]), form_of)
        return None

    @classmethod
    def of(cls, language: str) -> "Plurals":
        """A language that babel does not know has the two forms of English."""
        from babel import UnknownLocaleError
        from babel.messages.plurals import get_plural

        for tag in (language, family(language).partition("-")[0]):
            with suppress(UnknownLocaleError, ValueError):
                if plurals := cls.parse(get_plural(tag.replace("-", "_")).plural_forms):
                    return plurals
        return cls("nplurals=2; plural=(n != 1);", 2, lambda number: int(number != 1))


class Header:
    def __init__(self, text: str = "") -> None:
        self._lines = [line for line in text.split("\n") if line]

    def __str__(self) -> str:
        return "".join(line + "\n" for line in self._lines)

    def get(self, name: str) -> str:
        return "" if (at := self._find(name)) is None else self._lines[at].partition(":")[2].strip()

    def has(self, name: str) -> bool:
        return self._find(name) is not None

    def update(self, fields: Mapping[str, str]) -> None:
        for name, value in fields.items():
            if (at := self._find(name)) is None:
                self._lines.append(f"{name}: {value}")
            elif self.get(name) != value:
                self._lines[at] = f"{name}: {value}"

    def remove(self, *names: str) -> None:
        self._lines = [line for line in self._lines if line.partition(":")[0] not in names]

    @property
    def source(self) -> str | None:
        return locale_tag(self.get("X-Source-Language"))

    @property
    def target(self) -> str | None:
        """Files from before the Language field name it by their team."""
        team = self.get("Language-Team").partition("<")[0].strip()
        stated = (
            self.get("Language"),
            self.get("X-Language"),
            self.get("X-Poedit-Language"),
            team * (len(team) > 3),
        )
        return next(filter(None, map(locale_tag, stated)), None)

    @property
    def plurals(self) -> Plurals | None:
        return Plurals.parse(self.get("Plural-Forms"))

    def _find(self, name: str) -> int | None:
        return next(
            (at for at, line in enumerate(self._lines) if line.lower().startswith(f"{name.lower()}:")), None
        )


def locale_tag(locale: str) -> str | None:
    """Reads de_DE.UTF-8, sr@latin and German."""
    name, _, variant = locale.partition("@")
    language, *region = re.split("[_-]", name.partition(".")[0], maxsplit=1)
    return named_language("-".join([language + _SCRIPTS.get(variant.lower(), ""), *region])) if name else None


def locale_name(tag: str) -> str:
    return tag if "-x-" in tag else tag.replace("-", "_")
