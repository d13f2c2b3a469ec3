import pytest

WORDS = {"Garten": "garden", "Tür": "door", "Fenster": "window", "Berg": "mountain", "Mann": "man"}


@pytest.fixture
def texts():
    frames = [("das {}", "the {}"), ("ein {} ist offen", "a {} is open"), ("ich sehe {}", "I see {}")]
    pairs = [(de.format(word), en.format(WORDS[word])) for de, en in frames for word in WORDS] * 10
    pairs += [("ich sehe Herr", "I see Mr"), ("das Dach", "the roof"), ("das Haus", "the house")]
    pairs += [
        (f"ich sehe {word}n", f"I see {WORDS[word]}s") for word in ("Garten", "Tür", "Berg", "Mann")
    ] * 5
    return {"de": [de for de, _ in pairs], "en": [en for _, en in pairs]}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("das Gartenfenster ist offen", "the garden window is open"),
        ("ich sehe Fenstern", "I see window"),
        ("ich sehe Anna Bergmann", "I see Anna Bergmann"),
        ("Herr Bergmann ist offen", "Mr Bergmann is open"),
        ("ich sehe Dr. Bergmann", "I see Dr. Bergmann"),
        ("ich sehe Fensterlos", "I see Fensterlos"),
        ("ich sehe Gartenxylophon", "I see Gartenxylophon"),
        ("ich sehe GartenFenster", "I see GartenFenster"),
    ],
)
def test_compounds_and_endings_are_read_but_names_are_copied(train, texts, source, expected):
    assert train(**texts).translate(source) == expected


def test_a_guess_says_that_it_is_one(train, texts):
    ((best,),) = train(**texts).alternatives(["das Gartenfenster"], explain=True)
    assert [(p.target.of(best.text), p.features["guessed"]) for p in best.phrases] == [
        ("the", 0),
        ("garden window", 1),
    ]
    assert train(**texts).translate("das Gartenfenster", guess=False) == "the Gartenfenster"


def test_english_is_not_split_and_its_capitals_are_names(train, texts):
    model = train(en=texts["en"], de=texts["de"])
    assert model.translate(["I see gardenwindow", "I see Windows", "I see windows"]) == [
        "Ich sehe gardenwindow",
        "Ich sehe Windows",
        "Ich sehe Fenster",
    ]
