"""What training spends its time on."""

from typing import NamedTuple

from dragoman.search.decoder import SearchSettings

_SEARCH = SearchSettings(beam=32, distortion_limit=10, options_per_span=12, slack=1.0)


class Effort(NamedTuple):
    classes: bool = True  # a language model of word classes
    guesses: bool = True  # at unknown words
    tuples: bool = True  # a language model of bilingual tuples, and with it the ngram engine
    networks: bool = False
    search: SearchSettings = _SEARCH
    joins: bool = True  # whether to tune the ways of joining several engines


EFFORTS = {
    "fast": Effort(tuples=False, search=_SEARCH._replace(distortion_limit=6), joins=False),
    "default": Effort(),
    "high": Effort(networks=True, search=SearchSettings(beam=160, distortion_limit=12)),
}
