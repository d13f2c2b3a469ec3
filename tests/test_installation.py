"""The package as a stranger gets it: installed elsewhere, with no compiler."""

import os
import shutil
import subprocess
import sys

import pytest
from reference.samples import EXAMPLE, ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI"), reason="slow, and needs a package index; set CI=true"
)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_trains_and_translates(tmp_path, origin):
    def run(*command, **options):
        return subprocess.run(
            command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options
        )

    uv = sys.executable, "-m", "uv"
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        run(*uv, "build", "--wheel", "--out-dir", "dist", ROOT)
        (package,) = (tmp_path / "dist").glob("*.whl")
    run(*uv, "venv", "--python", sys.executable, "env")
    run(
        *uv,
        "pip",
        "install",
        "--python",
        "env",
        "--only-binary",
        ":all:",
        "--no-binary",
        "dragoman" if origin == "git" else ":none:",
        package,
    )
    command = shutil.which(
        "dragoman", path=os.pathsep.join(str(tmp_path / "env" / name) for name in ("bin", "Scripts"))
    )
    run(command, "train", EXAMPLE, "--pairs", "en-fr", "-o", "model")
    assert (
        run(command, "translate", "model", input="Please bring your passport.").stdout
        == "Veuillez apporter votre passeport.\n"
    )
