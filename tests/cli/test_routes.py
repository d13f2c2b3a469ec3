import json
import subprocess
import sys

from reference.samples import EXAMPLE


def test_a_matrix_is_trained_shown_and_explained(tmp_path):
    def run(*arguments, stdin="Veuillez apporter votre passeport.\n"):
        command = [sys.executable, "-m", "dragoman", *map(str, arguments)]
        return subprocess.run(command, input=stdin, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert "6 engines, with en as pivots" in run("train", EXAMPLE, "--pivots", "en", "-o", "model").stderr
    assert "via:en" in run("info", "model", "--html", "matrix.html").stdout
    assert "via:en" in (tmp_path / "matrix.html").read_text("utf-8")
    assert len(json.loads(run("info", "model", "--json").stdout)["routes"]) == 12
    translate = ["translate", "model", "--from", "fr", "--to", "de"]
    assert "→ Please bring your passport." in run(*translate, "--explain", "--engine", "phrase").stdout
    for arguments, message in [
        ([*translate, "--avoid", "en"], "its routes are: via:en"),
        (["tune", "model"], "give more with --dev"),
    ]:
        result = run(*arguments)
        assert result.returncode == 2 and message in result.stderr
