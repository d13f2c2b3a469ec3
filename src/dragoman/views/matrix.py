"""The language matrix: each pair's route and dev score, as a table and as a heat map."""

import re
from html import escape
from typing import Any

from rich.table import Column, Table

from dragoman.views.page import page

_BREAK = re.compile("(?<=[+,])")
_STYLE = """
td { text-align: center; border: 1px solid var(--line); min-width: 4em }
td b { display: block; font-size: 1.2em } td small { display: block; max-width: 9em }
td.scored { color: #000 } td.direct { outline: 2px solid; outline-offset: -3px }
"""


def route_table(facts: dict[str, Any]) -> Table:
    """From `Model.info`."""
    table = Table(
        "Pair",
        Column("Route", overflow="fold"),
        "Weights",
        Column("Dev BLEU", justify="right"),
        box=None,
        pad_edge=False,
    )
    for route in facts["routes"]:
        table.add_row(
            f"{route['source']} → {route['target']}", route["route"], _weights(route) or "-", _score(route)
        )
    return table


def outside_table(engines: list[dict[str, Any]]) -> Table:
    """From `list_engines`."""
    headings = "Outside engine", "Kind", "Where", "Key from", "Pairs", "In auto"
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=None, pad_edge=False)
    for engine in engines:
        where = f"{engine['place']} {engine['model']}".strip()
        used = ", ".join(engine["in_auto"]) or "no" if engine["consent"] else "no: not added by you"
        cells = (
            engine["name"],
            engine["kind"],
            where,
            engine["key_variable"] or "-",
            ", ".join(engine["pairs"]),
            used,
        )
        # A model from elsewhere must not hide a part of an address behind terminal codes.
        table.add_row(*("".join(filter(str.isprintable, cell)) for cell in cells))
    return table


def score_grid(facts: dict[str, Any]) -> Table:
    """Dev BLEU, from the row's language into the column's."""
    routes, tags = _by_pair(facts), _languages(facts)
    table = Table("from \\ to", *(Column(tag, justify="right") for tag in tags), box=None, pad_edge=False)
    for source in tags:
        table.add_row(
            source, *(_score(routes[source, target]) if (source, target) in routes else "" for target in tags)
        )
    return table


def draw_matrix(facts: dict[str, Any]) -> str:
    """An HTML heat map, from `Model.info`."""
    routes, tags = _by_pair(facts), _languages(facts)
    highest = max((route["dev_bleu"] or 0 for route in routes.values()), default=0) or 1
    head = "".join(f'<th scope="col" style="text-align: center">{escape(tag)}' for tag in tags)
    rows = (
        f'<tr><th scope="row">{escape(source)}'
        + "".join(_cell(routes.get((source, target)), highest) for target in tags)
        for source in tags
    )
    legend = (
        "Dev BLEU from the row's language into the column's; darker is higher. A frame marks a route with a "
        "direct engine. A pair with no score has not been tuned; <code>dragoman tune</code> does that."
    )
    return page(
        "Language matrix",
        f"<p>{legend}</p><section><table><tr><th>{head}{''.join(rows)}</table></section>",
        _STYLE,
    )


def _cell(route: dict[str, Any] | None, highest: float) -> str:
    if route is None:
        return "<td>"
    scored, style = route["dev_bleu"] is not None, ""
    if scored:
        style = f' style="background: hsl(210 75% {97 - 40 * route["dev_bleu"] / highest:.0f}%)"'
    classes = " ".join(["scored"] * scored + ["direct"] * route["route"].startswith("direct"))
    lines = "".join(
        f"<small>{_BREAK.sub('<wbr>', escape(line))}</small>" for line in (route["route"], _weights(route))
    )
    hint = escape(f"Available: {route['available']}")
    return f'<td class="{classes}" title="{hint}"{style}><b>{_score(route)}</b>{lines}'


def _by_pair(facts: dict[str, Any]) -> dict[tuple[str, str], dict[str, Any]]:
    return {(route["source"], route["target"]): route for route in facts["routes"]}


def _languages(facts: dict[str, Any]) -> list[str]:
    """With those that only outside engines have."""
    return list(dict.fromkeys([*facts["languages"], *(tag for pair in _by_pair(facts) for tag in pair)]))


def _weights(route: dict[str, Any]) -> str:
    return f"borrowed from {route['lender']}" if route["lender"] else route["weights"]


def _score(route: dict[str, Any]) -> str:
    return "-" if route["dev_bleu"] is None else f"{route['dev_bleu']:.1f}"
