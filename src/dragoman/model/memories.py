"""A model's translation memory, pair by pair, kept in step with its corrections."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import groupby, product
from threading import RLock

import numpy as np

from dragoman.corpus.columns import Column, filled
from dragoman.engines.base import Engine
from dragoman.engines.recall.engine import RecallEngine
from dragoman.engines.recall.examples import Examples
from dragoman.kernels.ragged import Array
from dragoman.memory.corrections import Correction, Forgotten, Seen, Store
from dragoman.memory.holdings import Holding
from dragoman.memory.learnt import Learnt, extended
from dragoman.memory.search import PairMemory
from dragoman.memory.shelf import Shelf
from dragoman.memory.store import Memory
from dragoman.memory.trained import Trained
from dragoman.model.library import Library
from dragoman.text.languages import variants

Pair = tuple[str, str]
_LONG = 600  # bytes


class Memories:
    """Threads may share it, and it sees what other processes learn."""

    def __init__(self, library: Library) -> None:
        self.store, self._library, self._lock = Store(library.path), library, RLock()
        self._stamp: object = None
        self._seen = Seen()
        self._learnt: dict[Pair, list[Learnt]] = {}
        self._waiting: dict[Pair, list[tuple[Correction, bytes]]] = defaultdict(list)
        self._forgotten: list[Forgotten] = []
        self._shelves: dict[str, Shelf] = {}
        self._whole: dict[Pair, Trained | None] = {}
        self._remaining: dict[Pair, Trained | None] = {}
        self._examples: dict[Pair, Examples] = {}

    def of(self, source: str, target: str, trained: bool = True) -> PairMemory:
        with self._lock:
            self._catch_up()
            pair = source, target
            if added := self._waiting.pop(pair, None):
                self._learnt[pair] = extended(self._learnt.get(pair, []), added)
            holdings: list[Holding] = [own] if trained and (own := self._remaining_of(pair)) else []
            holdings += self._learnt.get(pair, [])
        steers = [source, target] not in self._library.manifest.unsteered
        return PairMemory(
            self._library.orthography(source), self._library.orthography(target), holdings, steers
        )

    def recalling(self, engine: Engine, source: str, target: str, trained: bool = True) -> Engine:
        memory, outside = partial(self.of, source, target, trained), self._library.manifest.outside
        return RecallEngine(engine, memory, self.examples(source, target), {own.name for own in outside})

    def examples(self, source: str, target: str) -> Examples:
        if (source, target) not in self._examples:
            self._examples[source, target] = Examples(self._library.word_list(source, target))
        return self._examples[source, target]

    def trained(self, source: str, target: str) -> Trained | None:
        """Without the forgotten units."""
        with self._lock:
            self._catch_up()
            return self._remaining_of((source, target))

    def _remaining_of(self, pair: Pair) -> Trained | None:
        if pair not in self._remaining:
            if (own := self._holding(pair)) and self._forgotten:
                own = own._replace(usable=own.usable & ~np.isin(own.source.units, self._forgotten_units()))
            self._remaining[pair] = own
        return self._remaining[pair]

    def _catch_up(self) -> None:
        if (stamp := self.store.stamp()) and stamp == self._stamp:
            return
        self._seen, whole, added, forgotten = self.store.changes(self._seen)
        if whole:
            self._learnt, self._waiting = {}, defaultdict(list)
            self._remaining = self._remaining if forgotten == self._forgotten else {}
            self._forgotten = forgotten
        serving: dict[Pair, list[Pair]] = {}
        for correction, hashes in added:
            if (tags := (correction.source_language, correction.target_language)) not in serving:
                serving[tags] = list(product(self._serving(tags[0]), self._serving(tags[1])))
            for pair in serving[tags]:
                self._waiting[pair].append((correction, hashes))
        self._stamp = stamp

    def _serving(self, tag: str) -> list[str]:
        languages = self._library.matrix.languages
        return [tag] if tag in languages else variants(tag, languages)[:1]

    def _holding(self, pair: Pair) -> Trained | None:
        if pair not in self._whole:
            manifest = self._library.manifest  # an outside engine may bring a language that it has no text in
            self._whole[pair] = (
                self._open(pair) if manifest.memory and manifest.languages.keys() >= set(pair) else None
            )
        return self._whole[pair]

    def _open(self, pair: Pair) -> Trained | None:
        memory = self._memory
        source, target = (memory.column(self._variants(tag)) for tag in pair)
        usable = (filled([target], len(memory.lines))[source.units] > 0) & (source.texts.lengths > 0)
        if not usable.any():
            return None
        return Trained(
            memory, source, target, self._shelf(pair[0]), usable, self._suspects(pair, source, target)
        )

    def _suspects(self, pair: Pair, source: Column, target: Column) -> Array:
        """By unit: whether training found that one side does not translate the other."""
        library, suspect = self._library, np.zeros(len(self._memory.lines), np.bool_)
        own = [entry for tags, entry in library.pairs.items() if set(tags) == set(pair)]
        for entry in own[:1] or [entry for tags, entry in library.pairs.items() if set(tags) & set(pair)]:
            for units in library.files[entry.alignment].read(dict[str, Array], "suspects").values():
                suspect[units] = True
        if own:  # what else it passed over is lopsided or out of step, unless it is only long or held out
            passed_over = ~self._withheld(pair[0]) & ~self._withheld(pair[1])
            passed_over[library.files[own[0].alignment].read(Array, "units")] = False
            long = [
                filled([side.take(np.flatnonzero(side.texts.lengths > _LONG))], len(suspect))
                for side in (source, target)
            ]
            suspect |= passed_over & (long[0] * long[1] == 0)
        return suspect

    def _withheld(self, language: str) -> Array:
        """By unit."""
        cut = self._library.manifest.cut
        return (
            self._library.files[cut].read(dict[str, Array], "withheld")[language]
            if cut
            else np.zeros(len(self._memory.lines), np.bool_)
        )

    def _forgotten_units(self) -> Array:
        found = [np.zeros(0, np.int32)]
        languages = self._library.matrix.languages
        for (source, target), own in groupby(
            sorted(self._forgotten), lambda own: (own.source_language, own.target_language)
        ):
            gone = list(own)
            for pair in product(variants(source, languages), variants(target, languages)):
                if whole := self._holding(pair):
                    found.append(whole.units_of(gone))
        return np.concatenate(found)

    def _variants(self, language: str) -> Sequence[str]:
        if tags := self._library.manifest.languages[language].variants:
            return tags
        from dragoman.model.sources import variants_of

        return variants_of(self._memory, language, self._library.matrix.languages)

    def _shelf(self, language: str) -> Shelf:
        """That of a model which stores none is made now."""
        entry, files = self._library.manifest.languages[language], self._library.files
        if language not in self._shelves and entry.shelf:
            self._shelves[language] = files[entry.shelf].read(Shelf)
        elif language not in self._shelves:
            from dragoman.model.indexing import Text, shelf

            column = self._memory.column(self._variants(language))
            learnt = column.units[~self._withheld(language)[column.units]]
            self._shelves[language] = shelf(column, learnt, files[entry.text].read(Text))
        return self._shelves[language]

    @cached_property
    def _memory(self) -> Memory:
        return self._library.files[self._library.manifest.memory].read(Memory)
