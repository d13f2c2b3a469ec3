import csv
import io

import pytest

from dragoman.service.keys import add_key

MARKUP = "<img src=x onerror=alert(1)>"
SOURCES = [f"Source {number} {MARKUP}" for number in range(8)]
# Both systems write the same for the first segment.
OUTPUTS = {
    "alpha.fr": ["=1+1", *(f"good {number}" for number in range(1, 8))],
    "omega.fr": ["=1+1", *(f"poor {number}" for number in range(1, 8))],
}


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    path = tmp_path_factory.mktemp("keys") / "keys"
    return path, {name: add_key(path, name) for name in ("ann", "bob")}


@pytest.fixture(scope="module")
def server(serve, keys):
    return serve("--keys", keys[0])


def create(server, sources=SOURCES, outputs=OUTPUTS, encode=lambda lines: "\n".join(lines).encode(), **form):
    files = [("source_file", ("test.en", encode(sources)))]
    files += [("outputs", (name, encode(lines))) for name, lines in outputs.items()]
    return server.owner.post("/api/evaluations", files=files, data=form)


@pytest.fixture
def id(server):
    return create(server).json()["id"]


def rate(client, id, name="", most=99):
    """Returns all that the rater was told."""
    told = [client.get(f"/api/ratings/{id}/items", params={"name": name}).json()]
    while (item := told[-1]["item"]) and len(told) <= most:
        grade = (4 if "good" in item["output"] else 1) + item["output"].endswith(("2", "5"))
        path = f"/api/ratings/{id}/items/{told[-1]['position']}"
        told.append(client.put(path, params={"name": name}, json={"adequacy": grade, "fluency": 3}).json())
    return told


def test_rating_is_blind_and_shuffled_for_each_rater(server, keys, id):
    ann, bob = map(server.client, keys[1].values())
    told = [
        rate(ann, id),
        rate(bob, id),
        ann.get(f"/api/ratings/{id}").json(),
        ann.get("/api/ratings").json(),
    ]
    assert "alpha" not in str(told) and "omega" not in str(told)
    one, other = ([own["item"]["output"] for own in answers[:-1]] for answers in told[:2])
    assert one != other and sorted(one) == sorted(other) == sorted(
        {*OUTPUTS["alpha.fr"], *OUTPUTS["omega.fr"]}
    )
    for own in ("", "/export"):
        assert ann.get(f"/api/evaluations/{id}{own}").status_code == 404
    assert ann.delete(f"/api/evaluations/{id}").status_code == 404 and not ann.get("/api/evaluations").json()
    assert server.guest.get(f"/api/ratings/{id}/items?name=x").status_code == 401
    assert server.owner.delete(f"/api/evaluations/{id}").status_code == 204
    assert ann.get(f"/api/ratings/{id}").status_code == 404 and not ann.get("/api/ratings").json()


def test_a_rater_resumes_and_a_key_rates_only_once(server, keys, id):
    stopped = rate(server.owner, id, "Zoë", most=3)[-1]
    server.restart()
    assert rate(server.owner, id, " ZOË ", most=0) == [stopped] and stopped["done"] == 3
    for name in ("Zoë", "another"):
        rate(server.client(keys[1]["ann"]), id, name, most=1)
    assert server.owner.get(f"/api/evaluations/{id}").json()["raters"] == {"Zoë": 3, "ann (key)": 2}
    assert server.owner.get(f"/api/ratings/{id}/items").status_code == 400
    for position, grade, status in [(15, 3, 404), (0, 6, 400)]:
        given = {"adequacy": grade, "fluency": 3}
        assert (
            server.owner.put(f"/api/ratings/{id}/items/{position}?name=a", json=given).status_code == status
        )


