"""The requests that other programs send."""

import re

import pytest

TEXT, FRENCH = "Please bring your passport.", "Veuillez apporter votre passeport."
PAIR = {"source": "en", "target": "fr"}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_libretranslatepy(server):
    from libretranslatepy import LibreTranslateAPI

    client = LibreTranslateAPI(server.url + "/")
    assert client.translate(TEXT, "en", "fr") == FRENCH
    assert client.detect(FRENCH)[0]["language"] == "fr"
    assert {"code": "en", "name": "English", "targets": ["de", "en", "fr"]} in client.languages()


@pytest.mark.parametrize("source", ["en", "autodetect"])
def test_translate(server, source):
    from translate import Translator

    assert Translator("fr", source, provider="libre", base_url=server.url + "/").translate(TEXT) == FRENCH


def test_deep_translator(server):
    from deep_translator import LibreTranslator

    client = LibreTranslator(source="en", target="fr", api_key="any", custom_url=server.url + "/")
    assert client.translate(TEXT) == FRENCH


def test_omegat(server):
    asked = {"q": TEXT, "markUnknown": "no", "langpair": "en_GB|fra", "key": "its own"}
    answer = server.guest.get("/translate", params=asked).json()
    assert answer == {
        "responseData": {"translatedText": FRENCH},
        "responseDetails": None,
        "responseStatus": 200,
    }
    assert (
        "no language 'ja'"
        in server.guest.get("/translate", params=asked | {"langpair": "en|ja"}).json()["responseDetails"]
    )
    assert {"sourceLanguage": "fr", "targetLanguage": "de"} in server.guest.get("/listPairs").json()[
        "responseData"
    ]
    assert server.guest.post("/translate", data=PAIR | {"q": TEXT}).json() == {"translatedText": FRENCH}


def test_weblate(server):
    asked = PAIR | {"q": ["Please bring [X12X].\n\n" + TEXT, "a&copy=1", ""], "api_key": ""}
    first, second, third = server.guest.post("/translate", json=asked).json()["translatedText"]
    assert first.count("[X12X]") == 1
    assert first.endswith("\n\n" + FRENCH)
    assert re.fullmatch(r"\w+&\w+=1", second)
    assert third == ""


def test_mastodon(server):
    post = '<p>Please bring your <a href="https://x.example/?a=1&amp;b">passport</a>.'
    post += ' <span translate="no">:cat:</span></p>'
    asked = {"q": [post, TEXT, ""], "source": "auto", "target": "fr", "format": "html", "api_key": None}
    answer = server.guest.post("/translate", json=asked).json()
    wanted = post.replace("Please bring your", "Veuillez apporter votre").replace("passport", "passeport")
    assert answer["translatedText"] == [wanted, FRENCH, ""]
    assert [own["language"] for own in answer["detectedLanguage"]] == ["en"] * 3


def test_alternatives_and_a_text_that_is_in_the_target_already(server):
    answer = server.guest.post("/translate", json=PAIR | {"q": TEXT, "alternatives": 2}).json()
    assert len({answer["translatedText"], *answer["alternatives"]}) == 3
    answer = server.guest.post("/translate", json={"q": FRENCH, "source": "auto", "target": "fr"}).json()
    assert (answer["translatedText"], answer["detectedLanguage"]["language"]) == (FRENCH, "fr")


@pytest.mark.parametrize(
    "body",
    [
        [],
        PAIR,
        PAIR | {"q": ""},
        PAIR | {"q": [1]},
        {"q": "a", "source": "en", "target": "xx"},
        PAIR | {"q": "a", "format": "pdf"},
        PAIR | {"q": "a", "alternatives": -1},
        PAIR | {"q": "a" * 200_001},
        PAIR | {"q": ["a"] * 2001},
    ],
)
def test_mistakes_are_400(server, body):
    answer = server.guest.post("/translate", json=body)
    assert (answer.status_code, list(answer.json())) == (400, ["error"])
