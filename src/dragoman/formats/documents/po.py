"""Gettext catalogues and templates as documents to translate."""

from collections.abc import Mapping
from pathlib import Path

from dragoman.formats.documents.base import Document, Job, Passage, Rendering, Translated
from dragoman.formats.documents.po_messages import Message
from dragoman.formats.documents.undeclared import adopt
from dragoman.formats.marks import machine_mark
from dragoman.formats.naming import target_by_place
from dragoman.formats.po.entries import OUR_COMMENT, Entry, read_entries, without_obsolete
from dragoman.formats.po.header import (
    USUAL_FIELDS,
    UTF_8,
    Header,
    Plurals,
    decoded,
    locale_name,
    with_line_feeds,
)
from dragoman.text.markup import has_words

_NO_HEADER = Entry(1, "", [], 'msgid ""\n', "", None, "", None, [""])
_PEOPLE = {"Last-Translator": "Automatically generated", "Language-Team": "none"}  # as msginit has them
_UNFIT = "left untranslated, since its placeholders would have changed"
_CHANGED = "its placeholders differ from those of the source"


class Po(Document):
    def __init__(self, data: bytes, path: Path) -> None:
        super().__init__(data, path)
        text, self._charset = decoded(data, path)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        text = with_line_feeds(text)
        self._entries = list(read_entries(text, path))
        self._ending = text[sum(len(entry.written) for entry in self._entries) :]
        self._head = next((entry for entry in self._entries if entry.is_header), _NO_HEADER)
        self._header = Header(self._head.forms[0])
        self.source, self.target = self._header.source, self._header.target
        if not self.target and any(any(entry.forms) for entry in self._entries if not entry.is_header):
            self.target = target_by_place(path, self.source)

    def passages(self) -> list[Passage]:
        return [_passage(entry, message) for entry in self._entries for message in _messages(entry)]

    def translated(self, job: Job) -> Translated:
        notes = [] if self.target or job.retarget else adopt(self._translations(), job.target, self.path)
        plurals = self._plurals(job)
        entries = [_Work(entry, plurals, job.retarget) for entry in self._entries if not entry.is_header]
        wanted = [
            (work.entry, message) for work in entries for message in dict.fromkeys(work.wanted.values())
        ]
        renderings = job.translate([_passage(entry, message) for entry, message in wanted])
        by_message = {message: rendering for (_, message), rendering in zip(wanted, renderings, strict=True)}
        body = "".join(work.written(by_message) for work in entries) + self._ending
        self._update_header(job, plurals)
        return Translated(self._encoded(body, job), sum(work.is_kept for work in entries), notes)

    def _translations(self) -> list[str]:
        entries = (entry for entry in self._entries if not entry.is_header)
        return [form for entry in entries for form in entry.forms if form not in ("", entry.singular)]

    def _plurals(self, job: Job) -> Plurals:
        """A template's rule is that of English, and means nothing."""
        done = [entry for entry in self._entries if not entry.is_header and any(entry.forms)]
        usual = Plurals.of(job.target)
        if job.retarget or not (done or self.target):
            return usual
        sizes = {len(entry.forms) for entry in done if entry.plural is not None}
        # Without a rule, gettext takes that of English.
        return self._header.plurals or (Plurals.of("en") if sizes == {2} != {usual.size} else usual)

    def _update_header(self, job: Job, plurals: Plurals) -> None:
        header = self._header
        if job.retarget:
            header.remove("X-Language", "X-Poedit-Language", "X-Poedit-Country")
            header.update(_PEOPLE)
        header.update(
            {name: value for name, value in (USUAL_FIELDS | _PEOPLE).items() if not header.has(name)}
        )
        if job.retarget or not self.target or not header.get("Language"):
            header.update(
                {"Language": locale_name(job.target if job.retarget else self.target or job.target)}
            )
        if header.has("Plural-Forms") or any(entry.plural is not None for entry in self._entries):
            header.update({"Plural-Forms": plurals.rule})
        if not self.source and job.source.partition("-")[0] != "en":
            header.update({"X-Source-Language": locale_name(job.source)})

    def _encoded(self, body: str, job: Job) -> bytes:
        """In its own charset, if that has all the letters."""
        if job.retarget:
            body = without_obsolete(body)
        if self._charset:
            try:
                return self._whole(body).encode(self._charset)
            except UnicodeEncodeError:
                pass
        if "charset=utf-8" not in self._header.get("Content-Type").lower():
            self._header.update({"Content-Type": UTF_8})
        return self._whole(body).encode(errors="replace")

    def _whole(self, body: str) -> str:
        head, fields = self._head, str(self._header)
        flags = [flag for flag in head.flags if flag != "fuzzy"]
        header = head.written if fields == head.forms[0] else head.rewritten(head.comments, flags, [fields])
        gap = "" if body.startswith(("\n", " ", "\t")) else "\n\n" if body else "\n"
        return (header + gap + body).replace("\n", self._newline)


