"""An example's translation, with a draft's words wherever its source differs from the request."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from dragoman.engines.base import Request, Translation
from dragoman.engines.example.parts import Sources, Swap, Word, Words, agreeing, swaps
from dragoman.engines.recall.examples import Example
from dragoman.memory.differences import stretches, wording
from dragoman.text.casing import capitalise
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Link, Segment, Span
from dragoman.text.spacing import symbol_of
from dragoman.text.terms import missing


def recombine(
    request: Request, example: Example, draft: Translation, target: Orthography
) -> tuple[str, list[Link]]:
    """A term that the example words otherwise counts as a difference."""
    asked, segment = request.segment, target.tokeniser.segment(draft.text)
    partners, differences = _compared(asked, example.source)
    broken = _tokens_at(asked, [term.span for term in missing(request.terms, example.target.text)])
    frame = _words(example.target, ((partners[i], j) for i, j, _ in example.links.tolist()), target)
    drafted = _words(segment, _token_links(asked, segment, draft.links), target)
    words = _edited(frame, drafted, swaps(frame, drafted, [*differences, *map(frozenset, broken)]))
    words = _recased(_without_stutter(words, [*pairwise(frame), *pairwise(drafted)]), frame, drafted, target)
    return _written(asked, words, _gaps(words, (frame, drafted), target))


def _compared(asked: Segment, stored: Segment) -> tuple[list[int], list[Sources]]:
    """The number of each stored token, and the differences."""
    partners, differences = list[int](), []
    for same, ours, theirs in stretches(wording(asked.tokens), wording(stored.tokens)):
        own = list(ours) if same else [~token for token in theirs]
        partners += own
        differences += [] if same else [frozenset([*ours, *own])]
    return partners, differences


def _edited(frame: Words, draft: Words, changes: Sequence[Swap]) -> list[Word]:
    kept, used = list(frame), {at for _, new in changes for at in new}
    for ours, theirs in (pair for swap in changes for pair in agreeing(frame, draft, swap)):
        kept[ours] = frame[ours] if theirs in used else draft[theirs]
    words, done = list[Word](), 0
    for old, new in changes:
        words += [*kept[done : old.start], *draft[new.start : new.stop]]
        done = max(done, old.stop)
    return words + kept[done:]


def _without_stutter(words: list[Word], neighbours: Sequence[tuple[Word, Word]]) -> list[Word]:
    """Both sides of a seam may bring the same preposition or mark."""
    doubled = {left.text for left, right in neighbours if left.text == right.text}
    return words[:1] + [
        right for left, right in pairwise(words) if left.text != right.text or right.text in doubled
    ]


def _recased(words: list[Word], frame: Words, draft: Words, target: Orthography) -> list[Word]:
    """A first word that is no longer the first takes its usual form, and the new one the draft's capital."""
    if not words or target.tokeniser.pretokenised:
        return words
    first, *rest = words
    if draft[0].text[0].isupper():
        first = first._replace(text=capitalise(first.text, target.tokeniser.language))
    return [first, *(_inside(own, target) if own is frame[0] or own is draft[0] else own for own in rest)]


def _inside(word: Word, target: Orthography) -> Word:
    (usual,) = target.vocabulary.words(target.casing.usual[target.casing.lower.ids([word.text.lower()])])
    return word._replace(text=usual) if word.text.istitle() and usual == word.text.lower() else word


def _tokens_at(segment: Segment, spans: Iterable[Span]) -> list[range]:
    tokens = segment.tokens
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    return [range(bisect_right(ends, span.start), bisect_left(starts, span.end)) for span in spans]


def _token_links(source: Segment, target: Segment, links: Sequence[Link]) -> Iterator[tuple[int, int]]:
    sides = (
        _tokens_at(source, (own.source for own in links)),
        _tokens_at(target, (own.target for own in links)),
    )
    return ((i, j) for ours, theirs in zip(*sides, strict=True) for i in ours for j in theirs)


def _words(segment: Segment, links: Iterable[tuple[int, int]], target: Orthography) -> list[Word]:
    sources: list[Sources] = [frozenset()] * len(segment.pieces)
    for source, token in links:
        sources[token] |= {source}
    tokens, texts = target.tokens([segment]), [token.text for token in segment.tokens]
    symbols = map(symbol_of, [tokens.keys[key] for key in tokens.key_ids], tokens.kinds.tolist())
    return list(map(Word, texts, map(str.removesuffix, segment.pieces, texts), symbols, sources))


def _gaps(words: Words, versions: Iterable[Words], target: Orthography) -> Iterator[str]:
    """Before each word: as a version has it between the same two, or else as the corpus would."""
    seen = [(left.text, right.text, right.gap) for own in versions for left, right in pairwise(own)]
    known, usual = set(seen), {(left, right): gap for left, right, gap in seen}
    yield ""
    for left, right in pairwise(words):
        if (left.text, right.text, right.gap) in known:
            yield right.gap
        else:
            yield usual.get((left.text, right.text), target.spacing.between(left.symbol, right.symbol))


def _written(asked: Segment, words: Words, gaps: Iterable[str]) -> tuple[str, list[Link]]:
    """Between the request's own white space."""
    spans, links = [Span(token.start, token.end) for token in asked.tokens], []
    text = asked.text[: spans[0].start]
    for word, gap in zip(words, gaps, strict=False):
        text += gap + word.text
        written = Span(len(text) - len(word.text), len(text))
        links += [Link(spans[source], written) for source in sorted(word.sources) if source >= 0]
    return text + asked.text[spans[-1].end :], links
