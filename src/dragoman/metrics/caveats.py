"""Notes on scores that are right by their definition and still mislead."""

from collections.abc import Iterator

from dragoman.metrics import bleu
from dragoman.metrics.batch import Lines
from dragoman.metrics.comparison import Comparison
from dragoman.metrics.words import tokeniser_for
from dragoman.text.characters import UNSPACED_SCRIPTS

_SAMPLED_LINES, _SAMPLED_CHARACTERS = 50, 100
_FIRST_UNSPACED = "\u0e00"


def caveats(comparison: Comparison) -> Iterator[str]:
    statistics, references = comparison.statistics, comparison.references
    split_by_language = tokeniser_for(comparison.language) != "13a"
    unspaced = split_by_language or looks_unspaced(references[0])
    if unspaced and not split_by_language and statistics.keys() & {"bleu", "wer", "prf"}:
        yield (
            "The references are in a script without spaces, so whole clauses count as words; "
            "give their language, as in --to zh."
        )
    if unspaced and "ter" in statistics:
        yield (
            "TER finds words only at spaces, as in sacreBLEU, so it says little about this script; "
            "use WER or chrF."
        )
    if "bleu" in statistics:
        longest_ngrams = statistics["bleu"][:, :, 2 * bleu.ORDER - 1].sum(axis=1)
        if short := [
            name for name, count in zip(comparison.systems, longest_ngrams, strict=True) if not count
        ]:
            yield f"BLEU is 0 because no line of {', '.join(short)} has four words; use chrF for short texts."
    for number, lines in enumerate(references, 1):
        if empty := [line for line, text in enumerate(lines, 1) if not text or text.isspace()]:
            yield (
                f"Reference {number} is empty on {len(empty):,} of {len(lines):,} lines, first on line "
                f"{empty[0]}. An empty line counts as a translation with no words."
            )


def looks_unspaced(lines: Lines) -> bool:
    sample = "".join(line[:_SAMPLED_CHARACTERS] for line in lines[:: len(lines) // _SAMPLED_LINES + 1])
    if 2 * sum(character >= _FIRST_UNSPACED for character in sample) <= len(sample):
        return False  # which spares most texts the import
    import regex

    # Text that has been cut into words already has a space every few characters.
    return (
        2 * len("".join(regex.findall(f"[{UNSPACED_SCRIPTS}]", sample))) > len(sample) > 6 * sample.count(" ")
    )
