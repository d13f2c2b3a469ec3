"""moses.ini, for phrase-based models without factors."""

import math
import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.files import read_lines
from dragoman.progress import Progress

UNKNOWN_WORD_SCORE = -100
_TABLE, _REORDERING, _LM = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
_PENALTIES = ("UnknownWordPenalty", "WordPenalty", "PhrasePenalty", "Distortion")
_REORDERING_SCORES = 6
# The values that we can reproduce, as patterns. Nothing that is missing here is accepted.
_ARGUMENTS = {
    "name|path|num-features|table-limit|order|lazyken|load|tuneable|verbose|cache-size": ".*",
    "factor|input-factor|output-factor|oov-feature": "0",
    "type": "(wbe-|phrase-)?msd-bidirectional-fe(-allff)?",
}
_SECTIONS = {
    "feature|weight|distortion-limit|max-phrase-length": ".*",
    "input-factors|output-factors|inputtype": "0",
    "mapping": "(0 )?T 0",
    "search-algorithm": "0|1",
    # These steer Moses's own search, or what it reads and prints.
    "stack.*|cube-pruning-.*|beam-threshold|early-discarding-threshold|translation-option-threshold": ".*",
    "max-trans-opt-per-coverage|max-partial-trans-opt|threads|verbose|v|xml-input|input-file": ".*",
    "n-best-.*|distinct-nbest|report-.*|print-.*|output-hypo-score": ".*",
    ".*-cache(-size)?|min(phr|lexr)-memory": ".*",
}
_REFUSALS = {
    ".*factors?|mapping|Generation": "factors and several tables are not supported; train without them",
    "search-algorithm|non-terminals|max-chart-span": "the model is hierarchical; give a phrase-based one",
    "ProbingPT|PhraseDictionary(Compact|Binary|OnDisk)": f"the table is binarised; give its text to {_TABLE}",
    "SRILM|IRSTLM": f"only KenLM's scores are reproduced; write {_LM} here, with an ARPA file",
    "type": "this reordering type is not supported; train msd-bidirectional-fe",
    "property-index": "reordering scores within the phrase table are not read; give their own table as path=",
    "ttable-.*|lmodel-file|distortion-file|weight-[dltw]": "this syntax is obsolete; write [feature] lines",
    ".*": "Dragoman cannot reproduce this; remove it to import the rest",
}


class Configuration(NamedTuple):
    """The weights are Moses's, so those of the penalties apply to negative values."""

    table: Path
    table_weights: list[float]
    table_limit: int  # 0 for none
    reordering: Path | None
    reordering_weights: list[float]
    lms: list[Path]
    lm_weights: list[float]
    unknown_weight: float
    word_weight: float
    phrase_weight: float
    distortion_weight: float
    distortion_limit: int  # negative for none
    longest_phrase: int  # 0 where the file does not say


class _Line(NamedTuple):
    ini: Path
    number: int
    section: str
    text: str

    def error(self, message: str) -> DragomanError:
        return DragomanError(message, self.ini, self.number)

    def refusal(self, name: str, written: str) -> DragomanError:
        return self.error(f"{written}: {_entry(_REFUSALS, name)}")

    def integer(self, text: str, lowest: int) -> int:
        if not re.fullmatch("-?[0-9]{1,9}", text) or int(text) < lowest:
            raise self.error(f"{text!r} is not a whole number from {lowest} up; correct it")
        return int(text)


class _Feature(NamedTuple):
    line: _Line
    kind: str
    arguments: dict[str, str]
    weights: list[float]


def read_ini(ini: Path, most_lms: int, progress: Progress) -> Configuration:
    lines = list(_lines(ini))
    features = _features(lines)

    def of_kind(kind: str, fewest: int = 0, most: int = 1) -> list[_Feature]:
        found = [feature for feature in features if feature.kind == kind]
        if len(found) < fewest:
            raise DragomanError(f"there is no {kind} under [feature]; give a whole moses.ini", ini)
        if len(found) > most:
            raise found[most].line.error(f"at most {most} {kind} can be imported; remove or merge the others")
        return found

    def setting(section: str, default: int) -> int:
        return next((line.integer(line.text, default) for line in lines if line.section == section), default)

    (table,), reordering, lms = of_kind(_TABLE, 1), of_kind(_REORDERING), of_kind(_LM, 1, most_lms)
    unknown, word, phrase, distortion = ([f.weights[0] for f in of_kind(kind)] for kind in _PENALTIES)
    return Configuration(
        table=_file(table, progress),
        table_weights=table.weights,
        table_limit=table.line.integer(table.arguments.get("table-limit", "20"), 0),
        reordering=_file(reordering[0], progress) if reordering else None,
        reordering_weights=reordering[0].weights if reordering else [0.0] * _REORDERING_SCORES,
        lms=[_file(lm, progress) for lm in lms],
        lm_weights=[lm.weights[0] for lm in lms],
        unknown_weight=unknown[0] if unknown else 1.0,
        word_weight=sum(word),
        phrase_weight=sum(phrase),
        distortion_weight=sum(distortion),
        distortion_limit=setting("distortion-limit", -1),
        longest_phrase=setting("max-phrase-length", 0),
    )


