"""The word links of one bead: proposed by the linker, and corrected by a person."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from dragoman.engines.linker import Linker
from dragoman.engines.no_words import NoWords, bare_orthography
from dragoman.engines.word_list import WordList
from dragoman.errors import DragomanError
from dragoman.model.model import Model

MOST_TOKENS = 400  # of one side

WordLink = tuple[int, int, bool]  # the source's token, the target's, and whether it is sure or only possible


class WordLinks(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[WordLink]
    by: str  # "model", "spelling" or "hand"

    def corrected(self, links: Iterable[WordLink]) -> "WordLinks":
        sure = {(i, j): is_sure for i, j, is_sure in links}
        if not all(0 <= i < len(self.source) and 0 <= j < len(self.target) for i, j in sure):
            raise DragomanError("a link is past its sentence's end; count the tokens from 0")
        return self._replace(links=[(*ends, sure[ends]) for ends in sorted(sure)], by="hand")


def propose_links(model: Model, languages: Sequence[str], texts: Sequence[str]) -> WordLinks:
    if not all(texts):
        raise DragomanError("this bead has only one side, so it has no word links")
    word_list, step = _word_list(model, languages)
    source, target = (
        orthography.tokeniser.segment(text)
        for orthography, text in zip((word_list.source, word_list.target), texts[::step], strict=True)
    )
    if max(len(source.pieces), len(target.pieces)) > MOST_TOKENS:
        raise DragomanError(
            f"words can be linked in beads of up to {MOST_TOKENS} words a side; split this one"
        )
    (links,) = Linker(word_list).link([source], [target])
    ours, theirs = ([token.text for token in side.tokens] for side in (source, target)[::step])
    by = "spelling" if isinstance(word_list, NoWords) else "model"
    return WordLinks(ours, theirs, sorted((i, j, True) for i, j in links[:, ::step].tolist()), by)


def _word_list(model: Model, languages: Sequence[str]) -> tuple[WordList, int]:
    """And -1 if it is for the opposite direction, or else 1."""
    for step in (1, -1):
        with suppress(DragomanError):
            return model.word_list(*languages[::step]), step
    return NoWords(*map(bare_orthography, languages)), 1
