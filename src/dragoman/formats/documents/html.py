"""HTML and XHTML pages, and fragments of them."""

import codecs
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from dragoman.formats.documents.base import Document, Job, Passage, Translated
from dragoman.formats.documents.html_elements import language_of, settings
from dragoman.formats.documents.html_passages import Page, Slot
from dragoman.formats.documents.html_tokens import Kind, Token, tokenise
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.documents.splicing import as_utf_8
from dragoman.formats.files import decode
from dragoman.formats.xml import legal
from dragoman.text.languages import as_tag, is_right_to_left
from dragoman.text.markup import Content, text_of

_MARK = "machine-translated-from"
_CHARSET = re.compile(r"""(?i)((?:charset|encoding)\s*=\s*["']?)([\w.:-]+)""")
_DECLARATIONS_WITHIN = 1 << 14  # bytes
_AS_BROWSERS_READ = {"iso8859-1": "cp1252", "ascii": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030"}


class Html(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        text, self._encoding = _decoded(data, path)
        self._is_xml = suffix_of(path) == ".xhtml" or text.lstrip().startswith("<?xml")
        self._tokens = tokenise(text, self._is_xml)
        self.source = next(filter(None, map(_page_language, self._tokens)), None)
        self.machine_made = any(map(_is_mark, self._tokens))
        self._as_declared = self._page(self.source)

    def passages(self) -> list[Passage]:
        return list(map(self._passage, self._as_declared.slots()))

    def translated(self, job: Job) -> Translated:
        page = self._as_declared if job.source == self.source else self._page(job.source)
        slots = page.slots()
        renderings = zip(slots, job.translate(list(map(self._passage, slots))), strict=True)
        changed = [(slot, new.content) for slot, new in renderings if list(new.content) != slot.content]
        pieces = _written_tokens(page, changed, job)
        texts = {
            slot.tokens: page.written(content, pieces) for slot, content in changed if not slot.attribute
        }
        for tokens, text in texts.items():
            pieces[tokens.start : tokens.stop] = [text] + [""] * (len(tokens) - 1)
        return Translated(
            as_utf_8("".join(pieces) if job.embedded else self._marked(pieces, job), self._encoding)
        )

    def _page(self, source: str | None) -> Page:
        return Page(self._tokens, list(settings(self._tokens, source, self._is_xml, self.path)), self._is_xml)

    def _passage(self, slot: Slot) -> Passage:
        line = f"line {self._tokens[slot.tokens.start].line}"
        return Passage(slot.content, f"{line}, {slot.attribute}" if slot.attribute else line)

    def _marked(self, pieces: list[str], job: Job) -> str:
        """Joins them, and says that they are UTF-8 and, unless confirmed, a machine's work."""
        declaring = [at for at, token in enumerate(self._tokens) if _declared_encoding(token)]
        for at in declaring:
            pieces[at] = _CHARSET.sub(_true_charset, pieces[at], count=1)
        metas = [at for at in declaring if self._tokens[at].name == "meta"]
        end = " />" if self._is_xml or any(t.name == "html" and t.get("xmlns") for t in self._tokens) else ">"
        added = "" if metas or self._is_xml else f'<meta charset="utf-8"{end}'
        if not (job.confirmed or any(map(_is_own_mark, self._tokens))):
            added += f'<meta name="{_MARK}" content="{job.source}"{end}'
        starts = [at for name in ("head", "html") for at, t in enumerate(self._tokens) if t.name == name]
        doctypes = [at for at, token in enumerate(self._tokens) if token.raw[:9].lower() == "<!doctype"]
        if homes := metas or starts or doctypes:
            needs_head = added and self._is_xml and self._tokens[homes[0]].name == "html"
            pieces[homes[0]] += f"<head>{added}</head>" if needs_head else added
        elif self._tokens and not (self.machine_made or job.confirmed):  # a fragment has no place for a meta
            pieces.append(f"<!-- {_MARK}: {job.source} -->" + "\n" * pieces[-1].endswith("\n"))
        return "".join(pieces)


def _written_tokens(page: Page, changed: list[tuple[Slot, Content]], job: Job) -> list[str]:
    """Each as it was, but for the attributes that are translated or declare a language."""
    values: dict[int, dict[str, str]] = defaultdict(dict)
    for at, token in enumerate(page.tokens):
        if token.kind is Kind.START and (declared := _declarations(token, page.settings[at].kept, job)):
            values[at] = declared
    for slot, content in changed:
        if slot.attribute:
            values[slot.tokens.start][slot.attribute] = legal(text_of(content))
    return [
        token.with_values(values[at]) if at in values else token.raw for at, token in enumerate(page.tokens)
    ]


def _decoded(data: bytes, path: Path) -> tuple[str, str]:
    """Editors convert a page to Unicode and leave its declaration, so that counts only for other bytes."""
    text, start = data.decode(errors="replace"), data[:_DECLARATIONS_WITHIN].decode("latin-1")
    if "\ufffd" in text and not data.startswith(codecs.BOM_UTF8):
        for declared in filter(None, map(_declared_encoding, tokenise(start, is_xml=False))):
            with suppress(LookupError, UnicodeError):
                if not (name := codecs.lookup(declared).name).startswith("utf"):
                    return data.decode(_AS_BROWSERS_READ.get(name, name)), name
    return decode(data, path)


def _declared_encoding(token: Token) -> str:
    is_meta = token.name == "meta" and (token.get("charset") or token.get("http-equiv") == "content-type")
    found = (is_meta or token.raw.startswith("<?xml ")) and _CHARSET.search(token.raw)
    return found[2] if found else ""


def _true_charset(found: re.Match[str]) -> str:
    return found[0] if found[2].lower() == "utf-8" else found[1] + "utf-8"


def _states_language(token: Token) -> bool:
    return token.name == "meta" and "content-language" in (token.get("http-equiv"), token.get("name"))


def _page_language(token: Token) -> str | None:
    if _states_language(token):
        return as_tag(token.get("content"))
    return language_of(token) if token.name in ("html", "body") else None


def _is_own_mark(token: Token) -> bool:
    return token.name == "meta" and token.get("name") == _MARK


def _is_mark(token: Token) -> bool:
    """Other tools say so in the language tag."""
    is_comment = token.kind is Kind.COMMENT and token.raw.startswith(f"<!-- {_MARK}")
    return is_comment or _is_own_mark(token) or (token.name == "html" and "-x-mtfrom" in token.get("lang"))


def _declarations(token: Token, kept: bool, job: Job) -> dict[str, str]:
    """The attributes that translation would make untrue, with their new values."""
    if _states_language(token) or _is_own_mark(token):
        return {"content": job.source if _is_own_mark(token) else job.target}
    if kept:
        return {}
    values = {name: job.target for name in ("lang", "xml:lang") if token.get(name)}
    if token.name == "html" and not values:
        values["lang"] = job.target
    if token.name == "html" or token.get("dir"):
        old, new = _direction(job.source), _direction(job.target)
        if old != new and token.get("dir") in ("", old):
            values["dir"] = new
    return values


def _direction(language: str) -> str:
    return "rtl" if is_right_to_left(language) else "ltr"
