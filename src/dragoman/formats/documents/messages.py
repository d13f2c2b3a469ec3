"""JSON message files: plain ones, and those of i18next, FormatJS, Flutter and browser extensions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Job, Passage, Translated
from dragoman.formats.documents.icu import Message, is_icu
from dragoman.formats.documents.icu_sentences import Sentences
from dragoman.formats.documents.json_strings import Member, json_string, read_json
from dragoman.formats.documents.message_tags import parse_message, with_tags
from dragoman.formats.documents.message_values import is_message, is_metadata, message_key
from dragoman.formats.documents.opening import suffix_of
from dragoman.formats.documents.plural_forms import CATEGORIES, plural_models
from dragoman.formats.documents.splicing import Edit, as_utf_8, spliced
from dragoman.formats.files import decode
from dragoman.text.inline import write_inline
from dragoman.text.languages import as_tag
from dragoman.text.markup import Content, Tag, has_words

_LOCALE = ("@@locale",)
_MARK = "@@x-machine-translated-from"
# References to other messages, Laravel's :name, and the bar between the plural forms of Vue I18n.
_SYNTAX = re.compile(
    r"\$t\([^()]{1,200}\)|(?<!\w)@(?:\.\w+)?:(?:\([\w.-]+\)|[\w.-]*\w)"
    r"|(?<![^\s(]):[a-z][a-z_]+\b(?!:)|(?P<bar> \| )"
)
_PLURAL_KEY = re.compile(rf"(|.*_)({'|'.join(CATEGORIES)})")


def _kept(syntax: re.Match[str]) -> Tag:
    return Tag(syntax[0], ["\n" if syntax["bar"] else syntax[0]], kept=True, counts=syntax[0] == ":count")


class _Plain:
    """A message with no branches."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.contents = [with_tags(parse_message(text), _SYNTAX, _kept)]

    def write(self, contents: Sequence[Content], source: str, target: str) -> str:
        text = write_inline(contents[0])
        # ICU would take the apostrophe of l'{name} for a quote, and other readers would show a doubled one.
        return text if "'{" in self._text else re.sub(r"(?<=\w)'(?=\{\w)", "’", text)


class Messages(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        self._text, self._encoding = decode(data, path)
        tree, self._members = read_json(self._text, path)
        self._locale = next((member for member in self._members if member.keys == _LOCALE), None)
        self._is_arb = bool(self._locale) or suffix_of(path) == ".arb"
        self._ascii_only = self._text.isascii() and bool(re.search(r"\\u(?!00[0-7])", self._text))
        self.source = as_tag(self._locale.text) if self._locale else None
        self.machine_made = any(member.keys == (_MARK,) for member in self._members)
        only_key = message_key(tree)
        self._messages = {
            member: self._parsed(member)
            for member in self._members
            if not is_metadata(member, only_key) and (is_icu(member.text) or is_message(member))
        }

    def passages(self) -> list[Passage]:
        return [
            Passage(content, f"line {member.line}", ".".join(map(str, member.keys)))
            for member, message in self._messages.items()
            for content in message.contents
            if has_words(content)
        ]

    def translated(self, job: Job) -> Translated:
        renderings, texts = iter(job.translate(self.passages())), {}
        for member, message in self._messages.items():
            contents = [next(renderings).content if has_words(old) else old for old in message.contents]
            texts[member] = message.write(contents, job.source, job.target)
        if self._locale:
            texts[self._locale] = job.target.replace("-", "_")
        edits = [
            Edit(member.start, member.end, self._written(member, text)) for member, text in texts.items()
        ]
        edits += [*self._missing_plurals(texts, job), *(() if job.confirmed else self._mark(job.source))]
        return Translated(as_utf_8(spliced(self._text, edits), self._encoding))

    def _parsed(self, member: Member) -> Sentences | _Plain:
        if not is_icu(member.text):
            return _Plain(member.text)
        try:
            # Flutter's quoting is off by default.
            return Sentences(Message(member.text, always_quoting=not self._is_arb))
        except DragomanError as error:
            raise DragomanError(str(error), self.path, member.line) from None

    def _written(self, member: Member, text: str) -> str:
        raw = self._text[member.start : member.end]
        return raw if text == member.text else json_string(text, raw, self._ascii_only)

    def _missing_plurals(self, texts: dict[Member, str], job: Job) -> Iterator[Edit]:
        """Without a key such as file_few, i18next would fall back on another language."""
        families: dict[tuple[str | int, ...], dict[str, Member]] = defaultdict(dict)
        for member in self._members:
            if member.keys and (key := _PLURAL_KEY.fullmatch(str(member.keys[-1]))):
                families[*member.keys[:-1], key[1]][key[2]] = member
        for (*_, stem), forms in families.items():
            if (other := forms.get("other")) and (len(forms) > 1 or (stem and "{{count" in other.text)):
                models = plural_models(forms, job.source, job.target, str(stem).endswith("_ordinal_"))
                for category, model in models.items():
                    if category not in forms:
                        value = self._written(forms[model], texts.get(forms[model], forms[model].text))
                        yield self._before(other, f"{stem}{category}", value)

    def _mark(self, source: str) -> Iterator[Edit]:
        """Only ARB has a place for it."""
        first = next((member for member in self._members if len(member.keys) == 1), None)
        if self._is_arb and first and isinstance(first.keys[0], str) and not self.machine_made:
            yield self._before(first, _MARK, f'"{source}"')

    def _before(self, member: Member, key: str, value: str) -> Edit:
        """A new member, laid out like this one."""
        start = member.key_start
        while self._text[start - 1].isspace():
            start -= 1
        colon = ": " if self._text[member.start - 1] == " " else ":"
        entry = json_string(key, "", self._ascii_only) + colon + value
        return Edit(start, start, f"{self._text[start : member.key_start]}{entry},")
