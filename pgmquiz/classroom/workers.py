"""Running many small jobs on all the cores, with the results in the order of the jobs."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.generator.interrupts import uninterrupted
from pgmquiz.generator.own.customs import Customs
from pgmquiz.process import collect_seldom

# Given results as they come, how many there will be and a label, it passes the results on.
Progress = Callable[[Iterable[Any], int, str], Iterable[Any]]

_BATCH = 16

_stop: Connection  # in a worker: it has something to read once the parent wants no more results


@dataclass(frozen=True)
class Workers:
    count: int = 1
    progress: Progress | None = None

    def map[J, R](
        self, work: Callable[[J], R], jobs: Sequence[J], label: str, batch: int = _BATCH
    ) -> Iterable[R]:
        """A few jobs are done here, since starting processes would take longer."""
        if len(jobs) <= batch:
            return map(work, jobs)
        results = map(work, jobs) if self.count == 1 else self._spread(work, jobs, batch)
        return self.progress(results, len(jobs), label) if self.progress else results

    def _spread[J, R](self, work: Callable[[J], R], jobs: Sequence[J], batch: int) -> Iterator[R]:
        count = min(self.count, -(-len(jobs) // batch))
        customs = Customs.in_force()
        running: deque[Future[list[R]]] = deque()
        with _pool(count) as pool:
            for start in range(0, len(jobs), batch):
                with uninterrupted():  # since this may start a worker
                    running.append(pool.submit(_each, work, jobs[start : start + batch], customs))
                # Only a few batches are in flight, so that results do not pile up in memory.
                if len(running) > 3 * count:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()


@contextmanager
def _pool(count: int) -> Iterator[ProcessPoolExecutor]:
    context = get_context("spawn")
    # Not an Event, whose lock a killed worker could take with it.
    heard, told = context.Pipe(duplex=False)
    with uninterrupted():  # since this starts the tracker of semaphores
        pool = ProcessPoolExecutor(count, context, _start, (heard,))
    try:
        yield pool
    except BrokenExecutor:
        raise ClassroomError(
            "a worker was killed, perhaps for want of memory; try again with fewer --workers"
        ) from None
    finally:
        told.send("stop")
        pool.shutdown(cancel_futures=True)


def _start(stop: Connection) -> None:
    global _stop
    _stop = stop
    begin_as_worker()


def _each[J, R](work: Callable[[J], R], jobs: Sequence[J], customs: Customs) -> list[R]:
    with customs.applied():
        return [work(job) for job in jobs if not _stop.poll()]


def begin_as_worker() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even if it is killed."""

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    Thread(target=wait, daemon=True).start()
