"""From a path back to text. A word is written as most of its voters have it after the word before it."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dragoman.combination.ballots import Ballots
from dragoman.combination.evidence import Evidence
from dragoman.combination.marks import APOSTROPHE, Line
from dragoman.combination.network import NOTHING, Networks
from dragoman.combination.verdict import Piece, Slot
from dragoman.combination.words import Words
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, heaviest, places_in_rows, row
from dragoman.text.characters import SPACES
from dragoman.text.segments import Segment, Span
from dragoman.text.tokens import CONTEXT_KEYS

_HOUSE_NAME = 2  # times the say of another variant, for the references' spelling of a name


class _Uses(NamedTuple):
    """By position in the translations."""

    words: Array
    before: Array  # the word; `NOTHING` at a translation's start
    pieces: Array
    says: Array


class Restorer:
    def __init__(self, ballots: Ballots, words: Words, networks: Networks, evidence: Evidence) -> None:
        self._ballots, self._words, self._networks, self._evidence = ballots, words, networks, evidence

    def texts(self, paths: Ragged, sentences: Array) -> list[str]:
        leaders = heaviest(self._ballots.sentences, self._ballots.weights, len(self._ballots.offsets))[
            sentences
        ]
        endings = (text[len(text.rstrip(SPACES)) :] for text in map(self._ballots.texts.__getitem__, leaders))
        written = self._written(self._donors(paths, sentences), sentences)
        return ["".join(pieces) + ending for pieces, ending in zip(written, endings, strict=True)]

    def pieces(self, paths: Ragged, sentences: Array) -> list[list[Piece]]:
        donors, tokens = self._donors(paths, sentences), self._words.tokens
        owners, sizes = tokens.piece_ids.row_numbers(), np.array(list(map(len, tokens.pieces)))
        ends = np.append(0, np.cumsum(sizes[tokens.piece_ids.values]))
        ends = ends[1:] - ends[tokens.offsets[owners]]

        def piece(start: int, end: int, donor: int) -> Piece:
            size, last = len(tokens.texts[tokens.piece_ids.values[donor]]), int(ends[donor])
            return Piece(Span(start, end), self._ballots.texts[owners[donor]], Span(last - size, last))

        return [
            [
                piece(token.start, token.end, donor)
                for token, donor in zip(Segment("", pieces).tokens, own, strict=True)
            ]
            for pieces, own in zip(self._written(donors, sentences), donors.lists(), strict=True)
        ]

    def slots(self, path: list[int], sentence: int) -> list[Slot]:
        ballots, tokens, (cells, positions, *_) = self._ballots, self._words.tokens, self._networks
        rivals = slice(*ballots.offsets[sentence : sentence + 2])
        leads = [own.argmax() if own.any() else None for own in ballots.firsts[rivals].T]
        slots = []
        for slot, column in (divmod(cell, cells.shape[1]) for cell in path[:-1]):
            votes: Counter[int] = Counter()
            spelt = {NOTHING: ""}
            for word, position, weight in zip(
                cells[slot].tolist(), positions[slot], ballots.weights[rivals].tolist(), strict=False
            ):
                votes[word] += weight
                spelt.setdefault(word, tokens.texts[tokens.piece_ids.values[position]])
            words = ["" if lead is None else spelt[cells[slot, lead]] for lead in leads]
            slots.append(
                Slot(
                    words,
                    {spelt[word]: round(share, 4) for word, share in votes.most_common()},
                    spelt[cells[slot, column]],
                )
            )
        return slots

    @cached_property
    def _uses(self) -> _Uses:
        texts, tokens, preferred = self._words.texts, self._words.tokens, set(self._evidence.names.values())
        favour = np.array(
            [_HOUSE_NAME if text.lower() in preferred else 1 for text in tokens.texts], np.float32
        )
        before = np.where(places_in_rows(texts.lengths), np.roll(texts.values, 1), NOTHING)
        says = np.repeat(self._ballots.weights, texts.lengths) * favour[tokens.piece_ids.values]
        return _Uses(texts.values, before, tokens.piece_ids.values, says)

    def _donors(self, paths: Ragged, sentences: Array) -> Ragged:
        """For each word of the paths, a position in the translations."""
        worded = self._networks.worded(paths)
        spans = self._words.texts.offsets[self._ballots.offsets]
        donors = np.empty_like(worded.values)
        _choose_donors(self._networks, self._uses, worded, spans[sentences], donors)
        return worded.with_values(donors)

    def _written(self, donors: Ragged, sentences: Array) -> list[list[str]]:
        words, tokens = self._words, self._words.tokens
        ids = donors.with_values(words.texts.values[donors.values])
        written = donors.with_values(
            np.array(tokens.pieces, object)[tokens.piece_ids.values[donors.values]]
        ).lists()
        marked = np.array([key in CONTEXT_KEYS[:4] or APOSTROPHE in key for key in words.keys])
        for text in np.unique(ids.row_numbers()[marked[words.key_ids[ids.values]]]).tolist():
            self._set_marks(
                Line(words, ids.values[slice(*ids.offsets[text : text + 2])].tolist(), written[text]),
                sentences[text],
            )
        return written

    def _set_marks(self, line: Line, sentence: int) -> None:
        """As in the weightiest translation that has the same, and then in the references' style."""
        rivals = sorted(
            range(*self._ballots.offsets[sentence : sentence + 2]),
            key=lambda text: -self._ballots.weights[text],
        )
        if line.quotes or len(line.apostrophes()) > 1:
            models = (Line.of(self._words, text) for text in rivals)
            model = next(
                (own for own in models if list(own.quotes.values()) == list(line.quotes.values())), line
            )
            line.follow(model)
            if len(marks := model.apostrophes()) == 1:
                line.set_apostrophes(marks.pop())
        line.restyle(self._evidence.marks)


@inline
def _likeliest(uses: _Uses, positions: Array, word: int, before: int) -> int:
    """Of the uses in a slot that have the word after `before`, one whose spelling and space have most say."""
    best, most = NOTHING, -1.0
    for position in positions:
        if position != NOTHING and uses.words[position] == word and uses.before[position] == before:
            say = 0.0
            for other in positions:
                if (
                    other != NOTHING
                    and uses.pieces[other] == uses.pieces[position]
                    and uses.before[other] == before
                ):
                    say += uses.says[other]
            if say > most:
                best, most = position, say
    return best


@kernel
def _choose_donors(networks: Networks, uses: _Uses, paths: Ragged, starts: Array, donors: Array) -> None:
    width = networks.cells.shape[1]
    for path, start in enumerate(starts):
        before = NOTHING
        for step, cell in enumerate(row(paths, path)):
            word = networks.cells[cell // width, cell % width]
            donor = _likeliest(uses, networks.positions[cell // width], word, before)
            if donor == NOTHING:  # they are neighbours elsewhere, as the search allows no others
                donor = start
                while uses.words[donor] != word or uses.before[donor] != before:
                    donor += 1
            donors[paths.offsets[path] + step], before = donor, word
