"""What training spends its time on."""

from typing import NamedTuple

from dragoman.search.decoder import SearchSettings


class Effort(NamedTuple):
    classes: bool = True  # a language model of word classes
    guesses: bool = True  # at unknown words
    tuples: bool = True  # a language model of bilingual tuples, and with it the ngram engine
    networks: bool = False
    search: SearchSettings = SearchSettings(beam=48, distortion_limit=10)


EFFORTS = {
    "fast": Effort(tuples=False, search=SearchSettings(beam=32, distortion_limit=6)),
    "default": Effort(),
    "high": Effort(networks=True, search=SearchSettings(beam=160, distortion_limit=12)),
}
