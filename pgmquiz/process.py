"""How the program meets its shell: the standard streams, Ctrl-C, and the time to exit."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from typing import Any

_ESCAPED = "backslashreplace"


class _Redirected(io.FileIO):
    """After a failed write the rest goes nowhere, so that the flush at exit cannot fail too."""

    def write(self, data: Buffer) -> int:
        try:
            return super().write(data)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            if self.fileno() == 1:
                raise OSError(error.errno, error.strerror, "standard output") from None
            # A message that cannot be shown is no reason to give up the work.
            return super().write(data)


class _Terminal(io.TextIOWrapper):
    buffer: Any = None  # through which click would send UTF-8 to an ASCII terminal


def collect_seldom() -> None:
    """We make few cycles, and looking for them took a tenth of a command, much of it at exit."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def open_streams() -> None:
    """A terminal gets its own encoding. A file or a pipe gets UTF-8, as a document must."""
    sys.stdout, sys.stderr = _reopened(sys.stdout), _reopened(sys.stderr)


def _reopened(stream: Any) -> io.TextIOWrapper:
    if stream and stream.isatty():
        return _Terminal(stream.buffer, stream.encoding, _ESCAPED, line_buffering=True)
    # There is no stream if the shell closed it.
    raw = _Redirected(stream.fileno(), "w", closefd=False) if stream else io.FileIO(os.devnull, "w")
    return io.TextIOWrapper(io.BufferedWriter(raw), "utf-8", _ESCAPED, line_buffering=True)


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """After Ctrl-C, Python tidies up and dies of the signal, so that a calling script stops too."""
    pressed = []

    def interrupt(number: int, _: object) -> None:
        pressed.append(number)
        raise KeyboardInterrupt

    if is_heeded := signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        sys.unraisablehook = _repeat_if_swallowed
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        if is_heeded:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        # A library may have turned the interrupt into an error of its own.
        if pressed:
            sys.excepthook = lambda *_: None
            raise KeyboardInterrupt


def _repeat_if_swallowed(unraisable: Any) -> None:
    """Python drops an interrupt that lands in a finalizer, and each import runs one."""
    from threading import Timer

    if unraisable.exc_type is KeyboardInterrupt:
        Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(unraisable)
