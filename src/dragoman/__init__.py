"""Machine translation from your own translations: on a CPU, offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dragoman.errors import DragomanError as DragomanError
from dragoman.progress import Progress as Progress

if TYPE_CHECKING:
    from dragoman.align.words.aligning import align_words as align_words
    from dragoman.align.words.aligning import stream_word_links as stream_word_links
    from dragoman.align.words.alignments import Alignments as Alignments
    from dragoman.align.words.link_files import invert_links as invert_links
    from dragoman.align.words.link_files import symmetrise_links as symmetrise_links
    from dragoman.align.words.trained import WordAligner as WordAligner
    from dragoman.align.words.trained import load_aligner as load_aligner
    from dragoman.combination.combiner import Combiner as Combiner
    from dragoman.combination.combiner import combine as combine
    from dragoman.engines.base import Translation as Translation
    from dragoman.lm.interpolation import fit_lm_weights as fit_lm_weights
    from dragoman.lm.interpolation import interpolate_lms as interpolate_lms
    from dragoman.lm.model import NgramModel as NgramModel
    from dragoman.lm.model import load_lm as load_lm
    from dragoman.lm.training import train_lm as train_lm
    from dragoman.memory.matches import Context as Context
    from dragoman.metrics.beads import score_beads as score_beads
    from dragoman.metrics.comparison import Comparison as Comparison
    from dragoman.metrics.links import score_links as score_links
    from dragoman.metrics.scoring import compare as compare
    from dragoman.metrics.scoring import score as score
    from dragoman.model.corpora.cleaning import clean_corpus as clean_corpus
    from dragoman.model.corpora.converting import convert_corpus as convert_corpus
    from dragoman.model.corpora.selecting import select_corpus as select_corpus
    from dragoman.model.corpora.splitting import split_corpus as split_corpus
    from dragoman.model.corpora.statistics import corpus_stats as corpus_stats
    from dragoman.model.dictionary import lexicon as lexicon
    from dragoman.model.exporting import export_moses as export_moses
    from dragoman.model.glossary import load_glossary as load_glossary
    from dragoman.model.importing import import_moses as import_moses
    from dragoman.model.model import Model as Model
    from dragoman.model.model import load as load
    from dragoman.model.outside import add_engine as add_engine
    from dragoman.model.outside import list_engines as list_engines
    from dragoman.model.outside import remove_engine as remove_engine
    from dragoman.model.retuning import tune_routes as tune_routes
    from dragoman.model.sentence_alignment import SentenceAlignment as SentenceAlignment
    from dragoman.model.sentence_alignment import align_sentences as align_sentences
    from dragoman.model.training import train as train
    from dragoman.service.keys import add_key as add_key
    from dragoman.service.running import serve as serve
    from dragoman.views.alignment import draw_links as draw_links
    from dragoman.views.beads import draw_beads as draw_beads
    from dragoman.views.comparison import draw_comparison as draw_comparison
    from dragoman.views.matrix import draw_matrix as draw_matrix
    from dragoman.views.votes import draw_votes as draw_votes

# Loaded on first use, so that each command pays only for the code that it runs.
_HOMES = {
    "Alignments": "align.words.alignments",
    "Combiner": "combination.combiner",
    "Comparison": "metrics.comparison",
    "Context": "memory.matches",
    "Model": "model.model",
    "NgramModel": "lm.model",
    "SentenceAlignment": "model.sentence_alignment",
    "Translation": "engines.base",
    "WordAligner": "align.words.trained",
    "add_engine": "model.outside",
    "add_key": "service.keys",
    "align_sentences": "model.sentence_alignment",
    "align_words": "align.words.aligning",
    "clean_corpus": "model.corpora.cleaning",
    "combine": "combination.combiner",
    "compare": "metrics.scoring",
    "convert_corpus": "model.corpora.converting",
    "corpus_stats": "model.corpora.statistics",
    "draw_beads": "views.beads",
    "draw_comparison": "views.comparison",
    "draw_links": "views.alignment",
    "draw_matrix": "views.matrix",
    "draw_votes": "views.votes",
    "export_moses": "model.exporting",
    "fit_lm_weights": "lm.interpolation",
    "import_moses": "model.importing",
    "interpolate_lms": "lm.interpolation",
    "invert_links": "align.words.link_files",
    "lexicon": "model.dictionary",
    "list_engines": "model.outside",
    "load": "model.model",
    "load_aligner": "align.words.trained",
    "load_glossary": "model.glossary",
    "load_lm": "lm.model",
    "remove_engine": "model.outside",
    "score": "metrics.scoring",
    "score_beads": "metrics.beads",
    "score_links": "metrics.links",
    "select_corpus": "model.corpora.selecting",
    "serve": "service.running",
    "split_corpus": "model.corpora.splitting",
    "stream_word_links": "align.words.aligning",
    "symmetrise_links": "align.words.link_files",
    "train": "model.training",
    "train_lm": "lm.training",
    "tune_routes": "model.retuning",
}
__all__ = ["DragomanError", "Progress", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dragoman' has no attribute {name!r}")
    return getattr(import_module(f"dragoman.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
