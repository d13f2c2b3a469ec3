"""Users' text, made safe to show."""

import re

from rich.cells import cell_len

# Controls, line breaks, overrides of direction, and what XML cannot hold.
_HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def visible(text: str) -> str:
    """With an escape such as \\x1b for each character that a terminal would act on."""
    return _HIDDEN.sub(lambda found: ascii(found[0])[1:-1], text)


def padded(cell: str, width: int, left: bool = True) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left else padding + cell
