"""Several workers' metrics as those of one node."""

import operator
from collections.abc import Callable, Iterable

from prometheus_client.core import Metric, Sample

_DECIMALS = 6
_CUMULATIVE = ("counter", "histogram")
_NOT_SUMMED: dict[str, Callable[[float, float], float]] = {
    "sporefield_ready": min,
    "sporefield_unready": max,
    "sporefield_lost_shards": max,
    "sporefield_clock_error_seconds": max,
    "sporefield_store_full": max,
    "sporefield_webhook_backlog": max,
    "sporefield_webhook_oldest_seconds": max,
    "process_start_time_seconds": min,
    "python_info": max,
}


def merge(families: Iterable[Metric]) -> list[Metric]:
    """One family for each name, with one sample for each set of labels."""
    merged: dict[str, tuple[Metric, dict[object, Sample]]] = {}
    for family in families:
        if family.name not in merged:
            merged[family.name] = Metric(family.name, family.documentation, family.type), {}
        samples = merged[family.name][1]
        for sample in family.samples:
            key = sample.name, frozenset(sample.labels.items())
            combine = min if sample.name.endswith("_created") else _NOT_SUMMED.get(sample.name, operator.add)
            # Rounded, or a sum in another order could come out a hair lower, which reads as a reset.
            value = round(sample.value, _DECIMALS)
            if key in samples:
                value = round(combine(samples[key].value, value), _DECIMALS)
            samples[key] = sample._replace(value=value)
    for family, samples in merged.values():
        family.samples = list(samples.values())
    return [family for family, _ in merged.values()]


def cumulative(families: Iterable[Metric]) -> list[Metric]:
    """What is kept of a dead worker: its counts, so that no total goes back, but not its gauges."""
    return [family for family in families if family.type in _CUMULATIVE]
