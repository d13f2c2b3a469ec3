"""A trained model, opened for translating."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from dragoman.engines.base import Translation
from dragoman.engines.phrase.engine import PhraseEngine
from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.kernels.workers import Workers
from dragoman.memory.matches import Context
from dragoman.model.correcting import Correcting, strings
from dragoman.model.facts import describe
from dragoman.model.folder import open_generation
from dragoman.model.given_texts import Also, by_language, split_alike
from dragoman.model.glossary import Glossary, Terms, load_glossary
from dragoman.model.library import Library
from dragoman.model.memories import Memories
from dragoman.model.residence import DEFAULT_MEMORY
from dragoman.model.routes import AUTO
from dragoman.model.searching import Searching, checked_contexts
from dragoman.model.translator import Asked, Translator, Way
from dragoman.progress import Progress
from dragoman.text.languages import items, resolve
from dragoman.text.segments import Tokeniser

if TYPE_CHECKING:
    from dragoman.model.analysis import Analysis
    from dragoman.model.report import Report

MOST_ALTERNATIVES = 1000
_MOST_PIVOT_TEXTS = 100
_KEPT_OPEN = 64  # ways to translate, each of which may have a recipe to parse


class _Options(TypedDict, total=False):
    route: str
    avoid: str | Sequence[str] | None
    pivot_texts: int
    engine: str | None
    guess: bool
    also: Also | None
    method: str | None
    glossary: Terms | None
    check: bool
    threads: int | None
    cluster: str | None
    progress: Progress | None


class Model(Correcting, Searching):
    """Its arrays are mapped, not read, so opening takes no time. Threads may share it."""

    def __init__(self, path: AnyPath, memory: float = DEFAULT_MEMORY) -> None:
        self.path = Path(path)
        self._library = Library(self.path, open_generation(self.path), memory)
        self._memories = Memories(self._library)
        self._translator = lru_cache(_KEPT_OPEN)(partial(Translator, self._library, self._memories))

    @property
    def languages(self) -> list[str]:
        return list(self._library.matrix.languages)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """All that have a route."""
        return list(self._library.matrix.pairs)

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
        _require_known(options.keys(), "translate")
        if isinstance(texts, str):
            return self.translate([texts], source, target, **options)[0]
        split = [text.split("\n") for text in strings(texts)]
        options["check"] = False  # no one would see the flags
        options["also"] = split_alike(options.get("also"), split)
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
        check: bool = True,
        confidence: bool = True,
        glossary: Terms | None = None,
        contexts: Sequence[Context] | None = None,
        route: str = AUTO,
        avoid: str | Sequence[str] | None = None,
        pivot_texts: int = 1,
        engine: str | None = None,
        guess: bool = True,
        also: Also | None = None,
        method: str | None = None,
        threads: int | None = None,
        cluster: str | None = None,
        progress: Progress | None = None,
    ) -> Iterator[list[Translation]]:
        """Up to `n_best` translations of each segment, best first, as they are finished.

        A language may be left out where there is no choice. `explain` adds links, features and phrases.
        `check` adds flags and, unless that is turned off, `confidence`.
        The `glossary` is files, or wordings by term, and comes before the model's own.
        `contexts` choose among exact matches.
        Without `guess`, every unknown word is copied. Several kinds of `engine`, as in "phrase,ngram", vote.
        `route` is as in "direct+via:en,es", `avoid` bars pivots, and a chain passes on `pivot_texts`
        translations. `also` has the same texts in other languages. `method` says how several engines or
        sources are joined. `cluster` is a Dask scheduler's address.
        """
        _require_count(n_best, "alternatives", MOST_ALTERNATIVES)
        _require_count(pivot_texts, "pivot texts", _MOST_PIVOT_TEXTS)
        if not isinstance(route, str):
            raise DragomanError('the route is one string, such as "auto" or "direct+via:en,es"')
        workers, lines = Workers(threads, progress), strings(texts)
        source, target = self.pair(source, target)
        columns = by_language(self._library.matrix, lines, source, target, also)
        barred, kinds = tuple(items(avoid)), tuple(items(engine))
        way = Way(tuple(columns), target, route, barred, kinds, guess, pivot_texts, method)
        translator, side_by_side = self._translator(way), zip(*columns.values(), strict=True)
        rows = list(zip(side_by_side, checked_contexts(contexts, len(lines)), strict=True))
        terms = self._glossary(glossary, source, target, workers.progress)
        asked = Asked(n_best, explain, check, terms, confidence)
        if cluster and rows:
            results = translator.on_cluster(cluster, rows, asked, threads, workers.progress)
        else:
            results = translator.translate(rows, asked, workers)
        return _heard(results, workers.progress)

    def translate_file(
        self,
        path: AnyPath,
        output: AnyPath | None = None,
        source: str | None = None,
        target: str | None = None,
        *,
        retarget: bool = False,
        **options: Unpack[_Options],
    ) -> "Report":
        """Translates a document, or a folder of them, and tells what the checks found.

        Without an `output`, it is written beside the input, with the target language in its name. `retarget`
        replaces the translations of a bilingual file that declares another target language.
        """
        from dragoman.model.documents import translate_files

        _require_known(options.keys(), "translate_file", "also")
        return translate_files(
            self, Path(path), Path(output) if output else None, source, target, retarget, dict(options)
        )

    def analyse(
        self,
        path: AnyPath,
        source: str | None = None,
        target: str | None = None,
        *,
        retarget: bool = False,
        progress: Progress | None = None,
    ) -> "Analysis":
        """Counts the words that `translate` would translate in a file or folder, by their best match."""
        from dragoman.model.analysis import Analyser

        return Analyser(self, source, target, retarget, progress or Progress()).analyse(Path(path))

    def pair(self, source: str | None = None, target: str | None = None) -> tuple[str, str]:
        """The model's tags for these languages, either of which may be left out where there is no choice."""
        return self._library.matrix.pair(source, target)

    def tokeniser(self, language: str) -> Tokeniser:
        return self._library.tokeniser(resolve(language, self._library.matrix.languages))

    def engine(
        self,
        source: str | None = None,
        target: str | None = None,
        name: str | None = None,
        guess: bool = True,
    ) -> PhraseEngine:
        """A pair's direct engine."""
        pair = self._library.matrix.pair(source, target)
        if pair not in self._library.pairs:
            raise DragomanError(
                f"{'-'.join(pair)} has no engine of its own; train one with --pairs", self.path
            )
        return self._library.engine(*pair, name, guess)

    def info(self) -> dict[str, Any]:
        """The languages, the engines, each pair's route, their dev scores, and the data, as JSON values."""
        return describe(self._library)

    def _glossary(self, terms: Terms | None, source: str, target: str, progress: Progress) -> Glossary | None:
        if not terms:
            return None
        glossary = load_glossary(terms, source, target, progress=progress)
        glossary.require_any([(source, target)])
        return glossary


def load(path: AnyPath, *, memory: float = DEFAULT_MEMORY) -> Model:
    """Opens a folder that `train` or `import_moses` made. Its engines keep within `memory` gigabytes."""
    return Model(path, memory)


def _require_known(given: Iterable[str], method: str, *barred: str) -> None:
    if unknown := [name for name in given if name not in _Options.__annotations__ or name in barred]:
        raise DragomanError(
            f"{method} has no option {unknown[0]!r}; alternatives has n_best, explain and also"
        )


def _require_count(count: int, what: str, most: int) -> None:
    if not 1 <= count <= most:
        raise DragomanError(f"the number of {what} must be from 1 to {most}, not {count}")


def _heard(results: Iterable[list[Translation]], progress: Progress) -> Iterator[list[Translation]]:
    """Passes each different note on, once."""
    told: set[str] = set()
    for line, translations in enumerate(results, 1):
        if translations[0].notes and not translations[0].text:
            raise DragomanError(f"no engine could translate line {line}: {'; '.join(translations[0].notes)}")
        for note in sorted(set(translations[0].notes) - told):
            told.add(note)
            progress.note(note)
        yield translations
