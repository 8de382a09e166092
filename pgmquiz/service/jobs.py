"""Long work, done in other processes so that it can be stopped and holds nobody up."""

from collections.abc import Callable
from multiprocessing import get_context
from threading import BoundedSemaphore
from typing import Any

from pebble import ProcessExpired, ProcessPool

from pgmquiz.classroom.workers import begin_as_worker
from pgmquiz.faults import is_bad_input
from pgmquiz.generator.interrupts import uninterrupted
from pgmquiz.generator.own.customs import Customs
from pgmquiz.service.errors import Refused

PROCESSES, MOST_WAITING = 2, 16


class Jobs:
    def __init__(self) -> None:
        self._pool = ProcessPool(
            PROCESSES, initializer=begin_as_worker, context=get_context("spawn")
        )
        self._places = BoundedSemaphore(MOST_WAITING)

    def run[T](self, seconds: int, work: Callable[..., T], *arguments: Any) -> T:
        if not self._places.acquire(blocking=False):
            raise Refused(429, "too many long jobs are waiting; try again shortly")
        try:
            job = (Customs.in_force(), work, arguments)
            with uninterrupted():  # since this may start the workers
                running = self._pool.schedule(_done, job, timeout=seconds)
            result: T = running.result()
            return result
        except TimeoutError:
            raise Refused(422, f"that takes over {seconds} seconds; use the command line") from None
        except ProcessExpired:
            raise Refused(503, "the job was killed, perhaps for want of memory") from None
        finally:
            self._places.release()

    def stop(self) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()


def _done[T](customs: Customs, work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    try:
        with customs.applied():
            return work(*arguments)
    except ValueError as error:
        # Not all of our errors can be sent between processes.
        if isinstance(error, Refused) or not is_bad_input(error):
            raise
        raise Refused(422, str(error)) from None
