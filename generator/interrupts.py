"""Short steps that Ctrl-C must not cut in two."""

import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C waits until the block ends, and never reaches a process that is started in it."""
    pressed: list[int] = []
    try:
        with ExitStack() as undo:
            if current_thread() is main_thread() and callable(signal.getsignal(signal.SIGINT)):
                handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
                undo.callback(signal.signal, signal.SIGINT, handler)
            if hasattr(signal, "pthread_sigmask"):  # a child inherits it; Windows has none
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if pressed:
            signal.raise_signal(signal.SIGINT)
