"""Which of a source's plural forms serves for each that the target language has, by CLDR's rules."""

from collections import Counter
from collections.abc import Collection
from functools import cache

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_SAMPLES = range(200)  # the rules repeat with each hundred


@cache
def plural_numbers(language: str, ordinal: bool) -> dict[str, list[int]]:
    """Some whole numbers for each category, unless it is for fractions or millions. Empty if unknown."""
    from babel import Locale, UnknownLocaleError

    for name in (language, language.partition("-")[0]):
        try:
            locale = Locale.parse(name, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
        rule = locale.ordinal_form if ordinal else locale.plural_form
        used = [category for category in CATEGORIES if category in rule.tags or category == "other"]
        return {category: [n for n in _SAMPLES if rule(n) == category] for category in used}
    return {}


def plural_models(given: Collection[str], source: str, target: str, ordinal: bool) -> dict[str, str]:
    """For each category of the target, one of those `given`, among which is "other"."""
    ours, theirs = plural_numbers(target, ordinal), plural_numbers(source, ordinal)
    if ours == theirs or not theirs:
        return {category: category if category in given else "other" for category in ours}
    form_of = {n: category for category, numbers in theirs.items() if category in given for n in numbers}
    models = {}
    for category, numbers in ours.items():
        typical = [1] if 1 in numbers and category != "other" else numbers
        votes = Counter(form_of.get(n, "other") for n in typical)
        models[category] = max(votes, key=votes.__getitem__, default="other")
    return models
