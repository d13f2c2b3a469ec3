"""What languages are called."""


def english_name(language: str) -> str:
    """As in "Portuguese (Brazil)"."""
    from babel import Locale

    english, (bare, *others) = Locale("en"), language.split("-")
    details = [
        name for part in others if (name := english.territories.get(part) or english.scripts.get(part))
    ]
    return str(english.languages.get(bare, language)) + f" ({', '.join(details)})" * bool(details)
