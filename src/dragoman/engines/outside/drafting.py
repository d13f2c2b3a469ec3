"""Gets a service's translations of whole segments: by sentence, and with nothing lost that was hidden."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import regex

from dragoman.combination.ballots import Hypothesis
from dragoman.engines.outside.masking import MANGLED, Masked
from dragoman.engines.outside.service import HOLE, Answer, Query, Service
from dragoman.text.casing import capitalise
from dragoman.text.characters import UNSPACED, is_blank
from dragoman.text.flaws import loops
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Span
from dragoman.text.sentences import sentences

_LONGEST_SENTENCE, _LONGEST_PARAGRAPH = 600, 3000  # characters
_MOST_GROWTH, _SLACK = 10, 100  # of a translation, in characters
_UP_TO = rf"\S.{{0,{_LONGEST_SENTENCE}}}"
_STRETCH = re.compile(
    rf"""{_UP_TO}$
    | (?=.{{200}}[^,;:，；]{{0,400}}[,;:，；]){_UP_TO}[,;:，；](?!\d)  # or else as far as a clause's end,
    | {_UP_TO}(?<!\s)(?=\s)  # a word's end,
    | {_UP_TO}(?![X0-9]*\])  # or anywhere but in a stand-in""",
    re.VERBOSE,
)
_HOLED_WORD = re.compile(rf"\w*{HOLE}[\w{HOLE}]*")
_BREAKS = re.compile("[\0-\x1f\x85\u2028\u2029]+")
_UNSPACED_END = regex.compile(rf"(?:{UNSPACED}|[。！？，；])$", regex.V1)


class Order(NamedTuple):
    masked: Masked
    context: Query  # its terms and examples


class Drafter:
    def __init__(self, service: Service, source: str, target: Orthography) -> None:
        self._service, self._source, self._target = service, source, target

    def draft(self, orders: Sequence[Order]) -> list[Answer]:
        """A segment has no translation unless each of its sentences has one."""
        spans = [self._parts(order.masked.text) for order in orders]
        parts = [
            (order, span.of(order.masked.text))
            for order, own in zip(orders, spans, strict=True)
            for span in own
        ]
        answers = iter(self._whole(parts))
        return [
            _joined(order.masked.text, own, [next(answers) for _ in own])
            for order, own in zip(orders, spans, strict=True)
        ]

    def _parts(self, text: str) -> list[Span]:
        parts: list[Span] = []
        for start, end in sentences(text, self._source):
            follows = parts and not text[parts[-1].end : start].strip(" ")
            if self._service.reads_context and follows and end - parts[-1].start <= _LONGEST_PARAGRAPH:
                parts[-1] = Span(parts[-1].start, end)
            else:
                parts += [Span(*found.span()) for found in _STRETCH.finditer(text, start, end)]
        return parts

    def _whole(self, parts: Sequence[tuple[Order, str]]) -> list[Answer]:
        """Where the service loses a stand-in, it gets the words between the stand-ins instead."""
        heard = self._ask(parts)
        answers = [
            _restored(order.masked, text, answer) for (order, text), answer in zip(parts, heard, strict=True)
        ]
        broken = {
            row: list(_between(parts[row][1])) for row, own in enumerate(answers) if heard[row] and not own
        }
        pieces = [(parts[row][0], span.of(parts[row][1])) for row, own in broken.items() for span in own]
        again = ([own for own in answer if not MANGLED.search(own.text)][:1] for answer in self._ask(pieces))
        for row, spans in broken.items():
            order, text = parts[row]
            answers[row] = _restored(order.masked, text, _joined(text, spans, [next(again) for _ in spans]))
        return answers

    def _ask(self, parts: Sequence[tuple[Order, str]]) -> list[Answer]:
        """Each different text once, and only if it has words."""
        queries = [order.context._replace(text=text) for order, text in parts]
        worded = [own for own in dict.fromkeys(queries) if any(map(str.isalpha, MANGLED.sub("", own.text)))]
        answers = (
            self._service.translate(worded, self._source, self._target.tokeniser.language) if worded else []
        )
        sound = {
            query: self._sound(query.text, answer) for query, answer in zip(worded, answers, strict=True)
        }
        return [sound.get(query, [Hypothesis(query.text)]) for query in queries]

    def _sound(self, source: str, answer: Answer) -> Answer:
        modest = (own for own in answer if len(own.text) <= _MOST_GROWTH * len(source) + _SLACK)
        tidied = (
            Hypothesis(self._mended(_BREAKS.sub(" ", text).strip(), source), score) for text, score in modest
        )
        whole = [own for own in tidied if not is_blank(own.text) and (HOLE in source or HOLE not in own.text)]
        return sorted(whole, key=lambda own: bool(loops(own.text)) and not loops(source))

    def _mended(self, text: str, source: str) -> str:
        """A word with letters that the model lacks, as T5 does Ä, is looked up in the source or in ours."""
        if HOLE not in text:
            return text
        copied = {self._holed(word): word for word in re.findall(r"\w+", source)}
        return _HOLED_WORD.sub(
            lambda word: copied.get(word[0]) or self._spellings.get(word[0], word[0]), text
        )

    @cached_property
    def _spellings(self) -> dict[str, str]:
        words, language = self._target.vocabulary.words(), self._target.tokeniser.language
        forms = (form for word in words if word.isalpha() for form in (word, capitalise(word, language)))
        return {holed: form for form in forms if HOLE in (holed := self._holed(form)) and holed != HOLE}

    def _holed(self, word: str) -> str:
        return re.sub(
            f"{HOLE}+", HOLE, "".join(own if self._service.can_spell(own) else HOLE for own in word)
        )


def _restored(masked: Masked, original: str, answer: Answer) -> Answer:
    return [Hypothesis(text, score) for own, score in answer if (text := masked.restored(own, original))]


def _between(text: str) -> Iterator[Span]:
    blanked = MANGLED.sub(lambda found: "\n" * len(found[0]), text)
    return (Span(*found.span()) for found in re.finditer(r"\w(?:.*\S)?", blanked))


def _joined(text: str, spans: Sequence[Span], answers: Sequence[Answer]) -> Answer:
    """The text with each span's best translation, then with each one's second, and so on."""
    if not all(answers):
        return []
    joined: dict[str, float] = {}
    for rank in range(max(map(len, answers), default=1)):
        chosen = [answer[min(rank, len(answer) - 1)] for answer in answers]
        whole = _spliced(text, spans, [own.text for own in chosen])
        joined.setdefault(whole, sum(own.score for own in chosen))
    return [Hypothesis(*entry) for entry in joined.items()]


def _spliced(text: str, spans: Sequence[Span], translations: Sequence[str]) -> str:
    """Spans that abut get a space between them, unless the target is written without."""
    parts, done = [""], 0
    for span, translation in zip(spans, translations, strict=True):
        abuts = done and span.start == done and not _UNSPACED_END.search(parts[-1])
        parts += [" " if abuts else text[done : span.start], translation]
        done = span.end
    return "".join(parts) + text[done:]