def test_results_and_csv_credit_a_shared_output_to_both_systems(server, id):
    assert server.owner.get(f"/api/evaluations/{id}").json()["agreement"] == {
        "adequacy": None,
        "fluency": None,
    }
    for name in ("@eve", "joe"):
        rate(server.owner, id, name)
    found = server.owner.get(f"/api/evaluations/{id}").json()
    best, worst = found["systems"]
    assert (best["name"], best["ratings"], best["means"]["adequacy"]["mean"]) == ("alpha.fr", 16, 31 / 8)
    assert worst["means"]["adequacy"]["low"] == 1 and best["lead"]["adequacy"]["mean"] == 21 / 8
    assert best["lead"]["adequacy"]["low"] > 0 and found["agreement"] == {"adequacy": 1, "fluency": None}
    text = server.owner.get(f"/api/evaluations/{id}/export").content.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 32 and {row["rater"] for row in rows} == {" @eve", "joe"}
    assert {(row["system"], row["output"]) for row in rows[:4]} == {(name, " =1+1") for name in OUTPUTS}


def test_the_models_own_routes_are_systems(server, town_hall):
    text = "The town hall is open."
    made = create(server, [text], {}, routes=["direct", "direct@word"], target="fr").json()
    assert made["facts"]["systems"] == ["direct", "direct@word"]
    seen = {own["item"]["output"] for own in rate(server.owner, made["id"], "a")[:-1]}
    assert seen == {town_hall.translate(text, "en", "fr", engine=own) for own in (None, "word")}


def test_a_sample_of_files_saved_on_windows_stays_in_step(server):
    made = create(
        server, encode=lambda lines: "\r\n".join([*lines, "", ""]).encode("utf-16"), segments=5
    ).json()
    items = [own["item"] for own in rate(server.owner, made["id"], "a")[:-1]]
    assert len({item["source"] for item in items}) == 5
    assert all(
        item["output"] in [own[SOURCES.index(item["source"])] for own in OUTPUTS.values()] for item in items
    )


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"outputs": {"short.fr": ["a"]}}, "test.en has 8 lines but short.fr has 1"),
        ({"outputs": {}}, "give 1 to 20 systems"),
        ({"routes": ["direct", "direct"]}, "two systems are called direct"),
        ({"routes": ["direct"], "source": "de", "target": "en"}, "test.en is named as en"),
        ({"routes": ["via:xx"]}, "xx"),
        ({"sources": [" "] * 8}, "test.en: it has no text"),
    ],
)
def test_a_mistake_is_named(server, given, cause):
    answer = create(server, **given)
    assert answer.status_code == 400 and cause in answer.json()["error"]


def test_making_and_rating_a_study_in_the_browser(server, visit):
    from playwright.sync_api import expect

    def file(name, text):
        return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}

    page = visit(server, "evaluate?create=1")
    page.get_by_label("Source", exact=True).set_input_files(file("a.en", MARKUP))
    page.get_by_label("Outputs", exact=True).set_input_files(
        [file(f"{MARKUP}.ar", "نعم"), file("b.ar", "لا")]
    )
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_role("button", name="Make the study").click()
    expect(page.get_by_text("No ratings yet")).to_be_visible()
    results = page.url
    page.get_by_role("link", name="Rate", exact=True).click()
    page.get_by_label("Your name").fill("<b>Ann</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".source .text")).to_have_text(MARKUP)
    expect(page.locator(".output .text")).to_have_attribute("dir", "rtl")
    page.keyboard.type("11")
    expect(page.get_by_text("1 of 2 rated")).to_be_visible()
    page.reload()
    expect(page.get_by_text("1 of 2 rated")).to_be_visible()
    page.keyboard.press("ArrowLeft")
    expect(page.locator("[aria-pressed=true] b")).to_have_text(["1", "1"])
    page.keyboard.type("53")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    page.keyboard.type("42")
    expect(page.get_by_text("All rated")).to_be_visible()
    page.goto(results)
    expect(page.locator(".system strong")).to_have_text(["5.00", "4.00", "3.00", "2.00"])
    expect(page.locator(".rater bdi")).to_have_text("<b>Ann</b>")
    assert not page.locator("main img").count()
