"""A trained model, opened for translating."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, Unpack, overload

from dragoman.engines.base import Engine, Request, Translation
from dragoman.engines.consensus import ConsensusEngine, untuned_recipe
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.engines.running import translate_in_chunks
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.kernels.workers import Workers
from dragoman.model.folder import FORMAT, open_generation
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.progress import Progress
from dragoman.text.languages import resolve

MOST_ALTERNATIVES = 1000
_KEPT_OPEN = 64  # ways to translate, each of which may have a recipe to parse
_BLOCK = 20_000  # texts tokenised at once, which bounds memory


class _Options(TypedDict, total=False):
    engine: str | None
    guess: bool
    also: Mapping[str, str | Iterable[str]] | None
    method: str | None
    threads: int | None
    progress: Progress | None


class Model:
    """Its arrays are mapped, not read, so opening takes no time. Threads may share it."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        self._library = Library(self.path, open_generation(self.path))
        self._manifest = self._library.manifest
        self._open = lru_cache(_KEPT_OPEN)(self._open_anew)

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
        also = _parallel(options.get("also"), len(split))
        options["also"] = {tag: list(_lines_like(own, split)) for tag, own in also.items()}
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
        also: Mapping[str, str | Iterable[str]] | None = None,
        method: str | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Iterator[list[Translation]]:
        """Up to `n_best` translations of each segment, best first, as they are finished.

        A language may be left out where there is no choice. `explain` adds links, features and phrases.
        Without `guess`, every unknown word is copied. Several kinds of `engine`, as in "phrase,ngram", vote.
        `also` has the same texts in other languages, and `method` says how to use them.
        """
        if not 1 <= n_best <= MOST_ALTERNATIVES:
            raise DragomanError(
                f"the number of alternatives must be from 1 to {MOST_ALTERNATIVES}, not {n_best}"
            )
        workers, lines, pair = Workers(threads, progress), _strings(texts), self._pair(source, target)
        others = self._other_sources(_parallel(also, len(lines)), pair)
        chosen = self._open(pair.source, pair.target, engine, guess, tuple(others), method)
        tokeniser = self._library.tokeniser(pair.source)

        def request(line: int) -> Request:
            same = {tag: own[line] for tag, own in others.items()}
            return Request(tokeniser.segment(lines[line]), pair.source, pair.target, n_best, explain, same)

        def results() -> Iterator[list[Translation]]:
            blocks = range(0, len(lines), _BLOCK)
            workers.progress.expect(len(blocks))
            for start in blocks:
                requests = list(map(request, range(start, min(start + _BLOCK, len(lines)))))
                yield from translate_in_chunks(chosen, requests, workers)

        return _heard(results(), workers.progress)

    def engine(
        self,
        source: str | None = None,
        target: str | None = None,
        name: str | None = None,
        guess: bool = True,
    ) -> PhraseEngine:
        pair = self._pair(source, target)
        return self._library.engine(pair.source, pair.target, name, guess)

    def info(self) -> dict[str, Any]:
        """The languages, the pairs with their engines and dev scores, and the data, as JSON values."""
        manifest = self._manifest
        return {
            "format": FORMAT,
            "bytes": sum(file.size for file in self._library.files.values()),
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
            "multi_source": [
                {name: value for name, value in entry._asdict().items() if name != "file"}
                for entry in manifest.multi_source
            ],
            "data": manifest.data,
        }

    def _open_anew(
        self,
        source: str,
        target: str,
        kinds: str | None,
        guess: bool,
        others: tuple[str, ...],
        method: str | None,
    ) -> Engine:
        library, names = self._library, list(dict.fromkeys(name.strip() for name in (kinds or "").split(",")))

        def from_one(source: str) -> Engine:
            engines = {name: library.engine(source, target, name, guess) for name in names}
            if len(engines) == 1:
                return engines[names[0]]
            return ConsensusEngine(engines, library.teller(untuned_recipe("network", names, []), target))

        if not others:
            if method:
                raise DragomanError(
                    "a method is for several sources; give the text in other languages with --also"
                )
            return from_one(source)
        from dragoman.model.multi_source import open_multi_source

        engines = {tag: from_one(tag) for tag in (source, *others)}
        return open_multi_source(library, engines, target, method, names[0], guess)

    def _other_sources(self, also: Mapping[str, list[str]], pair: PairEntry) -> dict[str, list[str]]:
        others = {self._pair(tag, pair.target).source: lines for tag, lines in also.items()}
        if pair.source in others or len(others) < len(also):
            raise DragomanError("a source language is given twice; give each text in a different one")
        return others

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


def _parallel(also: Mapping[str, str | Iterable[str]] | None, count: int) -> dict[str, list[str]]:
    texts = {language: _strings(lines) for language, lines in (also or {}).items()}
    for language, lines in texts.items():
        if len(lines) != count:
            raise DragomanError(
                f"the source has {count} lines but the text in {language} has {len(lines)}; give one for each"
            )
    return texts


def _lines_like(texts: list[str], split: list[list[str]]) -> Iterator[str]:
    """A text with another number of lines than its source cannot be matched to them, so abstains."""
    for text, lines in zip(texts, split, strict=True):
        yield from text.split("\n") if text.count("\n") + 1 == len(lines) else [""] * len(lines)


def _heard(results: Iterable[list[Translation]], progress: Progress) -> Iterator[list[Translation]]:
    """Passes each different note on, once."""
    told: set[str] = set()
    for line, translations in enumerate(results, 1):
        if not translations:
            raise DragomanError(f"every engine failed on line {line}; try one engine alone to see why")
        for note in sorted(set(translations[0].notes) - told):
            told.add(note)
            progress.note(note)
        yield translations
