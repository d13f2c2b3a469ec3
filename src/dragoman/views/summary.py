"""A table of a model's facts."""

from typing import Any

from rich.console import Group
from rich.filesize import decimal
from rich.table import Column, Table

from dragoman.views.matrix import outside_table, route_table, score_grid

_LISTED = 12  # files


def summary(facts: dict[str, Any]) -> Group:
    """From `Model.info`."""
    pairs = _table(
        ["Pair", "Engines", "Weights"], ["Segments", "Phrases", "Dev segments", "Dev BLEU", "Dev chrF"]
    )
    for pair in (*facts["pairs"], *facts["bridges"]):
        weights = "tuned" if pair["tuned"] else "default" if facts["holds_training_text"] else "imported"
        weights += ", with networks" * pair["networks"]
        sizes = (f"{pair[name]:,}" if pair[name] else "-" for name in ("segments", "phrases", "dev_segments"))
        scores = (
            f"{pair['dev_scores'][name]:.1f}" if pair["dev_scores"] else "-" for name in ("bleu", "chrf")
        )
        pairs.add_row(
            f"{pair['source']} → {pair['target']} {pair['bridge']}".strip(),
            ", ".join(pair["engines"]),
            weights,
            *sizes,
            *scores,
        )
    languages = ", ".join(f"{tag} ({entry['words']:,} words)" for tag, entry in facts["languages"].items())
    names = [file["name"] for file in facts["data"] if file["name"] and file["role"] != "dev"]
    files = ", ".join(names[:_LISTED]) + f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
    lines = [f"Languages: {languages}", f"Made from: {files or 'lists of strings'}"]
    lines += [f"Pivots: {', '.join(facts['pivots'])}"] * bool(facts["pivots"])
    lines += [f"Barred as pivots: {', '.join(facts['barred'])}"] * bool(facts["barred"])
    lines += [f"Glossary: {facts['glossary_entries']:,} entries"] * bool(facts["glossary_entries"])
    lines.append(f"Size: {decimal(facts['bytes'])}, format {facts['format']}")
    for entry in facts["multi_source"]:
        tried = ", ".join(f"{method} {score:.1f}" for method, score in entry["dev_scores"].items())
        lines.append(
            f"{' + '.join(entry['sources'])} → {entry['target']}: {entry['method']} (dev BLEU: {tried})"
        )
    if facts["holds_training_text"]:
        lines.append("The model holds its training text, so it is as confidential as that text.")
    if any(entry["pretokenised"] for entry in facts["languages"].values()):
        lines.append("The model takes and gives tokenised text.")
    outside = [outside_table(facts["outside"])] * bool(facts["outside"])
    if not outside and all(
        route["route"] == "direct" and route["weights"] != "tuned" for route in facts["routes"]
    ):
        return Group(pairs, "", *lines)
    scored = any(route["dev_bleu"] is not None for route in facts["routes"])
    tables = [pairs, *outside, route_table(facts), *[score_grid(facts)] * scored]
    return Group(*(Group(table, "") for table in tables), *lines)


def _table(texts: list[str], figures: list[str]) -> Table:
    columns = [Column(name, overflow="fold") for name in texts] + [
        Column(name, justify="right") for name in figures
    ]
    return Table(*columns, box=None, pad_edge=False)
