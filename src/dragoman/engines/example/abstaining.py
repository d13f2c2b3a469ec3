"""What stands for a translation where every engine has abstained."""

from dragoman.engines.base import Translation
from dragoman.text.checks import Flag
from dragoman.text.segments import Link, Span, Tokeniser

ABSTENTION = Translation(
    "", 0.0, "no", flags=[Flag("no example", "the memory has nothing close, so it is not translated")]
)


def or_source(translation: Translation, source: str, tokeniser: Tokeniser) -> Translation:
    """A document keeps the text that was not translated, with its tags where they were."""
    if translation.engine != ABSTENTION.engine:
        return translation
    spans = (Span(token.start, token.end) for token in tokeniser.segment(source).tokens)
    return translation._replace(text=source, links=[Link(span, span) for span in spans])
