"""The model that is served, and its successor when it is trained again."""

import logging
from contextlib import suppress

from dragoman.errors import DragomanError
from dragoman.model.model import Model
from dragoman.service.settings import Settings

_WARMED_PAIRS = 4


class Holder:
    """A request keeps the model that it started with, whose files stay readable once they are deleted."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stamp = self._look()
        self.model = self._open()

    def refresh(self) -> bool:
        """Whether a new model has taken over."""
        if (stamp := self._look()) == self._stamp:
            return False
        try:
            self.model = self._open()
        except Exception as error:  # whatever is wrong with it, keys and models must go on being watched
            logging.getLogger("dragoman").warning("still serving the earlier model: %s", error)
            return False
        finally:
            self._stamp = stamp
        logging.getLogger("dragoman").info("now serving the retrained model")
        return True

    def _look(self) -> list[tuple[str, bytes]]:
        """The pointer to the generation, and the settings beside it."""
        with suppress(OSError):
            return [(path.name, path.read_bytes()) for path in sorted(self._settings.model.glob("*.json"))]
        return []

    def _open(self) -> Model:
        """Kernels are loaded or compiled now, and not during a request."""
        model = Model(self._settings.model, self._settings.memory)
        for pair in model.info()["pairs"][:_WARMED_PAIRS]:
            with suppress(DragomanError):  # every route of the pair is barred
                list(
                    model.alternatives(
                        ["Hello, <b>1</b> world."], pair["source"], pair["target"], route="direct"
                    )
                )
        return model
