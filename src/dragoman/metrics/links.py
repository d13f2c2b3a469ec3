"""Word links against a gold standard with sure and possible links (Och and Ney 2003)."""

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.fields import Text, name_of
from dragoman.formats.links import SURE, link_keys, read_links
from dragoman.formats.tokenised import require_as_many
from dragoman.progress import Progress

_TELLING_LINES = 10  # with fewer, a gold standard may leave out every first word by chance


def score_links(
    links: Text, gold: Text, *, one_based: bool = False, progress: Progress | None = None
) -> dict[str, float]:
    """Precision, recall, F and the alignment error rate, in percent. `one_based` is about the gold alone."""
    found, wanted = read_links(links), read_links(gold, one_based)
    require_as_many(links, found.rows, gold, wanted.rows)
    keys, possible = link_keys(found), link_keys(wanted)
    sure = possible[wanted.values["score"] == SURE]
    if not len(sure):
        raise DragomanError("the gold standard has no sure link; write sure links as 0-0 1-2", name_of(gold))
    starts_at_one = wanted.values["source"].all() and wanted.values["target"].all()
    if progress and starts_at_one and not one_based and wanted.rows >= _TELLING_LINES:
        progress.note(f"{name_of(gold)} never links word 0; if it counts from 1, give --one-based")
    right, recalled = (int(np.isin(keys, some, assume_unique=True).sum()) for some in (possible, sure))
    precision, recall = 100 * right / max(len(keys), 1), 100 * recalled / len(sure)
    return {
        "precision": precision,
        "recall": recall,
        "f": 2 * precision * recall / (precision + recall or 1),
        "aer": 100 - 100 * (right + recalled) / (len(keys) + len(sure)),
    }
