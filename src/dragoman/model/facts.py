"""What `info` tells of a model."""

from typing import Any

from dragoman.model.consent import has_consent
from dragoman.model.folder import FORMAT
from dragoman.model.library import Library
from dragoman.model.manifest import DEFAULT_ENGINE, PairEntry
from dragoman.model.routes import Matrix, Route
from dragoman.model.voters import outside_in


def describe(library: Library) -> dict[str, Any]:
    manifest, matrix = library.manifest, library.matrix
    return {
        "format": FORMAT,
        "bytes": sum(file.size for file in library.files.values()),
        "holds_training_text": bool(manifest.memory),
        "languages": {
            tag: {"words": entry.words, "pretokenised": entry.pretokenised}
            for tag, entry in manifest.languages.items()
        },
        "pairs": list(map(_of_pair, manifest.pairs)),
        "bridges": list(map(_of_pair, manifest.bridges)),
        "pivots": list(manifest.hubs),
        "barred": list(manifest.barred),
        "routes": [_of_route(matrix, *pair) for pair in _served(matrix)],
        "outside": describe_outside(matrix),
        "multi_source": [
            {name: value for name, value in entry._asdict().items() if name != "file"}
            for entry in manifest.multi_source
        ],
        "glossary_entries": len(library.glossary.concepts),
        "data": manifest.data,
    }


def describe_outside(matrix: Matrix) -> list[dict[str, Any]]:
    """`consent` is whether this user may use it, and `in_auto` has the pairs whose default route does."""
    routes = {
        "-".join(pair): matrix.route(*pair).voters for pair in _served(matrix) if matrix.outside.entries
    }
    return [
        {field: value for field, value in entry._asdict().items() if field != "stamp"}
        | {
            "pairs": list(map("-".join, entry.pairs)),
            "consent": has_consent(entry),
            "in_auto": [pair for pair, own in routes.items() if any(name in outside_in(v) for v in own)],
        }
        for name, entry in matrix.outside.entries.items()
    ]


def _served(matrix: Matrix) -> list[tuple[str, str]]:
    """By `auto`."""
    return [pair for pair in sorted(matrix.pairs) if matrix.allowed(*pair) or matrix.allowed_outside(*pair)]


def _of_pair(pair: PairEntry) -> dict[str, Any]:
    own = {name: value for name, value in pair._asdict().items() if name not in ("tables", "alignment")}
    return own | {"engines": list(pair.engines), "networks": bool(pair.engines[DEFAULT_ENGINE].judges)}


def _of_route(matrix: Matrix, source: str, target: str) -> dict[str, Any]:
    """`weights` is "tuned", "borrowed" from the pair `lender`, "default", or "" where nothing votes."""
    voters, _, tuned, *_ = route = matrix.route(source, target)
    legs = matrix.legs(source, target, voters[0])
    own = tuned and tuned.source == source
    lone = legs[0].dev_scores.get("bleu") if len(voters) == len(legs) == 1 else None
    return {
        "source": source,
        "target": target,
        "route": str(route),
        "available": str(Route(matrix.all_voters(source, target))),
        "dev_bleu": tuned.dev_bleu if tuned and own and tuned.voters == voters else lone,
        "weights": "tuned" if own else "borrowed" if tuned else "default" * (len(voters) > 1),
        "lender": f"{tuned.source}-{target}" if tuned and not own else None,
    }
