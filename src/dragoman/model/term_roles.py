"""What part each word can play in a term, told with no word list or tagger.

Nouns follow articles and come before punctuation, and function words do neither. Where one language shows
little of that, the words of the other vouch for those to which they are linked.
"""

from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.links import Links
from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Kind

_HYPHENS = ("\u2010", "/")  # the first is the key of one within a word
_FREQUENT, _VERY_FREQUENT = 2e-4, 1e-3  # shares of the text


class Roles(NamedTuple):
    """By word."""

    content: Array
    joins: Array  # a short function word or a hyphen, which may be within a term
    hyphen: Array
    grammar: Array  # surely a function word
    opens: Array  # whether it can start a noun phrase
    closes: Array
    points: Array  # as "current" and "first" do, which pick a thing out and name no kind of thing

    @classmethod
    def of(cls, words: Ragged, linked: Array, orthography: Orthography) -> Self:
        """`linked` is the positions that have a link."""
        tokens, keys, kinds = words.values, orthography.vocabulary.words(), orthography.kinds
        counts = np.bincount(tokens, minlength=len(keys))

        def rate(events: Array, prior: float) -> Array:
            return (np.bincount(tokens[events], minlength=len(keys)) + 2 * prior) / (counts + 2)

        def rate_after(leaders: Array, prior: float) -> Array:
            return rate(before(words, leaders[tokens], False), prior)

        hyphen = np.array([key in _HYPHENS for key in keys])
        lower = np.array([key == key.lower() for key in keys]) | ~orthography.casing.seen_inside
        letters = np.array([len(key) for key in keys]) * np.where(kinds == Kind.UNSPACED, 3, 1)
        frequent = (kinds < Kind.MARK) & (counts > max(_FREQUENT * len(tokens), 5))
        short = frequent & (letters <= 3) & (counts > _VERY_FREQUENT * len(tokens)) & lower
        closing = rate(after(words, ((kinds == Kind.MARK) & ~hyphen)[tokens], True), 0.2)
        unlinked = rate(np.bincount(linked, minlength=len(tokens)) == 0, 0)
        leads = short & (closing < 0.06)
        # The commonest of them is an article, or a preposition.
        definite = rate_after(leads & (counts == np.max(counts * leads)), 0.2)
        governed = rate_after(leads | (kinds == Kind.NUMBER), 0.3) > 0.25
        unattached = ~governed & (definite < 0.1) & ((closing < 0.1) | (unlinked > 0.8))
        determines = (definite < 0.03) & (closing < 0.03) & (letters <= 4)
        function = frequent & (unattached | determines) & (lower | (letters <= 3))
        glue = short & ((closing < 0.1) | (unlinked > 0.4))
        content = (kinds < Kind.MARK) & ~glue & ~function
        points = frequent & lower & (closing < 0.15) & (definite > 0.45)
        opens, closes = content & ((definite >= 0.09) | ~lower), content & (closing >= 0.08)
        return cls(content, glue | hyphen, hyphen, glue | function & determines, opens, closes, points)

    def vouched(self, words: Array, others: Array, theirs: "Roles") -> "Roles":
        """`words` and `others` are those at the two ends of each link."""
        links = np.bincount(words, minlength=len(self.content))

        def mostly(role: Array, share: float = 0.5) -> Array:
            return np.bincount(words[role[others]], minlength=len(links)) > share * links

        nouns = mostly(theirs.opens & theirs.closes) & ~self.joins
        # Half the links of a compound go to a word that only qualifies.
        compounds = self.opens & mostly(theirs.closes, 0.3)
        content = (self.content | nouns) & (self.closes | ~mostly(theirs.grammar))
        return self._replace(
            content=content,
            opens=content & (self.opens | nouns | mostly(theirs.opens)),
            closes=self.closes | nouns | compounds,
            points=self.points | mostly(theirs.points),
        )


def roles_of(sentences: list[Ragged], links: Links, orthographies: list[Orthography]) -> list[Roles]:
    source, target = map(Roles.of, sentences, links, orthographies)
    ours, theirs = (side.values[positions] for side, positions in zip(sentences, links, strict=True))
    words = (orthographies[0].kinds[ours] < Kind.MARK) & (orthographies[1].kinds[theirs] < Kind.MARK)
    ours, theirs = ours[words], theirs[words]
    return [source.vouched(ours, theirs, target), target.vouched(theirs, ours, source)]


def before(words: Ragged, values: Array, at_start: int) -> Array:
    """For each position, the value of the one before it in its sentence."""
    shifted = np.roll(values, 1)
    shifted[words.offsets[:-1]] = at_start
    return shifted


def after(words: Ragged, values: Array, at_end: int) -> Array:
    shifted = np.roll(values, -1)
    shifted[words.offsets[1:] - 1] = at_end
    return shifted
