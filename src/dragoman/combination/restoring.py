"""From a path's words back to text. Each is written as it mostly is after the word before it."""

from collections import Counter

import numpy as np

from dragoman.combination.ballots import Ballots
from dragoman.combination.evidence import Evidence
from dragoman.combination.grams import Grams
from dragoman.combination.marks import marked, marks_of, set_marks
from dragoman.combination.network import NOTHING
from dragoman.combination.verdict import Piece, Slot
from dragoman.combination.words import Words
from dragoman.kernels.hashing import distinct, look_up, pair_keys
from dragoman.kernels.ragged import Array, Ragged, heaviest, places_in_rows
from dragoman.text.characters import SPACES
from dragoman.text.segments import Segment, Span


class Restorer:
    def __init__(self, ballots: Ballots, words: Words, grams: Grams, evidence: Evidence) -> None:
        self._ballots, self._words, self._grams, self._evidence = ballots, words, grams, evidence

    def texts(self, texts: Ragged, sentences: Array) -> list[str]:
        leaders = heaviest(self._ballots.sentences, self._ballots.weights, sentences.max() + 1)[sentences]
        endings = (text[len(text.rstrip(SPACES)) :] for text in map(self._ballots.texts.__getitem__, leaders))
        written = self._written(texts, sentences, self._donors(texts, sentences))
        return ["".join(pieces) + ending for pieces, ending in zip(written, endings, strict=True)]

    def pieces(self, texts: Ragged, sentences: Array) -> list[list[Piece]]:
        donors, tokens = self._donors(texts, sentences), self._words.tokens
        owners, sizes = tokens.piece_ids.row_numbers(), np.array(list(map(len, tokens.pieces)))
        ends = np.append(0, np.cumsum(sizes[tokens.piece_ids.values]))
        ends = ends[1:] - ends[tokens.offsets[owners]]

        def piece(start: int, end: int, donor: int) -> Piece:
            size, last = len(tokens.texts[tokens.piece_ids.values[donor]]), int(ends[donor])
            return Piece(Span(start, end), self._ballots.texts[owners[donor]], Span(last - size, last))

        return [
            [
                piece(token.start, token.end, donor)
                for token, donor in zip(Segment("", row).tokens, own, strict=True)
            ]
            for row, own in zip(
                self._written(texts, sentences, donors), texts.with_values(donors).lists(), strict=True
            )
        ]

    def slots(self, cells: Array, path: list[int], sentence: int) -> list[Slot]:
        ballots, words = self._ballots, self._words
        rivals = slice(*ballots.offsets[sentence : sentence + 2])
        span = slice(*words.texts.offsets[[rivals.start, rivals.stop]])
        uses = zip(
            words.texts.values[span].tolist(), words.tokens.piece_ids.values[span].tolist(), strict=True
        )
        counted = Counter((word, words.tokens.texts[piece]) for word, piece in uses).most_common()
        spelt = {NOTHING: ""} | dict(use for use, _ in reversed(counted))
        leads = [own.argmax() if own.any() else None for own in ballots.firsts[rivals].T]
        slots = []
        for slot, column in (divmod(cell, cells.shape[1]) for cell in path[:-1]):
            own = [spelt[word] for word in cells[slot, : rivals.stop - rivals.start].tolist()]
            votes: dict[str, float] = {}
            for word, weight in zip(own, ballots.weights[rivals].tolist(), strict=True):
                votes[word] = votes.get(word, 0) + weight
            ranked = {word: round(votes[word], 4) for word in sorted(votes, key=lambda word: -votes[word])}
            slots.append(Slot(["" if lead is None else own[lead] for lead in leads], ranked, own[column]))
        return slots

    def _donors(self, texts: Ragged, sentences: Array) -> Array:
        """For each word, a position in the translations. Of a name's variants, the references' wins."""
        words, bigrams = self._words, self._grams.bigrams
        piece_ids, preferred = words.tokens.piece_ids.values, set(self._evidence.names.values())
        favoured = np.array([text.lower() in preferred for text in words.tokens.texts])
        ways, firsts = distinct(pair_keys(bigrams, piece_ids))
        votes = (
            np.bincount(ways, np.repeat(self._ballots.weights, words.texts.lengths))
            + favoured[piece_ids[firsts]]
        )
        by_bigram = firsts[heaviest(bigrams[firsts], votes, len(self._grams.hashes))]
        boundaries = np.repeat(words.starts[sentences], texts.lengths)
        before = np.where(places_in_rows(texts.lengths), np.roll(texts.values, 1), boundaries)
        return by_bigram[look_up(self._grams.automaton.slots, pair_keys(before + 1, texts.values))]

    def _written(self, texts: Ragged, sentences: Array, donors: Array) -> list[list[str]]:
        words, special = self._words, marked(self._words)[texts.values]
        pieces = np.array(words.tokens.pieces, object)[words.tokens.piece_ids.values[donors]]
        for text in np.unique(texts.row_numbers()[special]).tolist():
            span = slice(*texts.offsets[text : text + 2])
            keys = {
                at: words.keys[words.key_ids[texts.values[span][at]]]
                for at in np.flatnonzero(special[span]).tolist()
            }
            set_marks(pieces[span], keys, self._marks(sentences[text]))
        return texts.with_values(pieces).lists()

    def _marks(self, sentence: int) -> dict[str, str]:
        """The references', or else those of the weightiest translation that has them."""
        marks: dict[str, str] = {}
        rivals = range(*self._ballots.offsets[sentence : sentence + 2])
        for text in sorted(rivals, key=lambda text: (self._ballots.weights[text], -text)):
            marks |= marks_of(self._words, text)
        return marks | dict(self._evidence.marks)
