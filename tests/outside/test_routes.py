import json
import shutil
import subprocess
import sys

import pytest
from reference.samples import example_lines
from reference.servers import Reply

import dragoman
from dragoman.model.folder import drafting, read_manifest

TEXT = "The gate of the garden is open on Monday."


def test_auto_sends_nothing_to_a_server_unless_told_to(add, server):
    model = add(pairs="en-fr,en-ga", tune=True)
    model.translate(TEXT, "en", "fr")
    for route in ("auto", "via:en"):
        with pytest.raises(dragoman.DragomanError, match="via:en@mt"):
            model.translate("Bonjour", "fr", "ga", route=route)
    assert model.info()["outside"][0]["in_auto"] == [] and not server.calls
    assert (
        add(pairs="en-fr,en-ga", auto=True)
        .translate("Où est le passeport ?", "fr", "ga")
        .endswith("PASSPORT?")
    )


def test_an_engine_is_either_leg_of_a_chain(add, server):
    model = add(pairs="ga-en,en-de")
    server.translate = {
        "Cá bhfuil an pas?": "Where is the passport?",
        "Where is the passport?": "Wo nur?",
    }.get
    assert "passeport" in model.translate("Cá bhfuil an pas?", "ga", "fr", route="via:en@mt")
    assert "Reisepass" in model.translate("Cá bhfuil an pas?", "ga", "de", route="via:en@mt")
    assert model.translate("Cá bhfuil an pas?", "ga", "de", route="via:en@mt@mt") == "Wo nur?"
    assert model.translate("Où se trouve le passeport ?", "fr", "de", route="via:en@mt") == "Wo nur?"


def test_another_users_model_sends_nothing_until_this_user_adds_the_engine(
    add, server, folder, tmp_path, monkeypatch
):
    monkeypatch.setenv("MT_KEY", "secret")
    add(auto=True, key_env="MT_KEY")
    moved = shutil.copytree(folder, tmp_path / "moved")
    assert dragoman.load(moved).translate(TEXT, "en", "fr", route="mt") == TEXT.upper()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "another user"))
    server.calls.clear()
    model = dragoman.load(folder)
    model.translate(TEXT, "en", "fr")
    with pytest.raises(dragoman.DragomanError, match="another user"):
        model.translate(TEXT, "en", "fr", route="mt")
    assert not server.calls and not dragoman.list_engines(model)[0]["consent"]
    assert add(auto=True, key_env="MT_KEY").translate(TEXT, "en", "fr", route="mt") == TEXT.upper()


@pytest.mark.parametrize("field", ["place", "key_variable", "auto", "stamp"])
def test_consent_holds_only_for_the_settings_that_were_added(
    add, server, elsewhere, folder, field, monkeypatch
):
    add()
    monkeypatch.setenv("OTHER_KEY", "secret")
    value = {"place": elsewhere.url, "key_variable": "OTHER_KEY", "auto": True, "stamp": "0"}[field]
    manifest = read_manifest(folder)
    with drafting(folder, dragoman.Progress()) as draft:
        draft.publish(manifest._replace(outside=[manifest.outside[0]._replace(**{field: value})]))
    dragoman.load(folder).translate(TEXT, "en", "fr")
    dragoman.load(folder).translate(TEXT, "en", "fr", route="direct+mt")
    assert not server.calls and not elsewhere.calls


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "direct"}, "cannot be called"),
        ({"name": "a+b"}, "cannot be called"),
        ({"apertium": "eng-spa"}, "give one of"),
        ({"chat_model": "small"}, "go together"),
        ({"key_env": "sk-12345"}, "not the key itself"),
        ({"key_env": "hf_12345"}, "holds no key"),
        ({"pairs": None}, "which pairs"),
        ({"timeout": 0}, "time-out"),
        ({"libretranslate": "{host}"}, "no server's address"),
        ({"libretranslate": "http://me:12345678@{host}"}, "no password"),
    ],
)
def test_mistakes_in_adding_are_explained_without_quoting_a_key(folder, server, options, message):
    options = {"name": "mt", "libretranslate": server.url, "pairs": "en-fr"} | options
    options["libretranslate"] = options["libretranslate"].format(host=server.url.removeprefix("http://"))
    with pytest.raises(dragoman.DragomanError, match=message) as failure:
        dragoman.add_engine(folder, **options)
    assert "12345" not in str(failure.value).replace(server.url, "")


def test_the_dev_set_decides_is_paid_for_once_and_all_survives_retraining(server, tmp_path, notes):
    lines, folder = example_lines("en", "fr"), tmp_path / "model"
    rows = [row for row in dict(zip(*lines.values(), strict=True)).items() if ". " not in row[0]]
    dev = dict(zip(lines, map(list, zip(*rows[-120:], strict=True)), strict=True))

    def train(size):
        texts = dict(zip(lines, map(list, zip(*rows[:size], strict=True)), strict=True))
        return dragoman.train(texts, folder, pairs="en-fr", dev=dev, progress=notes)

    def uses(model):
        return {engine["name"]: engine["in_auto"] for engine in dragoman.list_engines(model)}

    train(40)
    assert uses(dragoman.add_engine(folder, "mt", libretranslate=server.url, auto=True)) == {"mt": []}
    assert uses(dragoman.remove_engine(folder, "mt")) == {} and not list((folder / "outside").iterdir())
    server.translate = lambda text: dict(rows).get(text, text)
    assert uses(dragoman.add_engine(folder, "mt", libretranslate=server.url, auto=True)) == {"mt": ["en-fr"]}
    server.calls.clear()
    dragoman.tune_routes(folder, route="direct+mt", progress=notes)
    assert notes.having("en-fr: direct+mt, dev BLEU")
    assert uses(model := train(50)) == {"mt": ["en-fr"]} and not server.calls
    assert model.translate(dev["en"][0]) == dev["fr"][0]

    shutil.rmtree(folder / "outside")
    server.intercept = lambda call: Reply({"error": "down"}, 503)
    assert dragoman.load(folder).translate(dev["en"][0], progress=notes) and notes.having("mt failed")
    assert list(uses(train(60))) == ["mt"] and notes.having("an outside engine failed")


def test_the_commands_add_list_and_remove(folder, server):
    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-m", "dragoman", *map(str, arguments)], capture_output=True, text=True
        )

    added = run(
        "engine", "add", folder, "mt", "--libretranslate", server.url + "/translate", "--pairs", "en-fr"
    )
    assert "mt works for en-fr" in added.stderr
    assert json.loads(run("engine", "list", folder, "--json").stdout)[0]["place"] == server.url
    assert server.url in run("info", folder).stdout
    assert run("engine", "remove", folder, "mt").returncode == 0
    assert "no outside engine 'mt'" in run("engine", "remove", folder, "mt").stderr
