"""How a converted model wants its text: in which pieces, and with what to name the languages."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dragoman.engines.outside.service import OutsideError
from dragoman.text.language_names import english_name
from dragoman.text.languages import as_tag, variants

_PIECE_MODELS = ("source.spm", "spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "spm.model")
_CODE = re.compile(r"[a-z]{2,3}(?:_[A-Z][A-Za-z]{1,3})?")
_BYTE = re.compile(r"<0x[0-9A-F]{2}>")


class Pieces(NamedTuple):
    split: Callable[[str], list[str]]
    join: Callable[[list[str]], str]


class Frame(NamedTuple):
    """What goes around a sentence's pieces."""

    before: list[str]
    after: list[str]
    target_prefix: list[str]


class Conventions:
    """Read off the folder, since a converted model does not say what it is."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._config = folder, json.loads((folder / "config.json").read_bytes())
        self.pieces, self.known = _pieces(folder), _vocabulary(folder)
        self.end, self.unknown = self._config.get("eos_token", "</s>"), self._config.get("unk_token", "<unk>")

    def frame(self, source: str, target: str) -> Frame:
        end = [] if self._config.get("add_source_eos") else [self.end]
        if len(codes := self._codes("__", "__") or self._codes("", "", "_")) > 1:  # M2M-100; NLLB and mBART
            return Frame([self._token(source, codes)], end, [self._token(target, codes)])
        if codes := self._codes(">>", "<<") or self._codes("<2", ">"):  # OPUS-MT with many targets; MADLAD
            return Frame([self._token(target, codes)], end, [])
        if {"<extra_id_0>", "▁<extra_id_0>"} & self.known:  # T5
            names = (english_name(tag.partition("-")[0]) for tag in (source, target))
            return Frame(self.pieces.split("translate {} to {}:".format(*names)), end, [])
        return Frame([], end, [])

    def _codes(self, before: str, after: str, within: str = "") -> dict[str, str]:
        """The language tokens of this shape, by their tags."""
        shaped = (token for token in sorted(self.known) if token.startswith(before) and token.endswith(after))
        codes = (
            (token.removeprefix(before).removesuffix(after), token) for token in shaped if within in token
        )
        return {
            tag: token
            for code, token in codes
            if _CODE.fullmatch(code) and (tag := as_tag(code.removesuffix("_XX")))
        }

    def _token(self, language: str, codes: dict[str, str]) -> str:
        if found := variants(language, codes):
            return codes[found[0]]
        raise OutsideError(f"this model has no token for {language}; give a pair that it knows", self._folder)


def _pieces(folder: Path) -> Pieces:
    for name in _PIECE_MODELS:
        if (folder / name).is_file():
            return _sentencepiece(folder / name)
    if (folder / "tokenizer.json").is_file():
        return _tokenizers(folder / "tokenizer.json")
    raise OutsideError(
        "the tokeniser is missing; copy in the original's tokenizer.json or SentencePiece model", folder
    )


def _sentencepiece(file: Path) -> Pieces:
    from sentencepiece import SentencePieceProcessor

    source = SentencePieceProcessor(model_file=str(file))
    return Pieces(lambda text: source.encode(text, out_type=str), _joined)


def _tokenizers(file: Path) -> Pieces:
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_file(str(file))
    tokeniser.no_truncation()
    tokeniser.no_padding()
    join = tokeniser.decoder.decode if tokeniser.decoder else _joined
    return Pieces(lambda text: tokeniser.encode(text, add_special_tokens=False).tokens, join)


def _joined(pieces: list[str]) -> str:
    spelt = (bytes.fromhex(piece[3:5]) if _BYTE.fullmatch(piece) else piece.encode() for piece in pieces)
    return b"".join(spelt).decode(errors="replace").replace("▁", " ")


def _vocabulary(folder: Path) -> set[str]:
    """Of the source. Older converters wrote lines."""
    for file in (
        folder / f"{side}_vocabulary.{kind}" for side in ("shared", "source") for kind in ("json", "txt")
    ):
        if file.is_file():
            text = file.read_text("utf-8")
            return set(json.loads(text) if file.suffix == ".json" else text.split("\n"))
    raise OutsideError("the vocabulary is missing; convert the model again", folder)
