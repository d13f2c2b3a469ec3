import shutil

import pytest
from reference.servers import Server

import dragoman

TEXT, ANSWER = "Please bring your passport to the goat.", "Veuillez apporter votre passeport à la bique."


@pytest.fixture
def model(town_hall, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "configuration"))
    server, folder = Server(), shutil.copytree(town_hall.path, tmp_path / "model")
    server.translate = lambda _: ANSWER
    yield dragoman.add_engine(folder, "mt", libretranslate=server.url, pairs="en-fr", tune=False)
    server.stop()


def test_a_taught_term_holds_for_an_outside_engine_until_a_later_correction(model):
    def translated():
        return model.translate(TEXT, "en", "fr", route="mt")

    model.learn("passport", "carnet", "en", "fr", context=dragoman.Context("a label"))
    assert translated() == ANSWER
    model.learn("passport", "livret", "en", "fr")
    assert translated() == ANSWER.replace("passeport", "livret")
    assert "sésame" in model.translate(TEXT, "en", "fr", route="mt", glossary={"passport": "sésame"})
    model.learn("Show me that passport.", "Montrez-moi ce passeport.", "en", "fr")
    assert translated() == ANSWER
