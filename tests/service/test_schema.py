"""No request that Schemathesis derives from the API's description may make the server fail."""

import time

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

schemathesis = pytest.importorskip("schemathesis")
requests = pytest.importorskip("requests")

EXAMPLES, SEED = 8, 1  # for each endpoint
PAIR = {"source": "en", "target": "de"}
PAGE = "<p>Where is the <b>pool</b> now?</p><p>We collect glass.</p><p>We collect glass.</p>"
ENGLISH, GERMAN = ("a.en", "It opens at 9.\nPay 12 euros."), ("a.de", "Es öffnet um 9.\nZahle 12 Euro.")
FILES = {
    "/api/documents": {"file": ("a.html", PAGE)},
    "/api/glossaries": {"file": ("a.tsv", "en\tde\npool\tBad\n")},
    "/api/alignments": {"source_file": ENGLISH, "target_file": GERMAN},
    "/api/evaluations": {"source_file": ENGLISH, "outputs": GERMAN},
    "/translate_file": {"file": ("a.html", PAGE)},
}


def upload_one_of_each(client):
    """Gives their ids, by the start of the paths that take them."""
    made = {path: client.post(path, files=files, data=PAIR).json() for path, files in FILES.items()}
    name = made.pop("/translate_file")["translatedFileUrl"].rpartition("/")[2]
    ids = {path: answer["id"] for path, answer in made.items()}
    while client.get(f"/api/documents/{ids['/api/documents']}").json()["state"] in ("queued", "running"):
        time.sleep(0.1)
    return ids | {"/api/ratings": ids["/api/evaluations"], "/download_file": name}


def aim(case, client, ids):
    """Random ids, languages and files are refused at the door, so this puts real ones in their place."""
    id = next((id for start, id in ids.items() if case.path.startswith(start)), None)
    place = {"id": id, "name": id, "number": 0, "at": 0, "position": 0}
    case.path_parameters = {name: place[name] for name in case.path_parameters or {}}
    real = PAIR | {"language": "en", "langpair": "en|de", "route": "auto", "engine": None, "name": "Ann"}
    if case.path.startswith("/api/alignments/"):
        real["version"] = client.get(f"/api/alignments/{id}").json().get("version", 0)
    for part in (case.query, case.body):
        if isinstance(part, dict):
            part |= {name: real[name] for name in part.keys() & real.keys() if type(part[name]) is not list}
    if case.method == "POST" and case.path in FILES and isinstance(case.body, dict):
        form = {name: str(own) for name, own in case.body.items() if name not in FILES[case.path]}
        return {"data": form | PAIR, "files": FILES[case.path]}
    return {}


def statuses(operation, server, session, ids):
    seen = []
    modes = schemathesis.GenerationMode

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(map(operation.as_strategy, (modes.POSITIVE, modes.NEGATIVE))), st.booleans())
    def send(case, as_generated):
        body = {} if as_generated else aim(case, server.owner, ids)
        headers = {"Authorization": f"Bearer {server.key}"}
        response = case.call(server.url, session, headers, timeout=120, allow_redirects=False, **body)
        assert response.status_code < 500, (operation.label, case.path_parameters, case.query, case.body)
        seen.append(response.status_code)

    send()
    return seen


def test_no_endpoint_answers_with_a_server_error(server):
    schema = schemathesis.openapi.from_dict(server.owner.get("/openapi.json").json())
    schema.config.generation.update(with_security_parameters=False)
    operations = sorted((own.ok() for own in schema.get_all_operations()), key=deletions_last)
    ids = upload_one_of_each(server.owner)
    with requests.Session() as session:
        session.trust_env = False
        seen = {own.label: statuses(own, server, session, ids) for own in operations}
    # Refusals alone would show nothing.
    assert sum(min(own) < 300 for own in seen.values()) > 0.6 * len(seen)


def deletions_last(operation):
    return operation.method.upper() == "DELETE", -len(operation.path)
