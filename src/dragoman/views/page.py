"""The shell of an HTML report: one file that needs no network."""

import json
from html import escape

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --faint: color-mix(in srgb, currentColor 65%, transparent) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75em; margin: 1.5em auto; padding: 0 1em }
table { border-collapse: collapse }
th, td { padding: .2em .6em; text-align: start; vertical-align: baseline }
section { overflow-x: auto; margin: 1.5em 0 }
.figure { text-align: end; font-variant-numeric: tabular-nums; white-space: nowrap }
.faint { color: var(--faint) }
"""


def page(title: str, body: str, style: str = "", script: str = "") -> str:
    """`title` is plain text. Users' text in `body` must be escaped already."""
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}{style}</style>\n"
        f"<h1>{escape(title)}</h1>\n{body}\n" + f"<script>\n{script}</script>\n" * bool(script)
    )


def embedded(name: str, value: object) -> str:
    """An element with this id that holds `value` as JSON, which no text in it can end early."""
    data = json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{data}</script>'
