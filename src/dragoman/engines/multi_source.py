"""Engines that read the same text in several languages."""

from collections.abc import Mapping, Sequence

from dragoman.engines.base import Engine, Request, Translation, among
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.phrase.guides import DRAWS, OtherOptions, OtherTranslations
from dragoman.engines.phrase.parts import Parts
from dragoman.search.chart import MOST_LANGUAGE_MODELS
from dragoman.text.segments import Tokeniser
from dragoman.text.terms import moved
from dragoman.tune.tuner import Weights

GUIDED_METHODS = ("parallel", "constrained")


class FromLanguage:
    """Translates a request's text in one language, and abstains if it has none."""

    def __init__(self, tokeniser: Tokeniser, engine: Engine) -> None:
        self._tokeniser, self._engine = tokeniser, engine

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        language = self._tokeniser.language
        turned = [_turned(request, self._tokeniser) for request in requests]
        results = among(turned, lambda request: bool(request.segment.pieces), self._engine.translate)
        # Spans in another text would mean nothing to the caller.
        return [
            listed
            if request.source == language
            else [t._replace(links=(), phrases=(), engine=f"{t.engine} from {language}") for t in listed]
            for request, listed in zip(requests, results, strict=True)
        ]


class OrElse:
    """Asks a second engine where the first abstains."""

    def __init__(self, first: Engine, second: Engine) -> None:
        self._first, self._second = first, second

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        results = zip(requests, self._first.translate(requests), strict=True)
        return [listed or self._second.translate([request])[0] for request, listed in results]


class GuidedEngine:
    """Searches in the request's source, steered by the others. Its weights default to the leader's own."""

    def __init__(
        self,
        method: str,
        leader: PhraseEngine,
        others: Mapping[str, PhraseEngine],
        weights: Mapping[str, float],
    ) -> None:
        self._method, self._leader, self._others, self._weights = method, leader, others, weights

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """No request is empty."""
        parts, weights = self.parts(requests)
        return PhraseEngine(f"{self._method} decoding", parts, weights, self._leader.settings).translate(
            requests
        )

    def parts(self, requests: Sequence[Request]) -> tuple[Parts, Weights]:
        parts = self._leader.parts
        guide: OtherOptions | OtherTranslations
        if self._method == "parallel":
            texts = {
                tag: (engine.parts, [r.others.get(tag, "") for r in requests])
                for tag, engine in self._others.items()
            }
            guide = OtherOptions(texts)
        else:
            deep = [request._replace(n_best=DRAWS, explain=False) for request in requests]
            voters = {
                tag: FromLanguage(engine.parts.source.tokeniser, engine)
                for tag, engine in self._others.items()
            }
            guide = OtherTranslations(
                parts.target, {tag: voter.translate(deep) for tag, voter in voters.items()}
            )
            if len(parts.lms) == MOST_LANGUAGE_MODELS:
                parts = parts._replace(tuple_model=None)
        parts = parts._replace(guide=guide)
        own, added = self._leader.weights, guide.default_weights()
        return parts, {
            name: self._weights.get(name, own.get(name, 0) + added.get(name, 0)) for name in parts.features
        }


def _turned(request: Request, tokeniser: Tokeniser) -> Request:
    if request.source == tokeniser.language:
        return request
    others = {**request.others, request.source: request.segment.text}
    text = others.pop(tokeniser.language, "")
    known = [term for term in request.terms if tokeniser.language in term.elsewhere]
    terms = moved(known, [term.elsewhere[tokeniser.language] for term in known], text)
    # A source in which the terms cannot be found could not honour them, so it abstains.
    segment = tokeniser.segment(text if len(terms) == len(request.terms) else "")
    return request._replace(
        segment=segment, source=tokeniser.language, others=others, terms=terms, matches=(), hints=()
    )
