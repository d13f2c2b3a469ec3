"""The training plan for what joins several engines, once those are trained."""

from collections.abc import Sequence

from dragoman.formats.arrays import as_json
from dragoman.kernels.workers import Workers
from dragoman.model.folder import Draft, Generation
from dragoman.model.held_out import HeldOut
from dragoman.model.library import Library
from dragoman.model.manifest import Manifest, MultiSourceEntry
from dragoman.model.multi_source import multi_source
from dragoman.tune.tuner import FEWEST_SENTENCES

_MOST_SOURCES = 4


class Joiner:
    def __init__(self, draft: Draft, manifest: Manifest, workers: Workers) -> None:
        self._draft, self._manifest, self._workers = draft, manifest, workers
        self._library = Library(draft.folder, Generation.of(draft.folder, manifest))
        self._dev = self._library.files[manifest.dev].read(HeldOut)

    def tune_what_is_cheap(self) -> Manifest:
        """Multi-source translation into one language: the one with the most sources, or of those English."""
        sources: dict[str, list[str]] = {}
        for pair in sorted(self._manifest.pairs, key=lambda pair: -pair.dev_scores.get("bleu", 0)):
            sources.setdefault(pair.target, []).append(pair.source)
        target = max(sorted(sources), key=lambda tag: (len(sources[tag]), tag == "en"))
        entry = self.multi_source(sources[target][:_MOST_SOURCES], target)
        return self._manifest._replace(multi_source=[entry] if entry else [])

    def multi_source(self, sources: Sequence[str], target: str) -> MultiSourceEntry | None:
        """None where too little of the dev set has all the languages."""
        lines = self._dev.lines(sources, target)
        if len(sources) < 2 or len(lines[target]) < FEWEST_SENTENCES:
            return None
        inputs = (
            [as_json(self._library.pairs[source, target]) for source in sources],
            self._manifest.languages[target],
            lines,
        )
        title = f"Tuning {'+'.join(sources)}-{target}"
        file, tunings = self._draft.stage(title, inputs, multi_source, self._library, lines, self._workers)
        scores = tunings.dev_scores
        return MultiSourceEntry(target, list(sources), max(scores, key=scores.__getitem__), file, scores)
