"""Machine translation from your own translations: on a CPU, offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dragoman.errors import DragomanError as DragomanError
from dragoman.progress import Progress as Progress

if TYPE_CHECKING:
    from dragoman.engines.base import Translation as Translation
    from dragoman.lm.interpolation import fit_lm_weights as fit_lm_weights
    from dragoman.lm.interpolation import interpolate_lms as interpolate_lms
    from dragoman.lm.model import NgramModel as NgramModel
    from dragoman.lm.model import load_lm as load_lm
    from dragoman.lm.training import train_lm as train_lm
    from dragoman.metrics.scoring import score as score
    from dragoman.model.exporting import export_moses as export_moses
    from dragoman.model.importing import import_moses as import_moses
    from dragoman.model.model import Model as Model
    from dragoman.model.model import load as load
    from dragoman.model.training import train as train

# Loaded on first use, so that each command pays only for the code that it runs.
_HOMES = {
    "Model": "model.model",
    "NgramModel": "lm.model",
    "Translation": "engines.base",
    "export_moses": "model.exporting",
    "fit_lm_weights": "lm.interpolation",
    "import_moses": "model.importing",
    "interpolate_lms": "lm.interpolation",
    "load": "model.model",
    "load_lm": "lm.model",
    "score": "metrics.scoring",
    "train": "model.training",
    "train_lm": "lm.training",
}
__all__ = ["DragomanError", "Progress", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dragoman' has no attribute {name!r}")
    return getattr(import_module(f"dragoman.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
