"""What the endpoints share, and the dependencies by which they ask for it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.security import HTTPBearer

from dragoman.errors import DragomanError
from dragoman.model.model import Model
from dragoman.service.access import Access
from dragoman.service.answers import require_within
from dragoman.service.batching import Batcher, Order, Results
from dragoman.service.documents_store import Documents
from dragoman.service.holder import Holder
from dragoman.service.jobs import Jobs
from dragoman.service.keys import CORRECT, MEMORY, TRANSLATE, Caller
from dragoman.service.metrics import Metrics
from dragoman.service.settings import Settings
from dragoman.service.workspace import Workspace

_LONGEST_MESSAGE = 2000


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.limits, self.holder = settings, settings.limits, Holder(settings)
        self.access, self.metrics, self.batcher = Access(settings), Metrics(), Batcher(settings)
        self.workspace = Workspace(settings.data, settings.limits.stored_bytes)
        self.documents = Documents(self.workspace)
        self.jobs = Jobs(settings, self.documents)

    @property
    def model(self) -> Model:
        """Ask once for each request, as it may be replaced."""
        return self.holder.model

    def require_size(self, texts: Sequence[str], alternatives: int = 0) -> None:
        characters = sum(map(len, texts))
        require_within(len(texts), self.limits.texts, "texts")
        require_within(characters, self.limits.characters, "characters")
        require_within(alternatives, self.limits.alternatives, "alternatives")
        require_within(characters * (1 + alternatives), self.limits.characters, "characters to write")

    async def translate(
        self, texts: Sequence[str], source: str | None, target: str | None, **options: Any
    ) -> Results:
        """`options` are those of `Model.alternatives`, and must be hashable."""
        model = self.model
        pair = model.pair(source, target)
        results = await self.batcher.translate(Order(model, *pair, tuple(options.items())), texts)
        self.metrics.characters.labels("-".join(pair)).inc(sum(map(len, texts)))
        return results

    def without_paths(self, error: DragomanError) -> str:
        """Callers need not know where the model is."""
        return str(error).removeprefix(str(self.settings.model)).lstrip("/\\: ")[:_LONGEST_MESSAGE]

    def refresh(self) -> None:
        self.access.refresh()
        self.metrics.reloads.inc(self.holder.refresh())


async def service_of(request: Request) -> Service:
    return request.app.state.service


def _allowed(permission: str) -> Callable[..., Awaitable[Caller]]:
    bearer = Depends(HTTPBearer(auto_error=False, description="An API key."))  # for the documentation

    async def caller(request: Request, _: Any = bearer) -> Caller:
        return (await service_of(request)).access.admit(request, permission)

    return caller


Served = Annotated[Service, Depends(service_of)]
MayTranslate = Annotated[Caller, Depends(_allowed(TRANSLATE))]
MaySearch = Annotated[Caller, Depends(_allowed(MEMORY))]
MayCorrect = Annotated[Caller, Depends(_allowed(CORRECT))]
