"""The messages of paired JSON files, which have their keys in common."""

from collections import defaultdict
from collections.abc import Iterator

from dragoman.formats.units import Unit
from dragoman.model.paired.pairing import Versions
from dragoman.model.paired.texts import Text, line_of
from dragoman.progress import Progress


def message_units(groups: list[tuple[str, Versions]], progress: Progress) -> Iterator[Unit]:
    """If a message has more branches in one language, as plurals do, only the last are paired."""
    count = 0
    for hub, group in groups:
        by_key = {language: _by_key(text) for language, text in group.texts.items()}
        for key, own in by_key.pop(hub).items():
            found = {language: theirs[key] for language, theirs in by_key.items() if key in theirs}
            for at, (text, place) in enumerate(own):
                if at == len(own) - 1:
                    texts = {tag: theirs[-1][0] for tag, theirs in found.items()}
                else:
                    texts = {tag: theirs[at][0] for tag, theirs in found.items() if len(theirs) == len(own)}
                if texts:
                    count += 1
                    yield Unit({hub: text} | texts, group.texts[hub].name, line_of(place, count), context=key)
    if groups:
        progress.note(f"paired {count:,} message(s) by key, in {len(groups):,} set(s) of message files")


def _by_key(text: Text) -> dict[str, list[tuple[str, str]]]:
    messages = defaultdict(list)
    for passage, line in zip(text.passages(), text.lines(), strict=True):
        messages[passage.context].append((line.strip(), passage.place))
    return messages