class _Work:
    """An entry, and which of its forms are to be made from which of its sources."""

    def __init__(self, entry: Entry, plurals: Plurals, retarget: bool) -> None:
        self.entry, self._retarget = entry, retarget
        sources = _sources_of_forms(entry, plurals)
        self._replaced = not retarget and _is_bad_guess(entry, sources)
        self._is_ours = "fuzzy" in entry.flags and _mark(entry, entry.forms) in entry.marks
        old = [] if retarget or self._replaced or self._is_ours or not any(entry.forms) else entry.forms
        self._forms = old + [""] * (len(sources) - len(old))
        self._missing = {at: source for at, source in enumerate(sources) if not self._forms[at]}
        self.wanted = {at: source for at, source in self._missing.items() if has_words(source.content)}
        self.is_kept = bool(old) and not self.wanted

    def written(self, renderings: Mapping[Message, Rendering]) -> str:
        entry, forms = self.entry, self._forms.copy()
        if not self.wanted and not self._retarget and len(forms) == len(entry.forms):
            return entry.written
        for at, source in self._missing.items():
            forms[at] = source.written(renderings[source].content) if at in self.wanted else source.text
        notes = [flag for source in self.wanted.values() for flag in renderings[source].flags]
        notes += [f"was: {form!r}" for form in entry.forms if form and self._replaced and not self._is_ours]
        flags = [flag for flag in entry.flags if flag != "fuzzy"]
        own = [renderings[source] for source in self.wanted.values()]
        fits = all(forms[at] and source.admits(forms[at]) for at, source in self.wanted.items())
        if not self.wanted:
            forms = self._forms
        elif fits and all(rendering.confirmed for rendering in own):
            notes, flags = [], entry.flags if any(self._forms) else flags
        elif any(rendering.edited for rendering in own):
            notes, flags = [*[_CHANGED] * (not fits), *notes], ["fuzzy", *flags]
        elif fits:
            # A person's forms beside ours are not marked as ours, so that they are never made again.
            notes, flags = [*[_mark(entry, forms)] * (not any(self._forms)), *notes], ["fuzzy", *flags]
        else:
            notes, forms = [_UNFIT, *notes], self._forms
            flags = entry.flags if any(forms) else flags
        ours = [OUR_COMMENT + " ".join(note.split()) for note in dict.fromkeys(notes)]
        return entry.rewritten([*filter(self._still_holds, entry.comments), *ours], flags, forms)

    def _still_holds(self, comment: str) -> bool:
        """Translators' comments are about the old translation, and #| about the source that it had."""
        if comment.startswith(OUR_COMMENT):
            return comment.startswith(f"{OUR_COMMENT}was: ") and not self._retarget
        return comment.startswith(("#.", "#:")) or not (self._retarget or comment.startswith("#|"))


def _messages(entry: Entry) -> list[Message]:
    texts = (text for text in (entry.singular, entry.plural) if text)
    return [message for text in texts if has_words((message := Message(text, entry.flags)).content)]


def _passage(entry: Entry, message: Message) -> Passage:
    return Passage(message.content, f"line {entry.line}", entry.context or "")


def _mark(entry: Entry, forms: list[str]) -> str:
    return machine_mark(entry.singular, "".join(forms))


def _sources_of_forms(entry: Entry, plurals: Plurals) -> list[Message]:
    """The form for 1 comes from the singular, unless that lacks the number and the form serves 21 too."""
    singular = Message(entry.singular, entry.flags)
    if entry.plural is None:
        return [singular]
    plural, one = Message(entry.plural, entry.flags), plurals.form_of(1)
    only_one = sum(plurals.form_of(number) == one for number in range(200)) == 1
    # Python's % fails on an argument that has no placeholder.
    optional = only_one and ("python-format" not in entry.flags or "%(" in plural.text)
    fits = singular.arguments() == plural.arguments() or (optional and not singular.arguments())
    return [singular if at == one and fits and plurals.size > 1 else plural for at in range(plurals.size)]


def _is_bad_guess(entry: Entry, sources: list[Message]) -> bool:
    """msgmerge fills a new entry from a similar one, whose placeholders may be others."""
    pairs = zip(sources, entry.forms, strict=False)
    return "fuzzy" in entry.flags and any(form and not source.admits(form) for source, form in pairs)
