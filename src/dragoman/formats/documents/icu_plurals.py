"""An ICU plural with the forms of another language."""

from dragoman.formats.documents.icu import ARGUMENT, Branch, Head, Message, Parts, Selector
from dragoman.formats.documents.plural_forms import CATEGORIES, plural_models, plural_numbers


def with_forms(selector: Selector, message: Message, source: str, target: str) -> Selector:
    """With a branch for each plural category of the target."""
    head, given = selector.head, {branch.key: branch for branch in selector.branches}
    ordinal = head.kind == "selectordinal"
    ours, theirs = plural_numbers(target, ordinal), plural_numbers(source, ordinal)
    if head.kind == "select" or "other" not in given or not ours:
        return selector
    # A category that the source language lacks is some library's word for an exact number.
    branches = {key: branch for key, branch in given.items() if key not in theirs and key not in ours}
    for category, model in plural_models(given, source, target, ordinal).items():
        exact = [f"={n + head.offset}" for n in ours[category]]
        if category not in given and category != "other" and exact and set(exact) <= set(given):
            continue
        meant = theirs.get(model, [])
        if len(meant) == 1 and meant != ours[category] and _hides_number(given, model, head, message):
            # "One file" will not do for 0 or for 21.
            branches.setdefault(f"={meant[0] + head.offset}", given[model])
            model = "other"
        branches[category] = given[model]
    if branches == given:
        return selector
    keys = sorted(branches, key=lambda key: CATEGORIES.index(key) if key in CATEGORIES else -1)
    first, last = selector.branches[0].before, selector.branches[-1].before
    laid_out = [branches[key]._replace(key=key, before=last if at else first) for at, key in enumerate(keys)]
    return selector._replace(branches=laid_out)


def _hides_number(given: dict[str, Branch], key: str, head: Head, message: Message) -> bool:
    return shows_number(given["other"].parts, head, message) and not shows_number(
        given[key].parts, head, message
    )


def shows_number(parts: Parts, head: Head, message: Message) -> bool:
    return any(
        any(message.arguments[int(number)].name == head.name for number in ARGUMENT.findall(part))
        if isinstance(part, str)
        else any(shows_number(branch.parts, head, message) for branch in part.branches)
        for part in parts
    )
