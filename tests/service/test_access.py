import subprocess
import sys
import time

import pytest

import dragoman

ASKED = {"q": "Please bring your passport.", "source": "en", "target": "fr"}
CORRECTION = {"texts": ["the levy"], "translations": ["la redevance"], "source": "en", "target": "fr"}


@pytest.fixture(scope="module")
def keyed(serve, tmp_path_factory):
    file = tmp_path_factory.mktemp("keys") / "keys"
    keys = {
        name: dragoman.add_key(file, name, ["translate", name]) for name in ("translate", "memory", "correct")
    }
    server = serve("--keys", file, "--allow-origin", "https://cat.example/", "--rate-limit", "30")
    server.keys, server.file = keys, file
    return server


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "192.0.2.1"},
        {"Forwarded": "for=192.0.2.1"},
        {"Via": "1.1 proxy"},
        {"Host": "rebound.example"},
    ],
)
def test_a_proxy_or_another_host_name_needs_a_key(server, headers):
    assert server.guest.post("/translate", json=ASKED, headers=headers).status_code == 400
    assert server.guest.get("/api/model", headers=headers).status_code == 401
    assert (
        server.guest.post("/translate", json=ASKED | {"api_key": server.key}, headers=headers).status_code
        == 200
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_s_page_is_refused(server, headers):
    assert server.owner.post("/api/corrections", json=CORRECTION, headers=headers).status_code == 403
    assert server.guest.get("/translate?q=a&langpair=en|fr", headers=headers).status_code == 403
    assert server.guest.post("/translate", data=ASKED, headers={"Origin": server.url}).status_code == 200


def test_with_no_key_one_can_only_translate(server):
    assert server.guest.post("/suggest", data=ASKED | {"s": "Non."}).status_code == 403
    assert server.guest.get("/api/corrections").status_code == 403
    asked = {"texts": [ASKED["q"]], "source": "en", "target": "fr"}
    hidden, shown = (
        own.post("/api/translate", json=asked).json()["translations"][0][0]["match"]
        for own in (server.guest, server.owner)
    )
    assert (hidden["percent"], hidden["origin"]) == (100, "")
    assert shown["origin"].startswith("town-hall.tmx")


def test_each_permission_is_its_own(keyed):
    assert keyed.guest.post("/translate", json=ASKED).status_code == 400
    assert keyed.guest.post("/translate", json=ASKED | {"api_key": "wrong"}).status_code == 403
    assert keyed.guest.get("/languages").status_code == 200
    for name, key in keyed.keys.items():
        assert key not in keyed.file.read_text()
        assert keyed.client(key).get("/api/corrections").is_success == (name == "memory")
        assert keyed.client(key).post("/api/corrections", json=CORRECTION).is_success == (name == "correct")


def test_an_allowed_origin_may_read(keyed):
    answer = keyed.owner.post("/translate", json=ASKED, headers={"Origin": "https://cat.example"})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, "https://cat.example")


def test_keys_change_while_it_runs_and_each_has_its_rate(keyed):
    old, new = keyed.keys["translate"], dragoman.add_key(keyed.file, "translate")
    deadline = time.monotonic() + 20
    while keyed.client(new).get("/api/model").status_code == 403 and time.monotonic() < deadline:
        time.sleep(0.1)
    assert keyed.client(old).get("/api/model").status_code == 403
    with keyed.client(new) as client:
        answers = [client.get("/api/glossaries") for _ in range(45)]
    refused = [answer for answer in answers if answer.status_code == 429]
    assert answers[0].is_success
    assert int(refused[0].headers["retry-after"]) > 0
    assert keyed.owner.get("/api/model").is_success


def test_uploads_belong_to_their_owner(server):
    glossary = server.owner.post("/api/glossaries", files={"file": ("t.csv", "en,fr\nlevy,taxe\n")}).json()[
        "id"
    ]
    asked = {"texts": ["Pay the levy."], "source": "en", "target": "fr", "glossary": glossary}
    assert "taxe" in server.owner.post("/api/translate", json=asked).json()["translations"][0][0]["text"]
    assert server.guest.post("/api/translate", json=asked).status_code == 404
    assert server.guest.delete(f"/api/glossaries/{glossary}").status_code == 404
    assert server.owner.delete(f"/api/glossaries/{glossary}").status_code == 204
    assert server.owner.post("/api/translate", json=asked).status_code == 404
    assert b"taxe" not in (server.model / "workbench/workspace.sqlite").read_bytes()


def test_a_long_body_is_refused_whether_or_not_it_states_its_length(server):
    body = b" " * (5 << 20)
    for content in (body, iter([body])):
        assert (
            server.guest.post(
                "/translate", content=content, headers={"Content-Type": "application/json"}
            ).status_code
            == 413
        )


def test_nothing_that_users_send_is_logged(serve):
    server = serve()
    server.guest.get("/translate?q=confidential&langpair=en|fr")
    server.guest.post("/translate", json={"q": "confidential", "source": "confidential"})
    server.stop()
    assert "confidential" not in server.log
    assert server.key not in server.log


def test_another_address_needs_keys(town_hall):
    command = [sys.executable, "-m", "dragoman", "serve", town_hall.path, "--host", "0.0.0.0", "--port", "0"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "needs API keys" in done.stderr) == (2, True)
