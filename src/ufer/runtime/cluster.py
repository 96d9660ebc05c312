"""Running a function over chunks of work: in this process, or with Ray Data on a cluster."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, Self, TypeVar

from ufer.runtime.batching import split_chunks
from ufer.runtime.errors import UferError, import_optional_module

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

_IN_WORKER = "UFER_IN_WORKER"  # set in a worker, which then runs its chunks locally
_CHUNKS_PER_WORKER = 16  # chunks for each worker that are in memory at once


class PickledByArguments:
    """A holder of models or open files. Unpickling calls its constructor again."""

    _arguments: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        instance = super().__new__(cls)
        instance._arguments = arguments, options
        return instance

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), **self._arguments[1]), self._arguments[0]


def map_chunks[S, T, R](
    work: Callable[[S, T], R], state: S, items: Iterable[T], address: str | None
) -> Iterator[R]:
    """Yield ``work(state, item)`` for each item, in order. A worker keeps its own state."""
    if not address or os.environ.get(_IN_WORKER):
        yield from (work(state, item) for item in items)
        return
    ray = _connect_ray(address)
    resources = ray.cluster_resources()
    gpus = int(resources.get("GPU", 0))
    workers = gpus or int(resources["CPU"])
    for batch in split_chunks(items, _CHUNKS_PER_WORKER * workers):
        rows = [{"index": index} for index in range(len(batch))]
        done = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(ray.put((work, state, batch)),),
            compute=ray.data.ActorPoolStrategy(
                size=min(workers, len(batch)), max_tasks_in_flight_per_actor=1
            ),
            num_cpus=1,
            num_gpus=int(gpus > 0),
            runtime_env={"env_vars": {"UFER_THREADS": "1", _IN_WORKER: "1"}},
        )
        for row in sorted(done.take_all(), key=lambda row: row["index"]):
            if isinstance(result := ray.cloudpickle.loads(row["result"]), UferError):
                raise result
            yield result


class _Worker:
    """Ray restarts a worker that dies, and retries its chunk."""

    def __init__(self, job: Any) -> None:
        self._ray = import_optional_module("ray", "ray")
        self._work, self._state, self._items = (
            self._ray.get(job) if isinstance(job, self._ray.ObjectRef) else job
        )

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        try:
            result = self._work(self._state, self._items[row["index"]])
        except UferError as error:
            result = error
        return {"index": row["index"], "result": self._ray.cloudpickle.dumps(result)}


def _connect_ray(address: str) -> Any:
    ray = import_optional_module("ray", "ray")
    import_optional_module("ray.data", "ray")
    if not ray.is_initialized():
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ValueError) as error:
            raise UferError(f"no Ray cluster answers at {address}") from error
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
    return ray
