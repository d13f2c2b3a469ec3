"""The sizes of a corpus, and how much of a dev or test set it covers."""

import numpy as np

from dragoman.kernels.ragged import Ragged
from dragoman.model.corpora.reading import Pairs, in_languages, read_corpus, tokenise
from dragoman.model.sources import Inputs, variants_of
from dragoman.progress import Progress
from dragoman.text.orthography import Orthography
from dragoman.text.vocabulary import UNKNOWN

Statistics = dict[str, dict[str, dict[str, float]]]
"""By language, then by train, dev or test, then by the figure's name."""


def corpus_stats(
    inputs: Inputs,
    *,
    dev: Inputs = (),
    test: Inputs = (),
    pairs: Pairs = (),
    progress: Progress | None = None,
) -> Statistics:
    """Words are tokens as training sees them: truecased, with punctuation, and numbers in a few classes."""
    progress = progress or Progress()
    corpus = read_corpus(inputs, pairs, progress)
    held_out = {
        name: in_languages(read_corpus(given, pairs, progress, f"the {name} set"), corpus, f"the {name} set")
        for name, given in (("dev", dev), ("test", test))
        if given
    }
    figures: Statistics = {}
    for language, column in corpus.columns.items():
        if len(tags := variants_of(corpus.memory, language, list(corpus.columns))) > 1:
            merged = f"{', '.join(tags)} are counted as {language}, one text a unit"
            progress.note(f"{merged}; --pairs {tags[0]}:{tags[1]} keeps two apart")
        text = tokenise(language, column.texts, progress)
        figures[language] = {"train": _sizes(text.words)}
        for name, columns in held_out.items():
            if language in columns:
                figures[language][name] = _coverage(text.orthography, columns[language].texts)
    return figures


def _sizes(sentences: Ragged) -> dict[str, float]:
    return {
        "segments": int(np.count_nonzero(sentences.lengths)),
        "words": len(sentences.values),
        "vocabulary": int(np.count_nonzero(np.bincount(sentences.values))),
    }


def _coverage(orthography: Orthography, texts: Ragged) -> dict[str, float]:
    tokens = orthography.tokens(map(orthography.tokeniser.segment, texts.strings()))
    sentences = orthography.encode(tokens)
    unknown = sentences.values == UNKNOWN
    told_apart = np.where(unknown, orthography.vocabulary.size + tokens.key_ids, sentences.values)
    count = int(unknown.sum())
    rate = count / max(len(unknown), 1)
    return _sizes(sentences.with_values(told_apart)) | {"unknown": count, "unknown_rate": rate}
