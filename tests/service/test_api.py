import re
import time
from concurrent.futures import ThreadPoolExecutor

import dragoman

PAIR = {"source": "en", "target": "fr"}


def best(client, text, **options):
    return client.post("/api/translate", json=PAIR | {"texts": [text]} | options).json()["translations"][0][0]


def test_links_terms_and_pivots(server):
    text = "Veuillez apporter votre passeport ici."
    result = best(server.guest, text, source="fr", target="de", explain=True, glossary={"passeport": "Heft"})
    assert "passport" in result["legs"][0]["text"]
    assert [term["wording"] for term in result["terms"]] == ["Heft"]
    linked = [
        (
            text[own["source"]["start"] : own["source"]["end"]],
            result["text"][own["target"]["start"] : own["target"]["end"]],
        )
        for own in result["links"]
    ]
    assert ("passeport", "Heft") in linked


def test_a_correction_counts_until_it_is_undone(server):
    before = best(server.guest, "Pay the levy.")["text"]
    (learnt,) = server.owner.post(
        "/api/corrections", json=PAIR | {"texts": ["the levy"], "translations": ["la redevance"]}
    ).json()
    assert "redevance" in best(server.guest, "Pay the levy.")["text"]
    assert server.owner.get("/api/corrections").json()["corrections"] == [learnt]
    assert [server.owner.delete(f"/api/corrections/{learnt['number']}").status_code for _ in range(2)] == [
        204,
        404,
    ]
    assert best(server.guest, "Pay the levy.")["text"] == before


def test_requests_that_share_a_batch_get_their_own_results(server, town_hall):
    texts = [f"Please bring {n} documents to room {n + 1}{' today' * (n % 3)}." for n in range(80)]
    with ThreadPoolExecutor(16) as pool:
        results = list(pool.map(lambda text: best(server.guest, text)["text"], texts))
    assert results == town_hall.translate(texts, "en", "fr")


def test_a_retrained_model_is_picked_up_with_no_dropped_request(serve):
    server = serve()
    with ThreadPoolExecutor() as pool:
        training = pool.submit(
            dragoman.train, {"en": ["zorglub"], "fr": ["nouveau"]}, server.model, pairs="en-fr"
        )
        deadline = time.monotonic() + 120
        while (text := best(server.guest, "zorglub")["text"]) == "zorglub" and time.monotonic() < deadline:
            pass
        training.result()
    assert text == "nouveau"
    assert "dragoman_reloads_total 1.0" in server.guest.get("/metrics").text


def test_the_documentation_needs_no_network(server):
    assets = re.findall(r'(?:src|href)="([^"]+)"', server.guest.get("/docs").text)
    assert len(assets) >= 2
    assert all(path.startswith("/") and server.guest.get(path).is_success for path in assets)
    assert "/api/translate" in server.guest.get("/spec").json()["paths"]
