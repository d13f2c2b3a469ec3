"""One set of links from those of the two directions (Koehn et al. 2005)."""

import numpy as np

from dragoman.formats.links import link_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged

_FORWARD, _BACKWARD, _BOTH = 1, 2, 3
# The grow-diag family, by how many of a link's two words must be free in the last step; 3 is never.
_FREE_WORDS = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


def symmetrise(forward: Ragged, backward: Ragged, heuristic: str) -> Ragged:
    """Both have a row of `LINK`s for each pair, source position first. `heuristic` is one of `HEURISTICS`."""
    links = np.concatenate([forward.values, backward.values])
    keys = np.concatenate([link_keys(forward), link_keys(backward)])
    keys, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    pairs = keys >> 32
    votes = np.zeros(len(firsts), np.uint8)
    votes[numbers[: len(forward.values)]] = _FORWARD
    votes[numbers[len(forward.values) :]] |= _BACKWARD
    union = Ragged.from_lengths(links[firsts], np.bincount(pairs, minlength=forward.rows))
    needed = {"forward": _FORWARD, "backward": _BACKWARD, "union": 0}.get(heuristic, _BOTH)
    kept = votes & needed == needed
    if heuristic in _FREE_WORDS:
        _grow(union, votes, _FREE_WORDS[heuristic], np.full((2, 1 << 16), -1, np.int32), kept)
    return Ragged.from_lengths(union.values[kept], np.bincount(pairs[kept], minlength=forward.rows))


@inline
def _has_neighbour(links: Array, kept: Array, link: int) -> bool:
    for step in (-1, 1):
        other = link + step
        while 0 <= other < len(links) and abs(np.int64(links[other].source) - links[link].source) <= 1:
            if kept[other] and abs(np.int64(links[other].target) - links[link].target) <= 1:
                return True
            other += step
    return False


@inline
def _free_words(links: Array, link: int, taken: Array, pair: int) -> int:
    return int(taken[0, links[link].source] != pair) + int(taken[1, links[link].target] != pair)


@inline
def _keep(links: Array, kept: Array, link: int, taken: Array, pair: int) -> None:
    kept[link] = True
    taken[0, links[link].source] = taken[1, links[link].target] = pair


@kernel
def _grow(union: Ragged, all_votes: Array, free_words: int, taken: Array, all_kept: Array) -> None:
    """`taken` holds, for each position of each side, the last pair in which it had a link."""
    for pair in range(len(union.offsets) - 1):
        span = slice(union.offsets[pair], union.offsets[pair + 1])
        links, votes, kept, growing = union.values[span], all_votes[span], all_kept[span], True
        for link in range(len(links)):
            if kept[link]:
                _keep(links, kept, link, taken, pair)
        while growing:
            growing = False
            for link in range(len(links)):
                if _free_words(links, link, taken, pair) and _has_neighbour(links, kept, link):
                    _keep(links, kept, link, taken, pair)
                    growing = True
        for vote in (_FORWARD, _BACKWARD):
            for link in range(len(links)):
                if votes[link] == vote and _free_words(links, link, taken, pair) >= free_words:
                    _keep(links, kept, link, taken, pair)
