"""A LibreTranslate server."""

from collections.abc import Sequence
from functools import cached_property

from dragoman.combination.ballots import Hypothesis
from dragoman.engines.outside.service import Answer, OutsideError, Query, Service
from dragoman.engines.outside.web import Rejected, Server
from dragoman.text.languages import as_tag, variants

ENDPOINT = "/translate"
_BATCH = 16  # sentences, few enough for a server without a GPU to finish in time
_WINDOW = 60.0  # seconds over which it counts requests; asking sooner counts towards a ban


class LibreTranslate(Service):
    def __init__(self, url: str, key_variable: str, timeout: float) -> None:
        self._server, self._batch = Server(url, key_variable, timeout, _WINDOW), _BATCH

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        source = self._code(source, list(self._targets))
        codes = {"source": source, "target": self._code(target, self._targets[source])}
        answers: list[Answer] = []
        while texts := [query.text for query in queries[len(answers) : len(answers) + self._batch]]:
            answers += self._within_limits(texts, codes)
        return answers

    def _within_limits(self, texts: list[str], codes: dict[str, str]) -> list[Answer]:
        """A missing key, a long text and a large batch all get 400, with a message in any language."""
        try:
            return self._post(texts, codes)
        except Rejected:
            if len(texts) == 1:
                self._post(["a"], codes)  # fails too, unless the text was the cause
                return [[]]
        half = (len(texts) + 1) // 2
        answers = self._within_limits(texts[:half], codes) + self._within_limits(texts[half:], codes)
        if all(answers):
            self._batch = min(self._batch, half)
        return answers

    def _post(self, texts: list[str], codes: dict[str, str]) -> list[Answer]:
        key = {"api_key": self._server.key} if self._server.key else {}
        match self._server.ask(ENDPOINT, {"q": texts, "format": "text", **codes, **key}):
            case {"translatedText": [*found]} if [type(text) for text in found] == [str] * len(texts):
                return [[Hypothesis(text)] for text in found]
        raise self._server.malformed("LibreTranslate")

    @cached_property
    def _targets(self) -> dict[str, list[str]]:
        """By source, in the server's codes."""
        listed = self._server.ask("/languages")
        try:
            codes = [str(language["code"]) for language in listed]
            return {
                code: list(map(str, own.get("targets", codes)))
                for code, own in zip(codes, listed, strict=True)
            }
        except (KeyError, TypeError):
            raise self._server.malformed("LibreTranslate") from None

    def _code(self, language: str, codes: Sequence[str]) -> str:
        if found := variants(language, filter(as_tag, codes)):
            return found[0]
        offered = ", ".join(filter(as_tag, codes)) or "none"
        raise OutsideError(f"{self._server.url} lacks {language} for this pair; it has: {offered}")
