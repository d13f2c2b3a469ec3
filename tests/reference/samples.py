from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "town-hall.tmx"

# From Piperidis and Krek's talk "Automated Translation: How Does It Work?".
SIX_EN = [
    "I love the boy.",
    "I love the dog.",
    "They love the dog.",
    "They talk to the girl.",
    "They talk to the dog.",
    "I talk to the mother.",
]
SIX_FR = [
    "J'aime le garçon.",
    "J'aime le chien.",
    "Ils aiment le chien.",
    "Ils parlent à la fille.",
    "Ils parlent au chien.",
    "Je parle à la mère.",
]


def example_lines(*languages):
    from dragoman import Progress
    from dragoman.formats.inputs import read_units

    units = list(read_units([EXAMPLE], None, Progress()))
    return {language: [unit.texts[language] for unit in units] for language in languages}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}
