"""A trained model, opened for translating."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from dragoman.engines.base import Request, Translation
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.running import translate_in_chunks
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.kernels.workers import Workers
from dragoman.model.folder import FORMAT, open_generation
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.opening import open_engine
from dragoman.progress import Progress
from dragoman.text.languages import resolve

MOST_ALTERNATIVES = 1000
_BLOCK = 20_000  # texts tokenised at once, which bounds memory


class _Options(TypedDict, total=False):
    engine: str | None
    guess: bool
    threads: int | None
    progress: Progress | None


class Model:
    """Its arrays are mapped, not read, so opening takes no time. Threads may share it."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        self._generation = open_generation(self.path)
        self._manifest, self._files = self._generation
        self._engines: dict[tuple[str, str, str, bool], PhraseEngine] = {}

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(pair.source, pair.target) for pair in self._manifest.pairs]

    @overload
    def translate(  # type: ignore[overload-overlap]
        self, texts: str, source: str | None = ..., target: str | None = ..., **options: Unpack[_Options]
    ) -> str: ...
    @overload
    def translate(
        self,
        texts: Iterable[str],
        source: str | None = ...,
        target: str | None = ...,
        **options: Unpack[_Options],
    ) -> list[str]: ...
    def translate(
        self,
        texts: str | Iterable[str],
        source: str | None = None,
        target: str | None = None,
        **options: Unpack[_Options],
    ) -> str | list[str]:
        """The best translation of one text or several, line by line; `alternatives` gives more."""
        if unknown := options.keys() - _Options.__annotations__.keys():
            raise DragomanError(
                f"translate has no option {unknown.pop()!r}; alternatives has n_best and explain"
            )
        if isinstance(texts, str):
            return self.translate([texts], source, target, **options)[0]
        split = [text.split("\n") for text in _strings(texts)]
        results = self.alternatives(
            [line for lines in split for line in lines], source, target, n_best=1, **options
        )
        return ["\n".join(best.text for best, *_ in islice(results, len(lines))) for lines in split]

    def alternatives(
        self,
        texts: Iterable[str],
        source: str | None = None,
        target: str | None = None,
        *,
        n_best: int = 1,
        explain: bool = False,
        engine: str | None = None,
        guess: bool = True,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Iterator[list[Translation]]:
        """Up to `n_best` translations of each segment, best first, as they are finished.

        A language may be left out where there is no choice. `explain` adds links, features and phrases.
        Without `guess`, every unknown word is copied.
        """
        if not 1 <= n_best <= MOST_ALTERNATIVES:
            raise DragomanError(
                f"the number of alternatives must be from 1 to {MOST_ALTERNATIVES}, not {n_best}"
            )
        chosen = self.engine(source, target, engine, guess)
        workers, lines = Workers(threads, progress), _strings(texts)
        tokeniser, into = chosen.parts.source.tokeniser, chosen.parts.target.tokeniser.language

        def results() -> Iterator[list[Translation]]:
            blocks = range(0, len(lines), _BLOCK)
            workers.progress.expect(len(blocks))
            for start in blocks:
                segments = map(tokeniser.segment, lines[start : start + _BLOCK])
                requests = [
                    Request(segment, tokeniser.language, into, n_best, explain) for segment in segments
                ]
                yield from translate_in_chunks(chosen, requests, workers)

        return results()

    def engine(
        self,
        source: str | None = None,
        target: str | None = None,
        name: str | None = None,
        guess: bool = True,
    ) -> PhraseEngine:
        pair = self._pair(source, target)
        name = name or DEFAULT_ENGINE
        if name not in pair.engines:
            remedy = "; train without --effort fast for ngram" * (name == "ngram" and bool(pair.alignment))
            cause = f"no engine {name!r} for this pair; the engines are: {', '.join(pair.engines)}"
            raise DragomanError(cause + remedy, self.path)
        if (key := (pair.source, pair.target, name, guess)) not in self._engines:
            self._engines[key] = open_engine(self._generation, pair, name, guess)
        return self._engines[key]

    def info(self) -> dict[str, Any]:
        """The languages, the pairs with their engines and dev scores, and the data, as JSON values."""
        manifest = self._manifest
        return {
            "format": FORMAT,
            "bytes": sum(file.size for file in self._files.values()),
            "holds_training_text": bool(manifest.memory),
            "languages": {
                tag: {"words": entry.words, "pretokenised": entry.pretokenised}
                for tag, entry in manifest.languages.items()
            },
            "pairs": [
                {name: value for name, value in pair._asdict().items() if name not in ("tables", "alignment")}
                | {"engines": list(pair.engines), "networks": bool(pair.engines[DEFAULT_ENGINE].judges)}
                for pair in manifest.pairs
            ],
            "data": manifest.data,
        }

    def _pair(self, source: str | None, target: str | None) -> PairEntry:
        source, target = (tag and resolve(tag, self._manifest.languages) for tag in (source, target))
        found = [p for p in self._manifest.pairs if source in (None, p.source) and target in (None, p.target)]
        if len(found) == 1:
            return found[0]
        cause = (
            "say which languages to translate from and to"
            if found
            else f"no engine from {source or 'anything'} to {target or 'anything'}"
        )
        raise DragomanError(f"{cause}; the pairs are: {', '.join(map('-'.join, self.pairs))}", self.path)


def load(path: AnyPath) -> Model:
    """Opens the model in a folder that `train` or `import_moses` made."""
    return Model(path)


def _strings(texts: Iterable[str]) -> list[str]:
    lines = [texts] if isinstance(texts, str) else list(texts)
    for number, line in enumerate(lines):
        if not isinstance(line, str):
            raise DragomanError(f"text {number} is {type(line).__name__}, not a string")
    return lines
