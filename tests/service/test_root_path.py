"""A proxy takes its path off each request, so the links that the server writes must put it back."""

import re

import pytest


@pytest.fixture(scope="module")
def server(serve):
    return serve("--root-path", "/mt/")  # as nginx's location spells it


def test_all_that_the_documentation_loads_is_under_the_path(server):
    links = re.findall(r"""(?:src=|href=|url: )["']([^"']+)""", server.guest.get("/docs").text)
    assert len(links) >= 3
    for link in links:
        assert re.match(r"/mt/\w", link)
        assert server.guest.get(link.removeprefix("/mt")).status_code == 200


@pytest.mark.parametrize("path", ["/openapi.json", "/spec"])
def test_the_description_tells_clients_the_path(server, path):
    assert server.guest.get(path).json()["servers"] == [{"url": "/mt"}]