def spell_ini(model: Configuration, lm_orders: list[int]) -> str:
    factors = "input-factor=0 output-factor=0"
    penalties = model.unknown_weight, model.word_weight, model.phrase_weight, model.distortion_weight
    features = [(kind, f"{kind}0", "", [weight]) for kind, weight in zip(_PENALTIES, penalties, strict=True)]
    table = f"num-features={len(model.table_weights)} {factors} table-limit={model.table_limit}"
    features.append((_TABLE, "TranslationModel0", f"{table} path={model.table}", model.table_weights))
    if model.reordering:
        kind = f"num-features={_REORDERING_SCORES} {factors} type=wbe-msd-bidirectional-fe-allff"
        features.append(
            (_REORDERING, f"{_REORDERING}0", f"{kind} path={model.reordering}", model.reordering_weights)
        )
    for number, (path, order, weight) in enumerate(zip(model.lms, lm_orders, model.lm_weights, strict=True)):
        features.append((_LM, f"LM{number}", f"factor=0 order={order} path={path}", [weight]))
    sections = {
        "input-factors": ["0"],
        "mapping": ["0 T 0"],
        "distortion-limit": [str(model.distortion_limit)],
        "max-phrase-length": [str(model.longest_phrase)],
        "feature": [f"{kind} name={name} {arguments}".strip() for kind, name, arguments, _ in features],
        "weight": [f"{name}= {' '.join(map(str, weights))}" for _, name, _, weights in features],
    }
    return "".join("\n".join(["", f"[{name}]", *lines, ""]) for name, lines in sections.items())


def _entry(table: dict[str, str], name: str) -> str | None:
    return next((value for names, value in table.items() if re.fullmatch(names, name)), None)


def _accepts(table: dict[str, str], name: str, value: str) -> bool:
    values = _entry(table, name)
    return bool(values and re.fullmatch(values, value))


def _lines(ini: Path) -> Iterator[_Line]:
    section = ""
    for number, written in enumerate(read_lines(ini), 1):
        line = _Line(ini, number, section, " ".join(written.partition("#")[0].split()))
        if heading := re.fullmatch(r"\[(.+)\]", line.text):
            section = heading[1]
            if not _entry(_SECTIONS, section):
                raise line.refusal(section, line.text)
        elif line.text and not section:
            raise line.error("expected a heading such as [feature]; give a moses.ini")
        elif line.text:
            if not _accepts(_SECTIONS, section, line.text):
                raise line.refusal(section, f"[{section}] {line.text}")
            yield line


def _features(lines: list[_Line]) -> list[_Feature]:
    weights = {line.text.partition("=")[0].strip(): line for line in lines if line.section == "weight"}
    features, seen = [], Counter[str]()
    for line in (line for line in lines if line.section == "feature"):
        kind, arguments = _parse_feature(line)
        name = arguments.get("name", f"{kind}{seen[kind]}")
        seen[kind] += "name" not in arguments
        if name not in weights and kind != "UnknownWordPenalty":
            raise line.error(f"{name} has no weights; add `{name}= ...` under [weight]")
        size = _REORDERING_SCORES if kind == _REORDERING else 1
        if kind == _TABLE:
            size = line.integer(arguments.get("num-features", "4"), 1)
        values = _parse_weights(weights.pop(name), size) if name in weights else [1.0]
        features.append(_Feature(line, kind, arguments, values))
    for name, line in weights.items():
        raise line.error(f"no feature is named {name}, and sparse weights are not supported; remove the line")
    return features


def _parse_feature(line: _Line) -> tuple[str, dict[str, str]]:
    kind, *written = line.text.split()
    if kind not in (_TABLE, _REORDERING, _LM, *_PENALTIES):
        raise line.refusal(kind, kind)
    arguments = {name: value for name, _, value in (argument.partition("=") for argument in written)}
    for name, value in arguments.items():
        if not _accepts(_ARGUMENTS, name, value):
            raise line.refusal(name, f"{name}={value}")
    return kind, arguments


def _parse_weights(line: _Line, size: int) -> list[float]:
    try:
        weights = [float(weight) for weight in line.text.partition("=")[2].split()]
    except ValueError:
        weights = []
    if len(weights) != size or not all(map(math.isfinite, weights)):
        raise line.error(f"expected {size} number{'s' * (size > 1)} after the name; correct the weights")
    return weights


def _file(feature: _Feature, progress: Progress) -> Path:
    line, written = feature.line, feature.arguments.get("path")
    if not written:
        raise line.error(f"{feature.kind} names no file; add path=")
    named = line.ini.parent / os.path.expandvars(written)
    for place in (named, line.ini.parent / named.name):
        for path in (place, Path(f"{place}.gz")):  # Moses tries the suffix too
            if path.is_file():
                if place != named:
                    progress.note(f"{written} does not exist; using {path}")
                return path
    raise line.error(f"there is no file {named}; give the path of the text file, not of a binarised one")
