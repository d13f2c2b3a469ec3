"""Turns a derivation into the phrases, links and features that users see."""

from dragoman.engines.base import Phrase, Translation
from dragoman.kernels.ragged import Array
from dragoman.search.options import Options, linked_pairs
from dragoman.text.segments import Link, Segment, Span, Token
from dragoman.tune.tuner import Weights


def explain(
    translation: Translation,
    source: Segment,
    target: Segment,
    chosen: Options,
    steps: Array,
    weights: Weights,
) -> Translation:
    """`steps` has the features of each chosen option."""
    source_tokens, target_tokens = source.tokens, target.tokens
    phrases, links = [], []
    for step, (start, length) in enumerate(zip(chosen.starts, chosen.lengths, strict=True)):
        first, last = chosen.words.offsets[step : step + 2]
        read, written = source_tokens[start : start + length], target_tokens[first:last]
        features = dict(zip(weights, steps[step].tolist(), strict=True))
        score = sum(weights[name] * value for name, value in features.items())
        phrases.append(Phrase(_span(read), _span(written), score, features))
        links += [
            Link(_span([read[i]]), _span([written[j]])) for i, j in linked_pairs(int(chosen.links[step]))
        ]
    totals = dict(zip(weights, steps.sum(axis=0).tolist(), strict=True))
    return translation._replace(links=links, features={**totals, **translation.features}, phrases=phrases)


def _span(tokens: list[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end) if tokens else Span(0, 0)
