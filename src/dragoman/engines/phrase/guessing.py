"""Options for unknown words, which are read as known ones with another ending, or as compounds of those."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from dragoman.engines.phrase.table import PhraseTable
from dragoman.kernels.ragged import Array, Ragged, group, heaviest
from dragoman.search.options import LINKED_WORDS, Options
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens
from dragoman.text.vocabulary import UNKNOWN, Vocabulary

_SHORTEST_PART, _SHORTEST_STEM, _LONGEST_WORD = 3, 4, 40  # letters
_LONGEST_ENDING = 3
_MOST_PARTS = 3
# A reading costs so much for each part, less the log of its count, and for each letter cut off or left over.
_PART_COST, _MOST_FAMILIAR, _LETTER_COST = 8.0, 5.0, 2.0
_AFFORDABLE = 1.5  # for each letter of the word
# Languages that make compounds freely. Elsewhere, a carpet is no car pet.
_COMPOUNDING = {"af", "da", "de", "et", "fi", "fo", "fy", "hu", "is", "lb", "nb", "nl", "nn", "no", "sv"}
_CHOICES = (8, 4, 2)  # translations of each part, by the number of parts


class Guesser(NamedTuple):
    stems: Vocabulary  # in lower case: whole words, and those without their last letters
    words: Array  # by stem: the likeliest word that has it
    costs: Array  # by stem
    most_parts: int
    guesses_capitalised: bool  # whether rare words with a capital are mostly translated, as German nouns are

    @classmethod
    def learn(cls, source: Orthography, target: Orthography, words: PhraseTable) -> Self:
        """From a table of single words."""
        counts, spellings = np.zeros(source.vocabulary.size), source.vocabulary.words()
        counts[words.rows["source_start"]] = words.rows["counts"][:, 1]
        found = [
            (spelling[: len(spelling) - cut].lower(), word, cut)
            for word in np.flatnonzero((counts > 0) & (source.kinds == Kind.WORD)).tolist()
            for spelling in [spellings[word]]
            for cut in range(_LONGEST_ENDING + 1)
            if len(spelling) - cut >= (_SHORTEST_STEM if cut else _SHORTEST_PART)
        ]
        stems = Vocabulary.of(stem for stem, _, _ in found)
        owners, cuts = np.array([(UNKNOWN, 0), *(numbers for _, *numbers in found)], np.int32).T
        costs = _PART_COST + _LETTER_COST * cuts - np.log1p(counts[owners]).clip(max=_MOST_FAMILIAR)
        best = heaviest(stems.ids(["", *(stem for stem, _, _ in found)]), -costs, stems.size)
        parts = _MOST_PARTS if source.tokeniser.language.partition("-")[0] in _COMPOUNDING else 1
        return cls(
            stems, owners[best], costs[best], parts, _translates_capitalised(source, target, words.rows)
        )

    def options(self, tokens: Tokens, unknown: Array, table: PhraseTable) -> Options:
        """For those of the words at these positions that can be read."""
        positions = self._guessable(tokens, unknown)
        spellings = [tokens.keys[key].lower() for key in tokens.key_ids[positions].tolist()]
        readings = [self._read(spelling) for spelling in spellings]
        parts = [word for words in readings for word in words]
        found = table.look_up(Ragged.of_singles(np.array(parts, np.int32)))
        rivals = iter(group(found.starts, len(parts)).lists())
        combinations = [
            (position, chosen)
            for position, words in zip(positions.tolist(), readings, strict=True)
            if words
            for chosen in product(*[next(rivals)[: _CHOICES[len(words) - 1]] for _ in words])
        ]
        return _joined(found, combinations)

    def _guessable(self, tokens: Tokens, unknown: Array) -> Array:
        """Names are copied: words with a capital where those are mostly names, and two such in a row."""
        shapes = np.array([key.islower() + 2 * key.istitle() for key in tokens.keys])[tokens.key_ids]
        opening = np.zeros(len(shapes) + 1, np.bool_)
        opening[tokens.offsets] = True
        titled = np.append((shapes == 2) & ~opening[:-1], False)
        beside = (titled[unknown - 1] & ~opening[unknown]) | titled[unknown + 1]
        common = (shapes[unknown] == 1) | ((shapes[unknown] == 2) & self.guesses_capitalised & ~beside)
        return unknown[common & (tokens.kinds[unknown] == Kind.WORD)]

    def _read(self, spelling: str) -> Sequence[int]:
        """The words of the cheapest way to cover it with stems and endings; none if that costs too much."""
        size = len(spelling)
        if size > _LONGEST_WORD or not spelling.isalpha():
            return ()
        spans = [(start, end) for start in range(size) for end in range(start + _SHORTEST_PART, size + 1)]
        stems = self.stems.ids(spelling[start:end] for start, end in spans)
        best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0, ())}
        for number in np.flatnonzero(stems).tolist():
            (start, end), stem = spans[number], stems[number]
            if start in best and len(best[start][1]) < self.most_parts:
                cost, words = best[start][0] + self.costs[stem], (*best[start][1], self.words[stem])
                for ending in range(min(_LONGEST_ENDING, size - end) + 1):
                    longer = cost + _LETTER_COST * ending, words
                    best[end + ending] = min(best.get(end + ending, longer), longer)
        cost, words = best.get(size, (0, ()))
        return words if cost <= _AFFORDABLE * size else ()


def _translates_capitalised(source: Orthography, target: Orthography, rows: Array) -> bool:
    rare = rows[rows["counts"][:, 1] <= 2]
    pairs = source.vocabulary.words(rare["source_start"]), target.vocabulary.words(rare["target_start"])
    lowered = [other.islower() for one, other in zip(*pairs, strict=True) if one.istitle()]
    return 2 * sum(lowered) > len(lowered)


def _joined(found: Options, combinations: list[tuple[int, tuple[int, ...]]]) -> Options:
    """One option for each run of the parts' options, with every word linked to the unknown one."""
    chosen = Ragged.from_rows([options for _, options in combinations], np.int64)
    words = found.words.take(chosen.values)
    words = Ragged(words.values, words.offsets[chosen.offsets])
    linked = words.lengths.clip(max=LINKED_WORDS).astype(np.uint64)
    links = np.uint64(0x0101010101010101) >> LINKED_WORDS * (LINKED_WORDS - linked)
    features = chosen.with_values(found.features[chosen.values]).sums()
    starts = np.array([position for position, _ in combinations], np.int64)
    reordering = found.reordering[chosen.values[chosen.offsets[1:] - 1]]
    return Options(starts, np.ones_like(starts), words, links, features, reordering)
