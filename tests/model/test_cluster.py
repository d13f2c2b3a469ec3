import threading
import time

import psutil
import pytest
from distributed import LocalCluster
from reference.samples import contents

import dragoman
from dragoman.formats.files import read_lines


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as started:
        yield started


def test_workers_give_the_local_model_even_if_one_is_killed(cluster, data, tmp_path):
    texts = {
        tag: read_lines(data / "multi30k" / f"train.{tag}.xz")[:2200] for tag in ("de", "en", "fr", "cs")
    }
    options = {"pairs": "fr-de", "pivots": "en,cs", "bridges": "table:fr,en,de"}
    local = dragoman.train(texts, tmp_path / "local", **options)
    assert any(route["weights"] == "tuned" for route in local.info()["routes"])
    victim = psutil.Process(cluster.workers[0].pid)

    def kill_half_way():
        while len(list(tmp_path.glob("shared/stages/alignment-*"))) < 2:
            time.sleep(0.01)
        victim.kill()

    threading.Thread(target=kill_half_way, daemon=True).start()
    shared = dragoman.train(
        texts, tmp_path / "shared", cluster=cluster.scheduler_address, threads=1, **options
    )
    assert not victim.is_running()
    assert contents(shared.path) == contents(local.path)
    lines = texts["fr"][:50] + [""] * 2000 + texts["fr"][50:100]
    assert shared.translate(lines, "fr", "de", cluster=cluster.scheduler_address) == local.translate(
        lines, "fr", "de"
    )


def test_a_mistake_on_a_worker_is_told_as_it_is_locally(cluster, tmp_path):
    texts = {"en": ["word " * 300], "fr": ["mot"]}
    with pytest.raises(dragoman.DragomanError, match="no usable segment has both en and fr"):
        dragoman.train(texts, tmp_path / "model", pairs="en-fr", cluster=cluster.scheduler_address)
