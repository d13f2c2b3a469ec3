"""What becomes of spacing, case, numbers and placeholders on the way through a model."""

import unicodedata
from functools import partial

import pytest
from reference.samples import SIX_EN, SIX_FR


@pytest.fixture
def train(train):
    """Its models answer by their engine, even for the sentences that they were trained on."""

    def run(*arguments, **texts):
        model = train(*arguments, **texts)
        model.translate = partial(model.translate, engine="phrase")
        return model

    return run


@pytest.mark.parametrize(
    "text",
    ["L'usine (nord) coûte 3,50\xa0€\u202f!", "  Box [2] | R&D <s> ||| &amp; ok\t", "5 m² ; f(x)=A1:B5"],
)
def test_an_identity_engine_returns_the_same_bytes(train, text):
    assert train(fr_FR=[text], fr_BE=[text]).translate(text) == text


def test_text_that_the_model_knows_nothing_of_is_kept(train):
    text = "Zork (blip) ⟦qux⟧ a|b\xa0x 🙂\x00"
    assert train(en=SIX_EN, fr=SIX_FR).translate(text) == text


def test_no_character_is_reserved(train):
    model = train(
        en=["Box [2] | R&D <s> </s> <unk>", "a ||| b"], de=["Kiste [2] | F&E <s> </s> <unk>", "c ||| &amp"]
    )
    assert model.translate("Box [2] | R&D <s> </s> <unk>") == "Kiste [2] | F&E <s> </s> <unk>"
    assert model.translate("a ||| b") == "c ||| &amp"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_equal_looking_text_is_equal_and_output_has_the_corpus_s_form(train, form):
    summer = unicodedata.normalize(form, "été")
    model = train(de=["caf\u00e9", "Sommer"], fr=["bistrot", summer])
    assert model.translate(["cafe\u0301", "Sommer"]) == ["bistrot", summer.capitalize()]


@pytest.mark.parametrize("quoted", ['"the dog"', "“the dog”", "«the dog»"])
def test_house_quotes_and_apostrophes(train, quoted):
    french = [line.replace("'", "’") for line in SIX_FR]
    model = train(en=[*SIX_EN, 'They love "the boy".'], fr=[*french, "Ils aiment «\xa0le garçon\xa0»."])
    assert model.translate(f"I love {quoted}.") == "J’aime «\xa0le chien\xa0»."


def test_placeholders_come_out_once_byte_for_byte(town_hall):
    placeholders = ["%2$d", "{owner}", "{{box.name}}", "[X7X]", r"C:\1\new", "🙂"]
    text = r"Send %2$d files to {owner} in {{box.name}} [X7X] C:\1\new 🙂"
    for translation in next(town_hall.alternatives([text], "en", "de", n_best=50)):
        assert [translation.text.count(placeholder) for placeholder in placeholders] == [1] * 6


def test_placeholders_move_with_their_phrase(train):
    model = train(en=["{a} of {b}"], de=["{b}: {a}"])
    assert model.translate("%s of {total}") == "{total}: %s"


def test_a_placeholder_or_number_that_the_memory_drops_or_changes_is_kept(train):
    model = train(
        en=["open {file} now", "wait 15 days", "open", "wait"],
        de=["öffnen jetzt", "14 Tage warten", "öffnen", "warten"],
    )
    opened, waited = model.translate(["open {file} now", "wait 15 days"])
    assert "{file}" in opened
    assert "15" in waited
    assert "14" not in waited


@pytest.mark.parametrize("engine", [None, "phrase"], ids=["memory", "phrase"])
def test_tags_hug_their_words(town_hall, engine):
    text = town_hall.translate("Please bring <b>your passport</b>.", "en", "fr", engine=engine)
    assert text == "Veuillez apporter <b>votre passeport</b>."


def test_numbers_take_the_target_s_spelling(town_hall):
    text = town_hall.translate("Pay 3,000 euros, or 2.5% under section 4.2 of version 1.10.", "en", "de")
    assert all(number in text for number in ("3.000", "2,5", "4.2", "1.10"))


def test_case_follows_the_source(train):
    model = train(en=[*SIX_EN, "Then they love the dog."], fr=[*SIX_FR, "Puis ils aiment le chien."])
    sources = ["The dog", "the dog", "THE DOG", "I love the boy. They love the dog."]
    assert model.translate(sources) == [
        "Le chien",
        "le chien",
        "LE CHIEN",
        "J'aime le garçon. Ils aiment le chien.",
    ]


def test_scripts_without_spaces(train):
    english = ["I like cats.", "I like dogs.", "They like dogs.", "They see cats.", "I see dogs."]
    chinese = ["我喜欢猫。", "我喜欢狗。", "他们喜欢狗。", "他们看见猫。", "我看见狗。"]
    assert train(en=english, zh=chinese).translate("They like cats.") == "他们喜欢猫。"
    assert train(zh=chinese, en=english).translate("他们喜欢猫。") == "They like cats."


def test_nameless_placeholders_keep_their_order(train):
    model = train(en=["{a} of {b}"], de=["{b}: {a}"])
    assert model.translate(["%s of %d", "%1$s of %2$d"]) == ["%s: %d", "%2$d: %1$s"]


@pytest.mark.parametrize("marked", ["<b>{}</b>", "({})", '"{}"'])
def test_tags_brackets_and_quotes_keep_their_contents(town_hall, marked):
    text = f"We have not yet {marked.format('received')} your application."
    assert marked.format("erhalten") in town_hall.translate(text, "en", "de", engine="phrase")


def test_tabs_escapes_and_symbols_keep_their_spacing(town_hall):
    for gap in ("\t", "\\n", "&nbsp;", " > ", " | "):
        assert town_hall.translate(f"passport{gap}library", "en", "fr") == f"passeport{gap}bibliothèque"


def test_an_acronym_in_a_script_without_case_is_no_shouting(train):
    model = train(hi=["लोग", "शहर", "राष्ट्रपति"], en=["people", "town", "president"])
    assert model.translate("राष्ट्रपति UNESCO लोग") == "president UNESCO people"


def test_a_word_that_the_memory_turns_into_a_digit_is_not_lost(train):
    model = train(en=["one file", "the file"], fr=["1 fichier", "le fichier"])
    assert model.translate("one file") == "one fichier"


def test_a_script_of_capitals_is_not_shouting(train):
    model = train(chr=["ᎠᏍᎦᏯ ᎠᏂᎩ", "ᎠᎨᏴ ᎠᏂᎩ"], en=["The man walks", "The woman walks"])
    assert model.translate("ᎠᎨᏴ ᎠᏂᎩ") == "The woman walks"
