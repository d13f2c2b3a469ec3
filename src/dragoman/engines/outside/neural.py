"""A translation model in CTranslate2's format."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from dragoman.combination.ballots import Hypothesis
from dragoman.engines.outside.pieces import Conventions, Frame
from dragoman.engines.outside.service import HOLE, Answer, OutsideError, Query, Service
from dragoman.kernels.workers import Workers

_BEAM = 6
_BATCH_PIECES, _LENGTH_STEP = 512, 16
_LONGEST = 400  # pieces; most models have 512 positions
_CONTROL = re.compile(r"▁?<(?:pad|/?s|extra_id_[0-9]+)>")


class Neural(Service):
    def __init__(self, folder: Path) -> None:
        if not all(map(find_spec, ("ctranslate2", "sentencepiece", "tokenizers"))):
            raise OutsideError(
                'neural models need the neural extra; install it with: pip install ".[neural]"'
            )
        import ctranslate2

        if not (folder / "model.bin").is_file():
            raise OutsideError(
                "no CTranslate2 model is here; make one with ct2-transformers-converter", folder
            )
        try:
            self._conventions = Conventions(folder)
            self._model = ctranslate2.Translator(
                str(folder), compute_type="auto", inter_threads=Workers().threads, intra_threads=1
            )
        except OutsideError:
            raise
        except Exception as error:  # the libraries have no class of their own
            cause = " ".join(str(error).split())
            raise OutsideError(f"cannot load the model ({cause}); convert it again", folder) from None
        self._frame, self._knows = cache(self._conventions.frame), cache(self._has_pieces_for)

    def can_spell(self, text: str) -> bool:
        return all(map(self._knows, text))

    def translate(self, queries: Sequence[Query], source: str, target: str) -> list[Answer]:
        frame = self._frame(source, target)
        answers: list[Answer] = [[] for _ in queries]
        texts = [self._split(query.text) for query in queries]
        # A batch has one limit on its output, which must depend on nothing but each sentence.
        steps = sorted(
            (len(own) // _LENGTH_STEP, row) for row, own in enumerate(texts) if len(own) <= _LONGEST
        )
        for step, entries in groupby(steps, lambda entry: entry[0]):
            rows = [row for _, row in entries]
            limit = min(3 * _LENGTH_STEP * (step + 1), _LONGEST + 100)
            decoded = self._decode([texts[row] for row in rows], frame, limit)
            for row, answer in zip(rows, decoded, strict=True):
                if all(HOLE in text for text, _ in answer):
                    answer += self._decode([texts[row]], frame, limit, disable_unk=True)[0]
                answers[row] = answer
        return answers

    def _decode(self, texts: Sequence[list[str]], frame: Frame, limit: int, **options: bool) -> list[Answer]:
        try:
            results = self._model.translate_batch(
                [frame.before + pieces + frame.after for pieces in texts],
                [frame.target_prefix] * len(texts) if frame.target_prefix else None,
                max_batch_size=_BATCH_PIECES,
                batch_type="tokens",
                beam_size=_BEAM,
                num_hypotheses=_BEAM,
                max_decoding_length=limit,
                return_end_token=True,
                return_scores=True,
                **options,
            )
        except (RuntimeError, ValueError) as error:
            raise OutsideError(f"CTranslate2 failed ({error}); convert the model again") from None
        return [self._finished(result, len(frame.target_prefix)) for result in results]

    def _finished(self, result: Any, prefix: int) -> Answer:
        """A translation that runs into the limit is looping. Scores come as means over the pieces."""
        return [
            Hypothesis(self._join(pieces[prefix:-1]), score * len(pieces))
            for pieces, score in zip(result.hypotheses, result.scores, strict=True)
            if pieces[-1:] == [self._conventions.end]
        ]

    def _split(self, text: str) -> list[str]:
        return self._conventions.pieces.split(text.encode(errors="replace").decode())

    def _join(self, pieces: Sequence[str]) -> str:
        unknown = self._conventions.unknown
        return self._conventions.pieces.join(
            [HOLE if piece == unknown else piece for piece in pieces if not _CONTROL.fullmatch(piece)]
        )

    def _has_pieces_for(self, character: str) -> bool:
        pieces = self._split(character)
        return self._conventions.unknown not in pieces and self._conventions.known.issuperset(pieces)
