"""Puts an engine together from the files that a manifest names."""

from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.guessing import Guesser
from dragoman.engines.phrase.neural import Judges
from dragoman.engines.phrase.parts import Parts
from dragoman.engines.phrase.reranking import Reranker
from dragoman.engines.phrase.table import PhraseTable
from dragoman.engines.phrase.tuples import TupleModel
from dragoman.kernels.ragged import Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.model.folder import Generation
from dragoman.model.manifest import PairEntry
from dragoman.text.orthography import Orthography


def open_engine(generation: Generation, pair: PairEntry, name: str, guess: bool) -> PhraseEngine:
    (manifest, files), entry = generation, pair.engines[name]
    texts = [files[manifest.languages[tag].text] for tag in (pair.source, pair.target)]
    source, target = (text.read(Orthography, "orthography") for text in texts)
    stored = files[pair.tables].read(dict[str, PhraseTable])
    tables = [stored[table] for table in entry.tables]
    if pair.alignment:
        tables = [table.over(*(text.read(Ragged, "words").values for text in texts)) for table in tables]
    parts = Parts(
        source,
        target,
        tables,
        entry.scores,
        files[manifest.languages[pair.target].lms].read(dict[str, LanguageModel]),
        files[entry.tuples].read(TupleModel) if entry.tuples else None,
        files[entry.guesser].read(Guesser) if entry.guesser and guess else None,
        entry.minimal,
    )
    reranker = Reranker(files[entry.judges].read(Judges), dict(entry.reranking)) if entry.judges else None
    return PhraseEngine(name, parts, entry.weights, entry.search, reranker)
