"""Prometheus metrics. Counters move once a batch, not once a document."""

from collections import Counter as Tally
from contextlib import AbstractContextManager
from typing import Any

from aiokafka import TopicPartition
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)

from stream_app.streaming.kafka.records import value_bytes
from stream_app.streaming.worker.envelopes import Routed
from stream_app.streaming.worker.health import Health

_STAGES = ("read", "score", "wrap", "send", "commit")
_STAGE_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self, health: Health) -> None:
        disable_created_metrics()
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        own: dict[str, Any] = {"namespace": "readgate", "registry": self._registry}
        by_route = ("route", "reason")
        self._documents = Counter(
            "documents", "Documents delivered, by route and strongest reason", by_route, **own
        )
        self._bytes = Counter(
            "bytes", "Bytes of the input values, by route and strongest reason", by_route, **own
        )
        self._languages = Counter(
            "language_documents", "Documents by route and language", ["route", "language"], **own
        )
        self._score = Histogram(
            "score", "Readability scores", buckets=[n / 4 for n in range(5, 21)], **own
        )
        self._coherence = Histogram(
            "coherence", "Coherence scores", buckets=[n / 4 for n in range(5, 13)], **own
        )
        self._coherent = Counter(
            "coherence_documents", "Documents by coherence class", ["coherent"], **own
        )
        self._kept_share = Histogram(
            "kept_share",
            "Share of a page's words that --clean kept",
            buckets=[n / 10 for n in range(11)],
            **own,
        )
        self._site_misses = Counter(
            "site_rule_misses", "Pages on which a keep rule of --sites matched nothing", **own
        )
        stages = Histogram(
            "stage_seconds",
            "Time a batch spends in a stage",
            ["stage"],
            buckets=_STAGE_BUCKETS,
            **own,
        )
        self._stages = {stage: stages.labels(stage) for stage in _STAGES}
        self._lag = Gauge("lag", "Records not yet delivered", ["topic", "partition"], **own)
        self._partitions = Gauge("assigned_partitions", "Input partitions of this worker", **own)
        self._model = Gauge("model_info", "The model in use", ["version", "threshold"], **own)
        self.failures = Counter("failures", "Failures that were recovered from", ["kind"], **own)
        Gauge(
            "seconds_without_progress", "Time since the loop last delivered or was idle", **own
        ).set_function(health.seconds_without_progress)
        Gauge("brokers_answer", "1, or 0 in an outage", **own).set_function(health.brokers_answer)
        self.resets = Counter(
            "offset_resets", "Times that a partition's offset had to be given up", ["cause"], **own
        )
        # A series that starts at zero shows its first increase.
        for kind in ("commit", "refused", "session", "unreachable"):
            self.failures.labels(kind)
        for cause in ("beyond_end", "expired", "recreated", "truncated"):
            self.resets.labels(cause)
        self._documents.labels("readable", "none")
        for reason in ("invalid_json", "no_text", "too_large", "refused", "internal_error"):
            self._documents.labels("dead_letter", reason)

    def count(self, batch: list[Routed]) -> None:
        documents: Tally[tuple[str, str]] = Tally()
        sizes: Tally[tuple[str, str]] = Tally()
        languages: Tally[tuple[str, str]] = Tally()
        for routed in batch:
            share = value_bytes(routed.record) // len(routed.verdicts)
            for verdict in routed.verdicts:
                labels = (str(verdict.route), verdict.reasons[0] if verdict.reasons else "none")
                documents[labels] += 1
                sizes[labels] += share
                languages[labels[0], verdict.language or "none"] += 1
                if verdict.score is not None:
                    self._score.observe(verdict.score)
                if verdict.kept_share is not None:
                    self._kept_share.observe(verdict.kept_share)
                if verdict.site_rule_missed:
                    self._site_misses.inc()
                if verdict.coherence is not None:
                    self._coherence.observe(verdict.coherence)
                    self._coherent.labels("true" if verdict.coherent else "false").inc()
        for labels, number in documents.items():
            self._documents.labels(*labels).inc(number)
            self._bytes.labels(*labels).inc(sizes[labels])
        for labels, number in languages.items():
            self._languages.labels(*labels).inc(number)

    def time(self, stage: str, seconds: float) -> None:
        self._stages[stage].observe(seconds)

    def timing(self, stage: str) -> AbstractContextManager[object]:
        return self._stages[stage].time()

    def model(self, version: str, threshold: float) -> None:
        self._model.labels(version, str(threshold)).set(1)

    def assigned(self, partitions: int) -> None:
        self._partitions.set(partitions)

    def lag(self, by_partition: dict[TopicPartition, int]) -> None:
        self._lag.clear()
        for (topic, partition), records in by_partition.items():
            self._lag.labels(topic, partition).set(records)

    def render(self) -> bytes:
        return generate_latest(self._registry)
