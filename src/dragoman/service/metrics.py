"""What Prometheus can ask for. No label holds a user's text."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter(
            "dragoman_requests", "Requests answered.", ["path", "status"], registry=registry
        )
        self._seconds = Histogram("dragoman_request_seconds", "Time to answer.", ["path"], registry=registry)
        self.characters = Counter(
            "dragoman_characters", "Characters translated.", ["pair"], registry=registry
        )
        self.corrections = Counter("dragoman_corrections", "Corrections learnt.", registry=registry)
        self.reloads = Counter("dragoman_reloads", "Retrained models picked up.", registry=registry)

    def count(self, path: str, status: int, seconds: float) -> None:
        self._requests.labels(path, status).inc()
        self._seconds.labels(path).observe(seconds)
