"""Makes what a user says of an outside engine into its entry in the manifest."""

import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.files import AnyPath
from dragoman.model.folder import digest
from dragoman.model.manifest import APERTIUM, CHAT, CTRANSLATE2, Manifest, OutsideEntry
from dragoman.model.outside_ways import OutsideWays, is_remote
from dragoman.model.voters import require_name
from dragoman.text.languages import as_tag, parse_pair, variants

DEFAULT_TIMEOUT = 60.0  # seconds
_LONGEST_TIMEOUT = 86_400
_VARIABLE = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def place_of(folder: Path, given: Mapping[str, AnyPath]) -> tuple[str, str]:
    """The kind of engine, and where it is. A folder within the model's moves with it."""
    if len(given) != 1:
        raise DragomanError("give one of --ctranslate2, --libretranslate, --chat and --apertium")
    ((kind, place),) = given.items()
    if kind == CTRANSLATE2:
        path, home = Path(place).expanduser().resolve(), folder.resolve()
        return kind, str(path.relative_to(home) if path.is_relative_to(home) else path)
    if kind == APERTIUM:
        return kind, str(place)
    from dragoman.engines.outside import chat, libretranslate, web

    return kind, web.plain_address(str(place), chat.ENDPOINT if kind == CHAT else libretranslate.ENDPOINT)


def require_sound(entry: OutsideEntry) -> None:
    require_name(entry.name)
    if (entry.kind == CHAT) != bool(entry.model):
        raise DragomanError("--chat and --chat-model go together; give the server and the model's name there")
    if entry.key_variable and not is_remote(entry):
        raise DragomanError("only a server takes a key; leave out --key-env")
    if entry.key_variable and not _VARIABLE.fullmatch(entry.key_variable):
        raise DragomanError("--key-env takes the name of an environment variable, not the key itself")
    if not 0 < entry.timeout <= _LONGEST_TIMEOUT:
        raise DragomanError(f"the time-out is in seconds, above 0 and up to {_LONGEST_TIMEOUT:,}")


def completed(entry: OutsideEntry, pairs: Sequence[str], folder: Path, manifest: Manifest) -> OutsideEntry:
    """With its pairs in the model's tags, and a stamp that stays for as long as it translates alike."""
    if not manifest.memory:
        raise DragomanError("an imported model takes tokenised text, which outside engines do not", folder)
    entry = entry._replace(pairs=_pairs(entry, pairs, manifest))
    mark = digest([entry.kind, entry.place, entry.model, _weights(folder, entry)])
    stamps = (own.stamp for own in manifest.outside if own.name == entry.name and own.stamp.startswith(mark))
    return entry._replace(stamp=next(stamps, mark + secrets.token_hex(16)))


def _pairs(entry: OutsideEntry, given: Sequence[str], manifest: Manifest) -> list[list[str]]:
    known = OutsideWays(manifest).languages

    def served(pair: Sequence[str]) -> tuple[str, ...]:
        return tuple((variants(tag, known) or [tag])[0] for tag in pair)

    def read(text: str) -> tuple[str, ...]:
        pair = parse_pair(text, known)
        return served(pair) if len(set(served(pair))) == 2 else pair  # pt to pt-BR stays two languages

    pairs = list(dict.fromkeys(map(read, given)))
    tags = [tag for side in entry.place.split("-")[:2] if (tag := as_tag(side.partition("_")[0]))]
    if entry.kind == APERTIUM and len(set(tags)) == 2:
        own = read(":".join(tags))
        if len(pairs) > 1 or pairs == [own[::-1]]:
            raise DragomanError(
                f"Apertium's {entry.place} is for {'-'.join(own)} alone; add one for each pair"
            )
        pairs = pairs or [own]
    if not pairs and len(manifest.pairs) == 1:
        pairs = [manifest.pairs[0][:2]]
    if not pairs:
        raise DragomanError("say which pairs the engine translates, as in --pairs en-de,de-en")
    return list(map(list, pairs))


def _weights(folder: Path, entry: OutsideEntry) -> list[int]:
    """Tells a neural model from a later one in its folder."""
    file = folder / entry.place / "model.bin"
    return (
        [file.stat().st_size, file.stat().st_mtime_ns] if entry.kind == CTRANSLATE2 and file.is_file() else []
    )
