"""A translation dictionary, counted from word links."""

import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from dragoman.align.words.lexicon import Lexicon
from dragoman.align.words.links import Links
from dragoman.errors import DragomanError
from dragoman.kernels.hashing import Numbering, distinct, hash_rows, look_up, pair_keys
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.kernels.workers import Workers
from dragoman.model.aligned import AlignedPair, aligned_pair
from dragoman.model.model import Model
from dragoman.model.sources import Inputs
from dragoman.model.term_mining import propose_terms
from dragoman.progress import Progress
from dragoman.text.segments import Kind

_EXAMPLE_TOKENS = 10  # long enough to show a sense, and short enough to take in
_LEAST_FOR_A_TERM = 3


class Example(NamedTuple):
    source: str
    target: str
    origin: str  # its file and line


class Entry(NamedTuple):
    source: str
    target: str
    count: int  # type: ignore[assignment]  # how often the two are linked
    probability: float  # of the target, given the source
    inverse_probability: float
    examples: list[Example]


class Dictionary(NamedTuple):
    source: str
    target: str
    entries: list[Entry]  # by source word, and then the likeliest first; or of terms, the best first


def lexicon(
    inputs: Model | Inputs,
    source: str | None = None,
    target: str | None = None,
    *,
    words: str | Sequence[str] = (),
    terms: bool = False,
    top: int = 5,
    min_count: int | None = None,
    examples: int | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Dictionary:
    """The translations of every word, or of `words` in any case, from a model or from what `train` takes.

    With `terms`, the terms of several words instead, or those that contain one of `words`.
    """
    asked, workers = [words] if isinstance(words, str) else words, Workers(threads, progress)
    examples = 2 * bool(asked) if examples is None else examples
    min_count = (_LEAST_FOR_A_TERM if terms else 1) if min_count is None else min_count
    if top < 1 or min_count < 1 or examples < 0:
        raise DragomanError("--top and --min-count must be 1 or more, and --examples 0 or more")
    pair = aligned_pair(inputs, source, target, workers)
    if terms:
        return Dictionary(*pair.languages, _term_entries(pair, asked, min_count, examples, workers.progress))
    return Dictionary(*pair.languages, _word_entries(pair, asked, top, min_count, examples, workers.progress))


def _term_entries(
    pair: AlignedPair, asked: Sequence[str], min_count: int, examples: int, progress: Progress
) -> list[Entry]:
    with progress.stage("Finding terms"):
        proposals = propose_terms(pair, min_count)
    if wanted := list(map(_folded, asked)):
        proposals = [found for found in proposals if any(word in _folded(found.source) for word in wanted)]
    if not proposals:
        progress.note(f"no such term is translated alike in {min_count} or more different segments")
    awkwardness = _awkwardness(pair.sentences())
    shown = [
        sorted(set(found.segments.tolist()), key=lambda at: (awkwardness[at], at))[:examples]
        if examples
        else []
        for found in proposals
    ]
    quoted = iter(_quoted(pair, np.fromiter(chain.from_iterable(shown), np.int64)))
    return [
        Entry(*found[:5], [next(quoted) for _ in own]) for found, own in zip(proposals, shown, strict=True)
    ]


def _word_entries(
    pair: AlignedPair, asked: Sequence[str], top: int, min_count: int, examples: int, progress: Progress
) -> list[Entry]:
    sentences, links = pair.sentences(), pair.links()
    orthographies = [pair.texts[tag].orthography for tag in pair.languages]
    spellings = [orthography.spellings.strings() for orthography in orthographies]
    counted = Lexicon.of(sentences[0].values, sentences[1].values, links)
    kept = counted.linked()
    for orthography, side in zip(orthographies, counted[:2], strict=True):
        kept = kept[orthography.kinds[side[kept]] < Kind.MARK]
    kept = kept[counted.counts[kept] >= min_count]
    folded = np.array([_folded(word) for word in spellings[0]], object)
    if asked:
        kept = _asked_for(asked, kept, folded[counted.sources[kept]], progress)
    kept = _likeliest(counted, kept, np.argsort(np.argsort(folded, kind="stable")), top)
    sources, targets, counts = (column[kept] for column in counted)
    entries = map(
        Entry,
        [spellings[0][word] for word in sources.tolist()],
        [spellings[1][word] for word in targets.tolist()],
        counts.tolist(),
        counted.probabilities()[kept].tolist(),
        counted.reversed().probabilities()[kept].tolist(),
        _examples(pair, sentences, links, pair_keys(sources, targets), examples),
    )
    return list(entries)


def _folded(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip()).casefold().replace("’", "'")


def _asked_for(asked: Sequence[str], entries: Array, their_words: Array, progress: Progress) -> Array:
    wanted, known = set(map(_folded, asked)), set(their_words)
    for word in asked:
        if _folded(word) not in known:
            progress.note(f"no translation of {word!r}; entries are single words, as the text inflects them")
    return entries[np.fromiter(map(wanted.__contains__, their_words), np.bool_, len(entries))]


def _likeliest(counted: Lexicon, entries: Array, ranks: Array, top: int) -> Array:
    """Each source word's `top` entries, in the order of the words' ranks."""
    inverse, own_ranks = counted.reversed().probabilities()[entries], ranks[counted.sources[entries]]
    order = np.lexsort((-inverse, -counted.counts[entries], own_ranks))
    return entries[order[places_in_rows(np.bincount(own_ranks)) < top]]


def _examples(
    pair: AlignedPair, sentences: list[Ragged], links: Links, keys: Array, most: int
) -> list[list[Example]]:
    """For each of these pairs of words, some different segments in which the two are linked."""
    examples: list[list[Example]] = [[] for _ in keys]
    if most:
        entries, segments = _example_segments(sentences, links, keys, most)
        for entry, example in zip(entries.tolist(), _quoted(pair, segments), strict=True):
            examples[entry].append(example)
    return examples


def _quoted(pair: AlignedPair, segments: Array) -> list[Example]:
    units = pair.alignment.units[segments]
    sources, targets = pair.originals(units)
    return list(map(Example, sources, targets, map(pair.memory.place, units.tolist())))


def _awkwardness(sentences: list[Ragged]) -> Array:
    """Of each segment, as an example."""
    return abs(sentences[0].lengths - _EXAMPLE_TOKENS) + abs(sentences[1].lengths - _EXAMPLE_TOKENS)


def _example_segments(sentences: list[Ragged], links: Links, keys: Array, most: int) -> tuple[Array, Array]:
    numbering, (source, target) = Numbering(len(keys)), sentences
    numbering.add(keys)
    linked = pair_keys(source.values[links.sources], target.values[links.targets])
    entries = look_up(numbering.slots, linked)
    segments, entries = source.row_numbers()[links.sources[entries >= 0]], entries[entries >= 0]
    _, fresh = distinct(pair_keys(entries, distinct(hash_rows(source))[0][segments]))
    order = fresh[np.lexsort((_awkwardness(sentences)[segments[fresh]], entries[fresh]))]
    chosen = order[places_in_rows(np.bincount(entries[order])) < most]
    return entries[chosen], segments[chosen]
