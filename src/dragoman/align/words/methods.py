"""The alignment methods: a lexical model, and placements that are trained one after another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dragoman.align.words.agreement import Agreement
from dragoman.align.words.components import Lexical, Placement
from dragoman.align.words.fertility.models import Model3, Model4, Model5
from dragoman.align.words.grid import Bitext
from dragoman.align.words.hmm import Hmm
from dragoman.align.words.independent import Diagonal, Model1, Model2
from dragoman.align.words.tables import SparseTables, Tables


class Method(NamedTuple):
    lexical: Callable[[Bitext, Sequence[int]], Lexical]
    schedule: tuple[tuple[type[Placement], int], ...]  # each with its number of passes
    joint: bool = False  # whether it needs both directions


METHODS = {
    "agreement": Method(Agreement, ((Model1, 2), (Hmm, 3)), joint=True),
    "diagonal": Method(SparseTables, ((Diagonal, 4),)),
    "ibm1": Method(Tables, ((Model1, 5),)),
    "ibm2": Method(Tables, ((Model1, 5), (Model2, 5))),
    "hmm": Method(Tables, ((Model1, 5), (Hmm, 5))),
    "ibm3": Method(Tables, ((Model1, 5), (Hmm, 5), (Model3, 3))),
    "ibm4": Method(Tables, ((Model1, 5), (Hmm, 5), (Model3, 3), (Model4, 3))),
    "ibm5": Method(Tables, ((Model1, 5), (Hmm, 5), (Model3, 3), (Model4, 3), (Model5, 3))),
}
DEFAULT_METHOD = "agreement"
