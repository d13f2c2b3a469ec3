"""How voters are written: direct, via:en, table:en, an outside engine's name, or via:en@name."""

import re
from collections.abc import Collection

from dragoman.errors import DragomanError
from dragoman.text.languages import resolve

AUTO, DIRECT, VIA = "auto", "direct", "via"
BRIDGES = ("table", "data")
_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")
_TAKEN = {AUTO, DIRECT, VIA, *BRIDGES, "phrase", "ngram", "word", "example", "memory", "correction", "copy"}


def parse_voters(text: str, languages: Collection[str], names: Collection[str]) -> list[str]:
    """`names` are those of the outside engines."""
    voters = []
    for term in text.split("+"):
        way, _, pivots = (part.strip() for part in term.partition(":"))
        way = way.lower()
        if way not in ((VIA, *BRIDGES) if pivots else (DIRECT, *names)):
            forms = ", ".join([AUTO, DIRECT, *names, "via:en", "via:en,es"])
            raise DragomanError(f"{text!r} is not a route; write {forms} or direct+via:en,es")
        listed = ([part.strip() for part in own.split("@")] for own in pivots.split(",") if own.strip())
        ways = ["@".join([f"{way}:{resolve(tag, languages)}", *map(str.lower, own)]) for tag, *own in listed]
        voters += ways if pivots else [way]
    return list(dict.fromkeys(voters))


def pivot_of(voter: str) -> str:
    return voter.partition(":")[2].partition("@")[0]


def outside_in(voter: str) -> list[str]:
    """The names of its outside engines."""
    return voter.split("@")[1:] if ":" in voter or voter == DIRECT else [voter]


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name) or name in _TAKEN:
        raise DragomanError(f"an engine cannot be called {name!r}; choose a short word such as t5 or my-llm")
