import os
import subprocess
import sys

import numba
import numpy as np

from dragoman.kernels import fingerprint as fingerprints
from dragoman.kernels.jit import _POLICY


def test_the_policy_switches_off_reference_counting():
    def keep(arrays, which):
        chosen = arrays[0] if which else arrays[1]
        return chosen[0]

    compiled = numba.njit(**_POLICY)(keep)
    assert compiled((np.ones(1), np.zeros(1)), 1) == 1
    assert "NRT_" not in compiled.inspect_llvm(compiled.signatures[0])


def test_a_second_process_compiles_nothing(tmp_path):
    program = (
        "import numpy as np; from dragoman.kernels.jit import on_first_compile\n"
        "from dragoman.kernels.hashing import distinct\n"
        "with on_first_compile(lambda: print('compiling')): print(distinct(np.array([7, 3, 7], 'u8'))[0])"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    runs = [
        subprocess.check_output([sys.executable, "-c", program], env=environment, text=True) for _ in "12"
    ]
    assert runs == ["compiling\n[0 1 0]\n", "[0 1 0]\n"]


def test_a_fingerprint_follows_imports(tmp_path, monkeypatch):
    package = tmp_path / "dragoman" / "part"
    package.mkdir(parents=True)
    (package / "top.py").write_text("from dragoman.part import middle\n")
    (package / "middle.py").write_text("from dragoman.part.bottom import SIZE\n")
    monkeypatch.setattr(fingerprints, "_ROOT", tmp_path)
    prints = []
    for bottom, unrelated in ((1, 1), (1, 2), (2, 2)):
        (package / "bottom.py").write_text(f"from dragoman.part import top\nSIZE = {bottom}")
        (package / "unrelated.py").write_text(f"SIZE = {unrelated}")
        fingerprints.fingerprint.cache_clear()
        fingerprints._described.cache_clear()
        prints.append(fingerprints.fingerprint("dragoman.part.top"))
    assert prints[0] == prints[1] != prints[2]
