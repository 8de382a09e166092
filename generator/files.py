"""Writing files so that a failure leaves the old ones whole and no new one half-written."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from pgmquiz.generator.errors import GeneratorError
from pgmquiz.generator.interrupts import uninterrupted

_LOCK_FILE = ".pgmquiz.lock"
_PRIVATE_FOLDER = 0o700


def write_files(files: Mapping[Path, str | bytes | Iterable[bytes]], private: bool = False) -> None:
    """Write every file under a temporary name, and only then move them all into place.

    An OSError names the last file, which is taken to be the one that the user asked for.
    A new `private` file can be read by its owner alone, and is on the disk when this returns.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            content = [_encoded(text)] if isinstance(text, str | bytes) else text
            if path.exists() and not path.is_file():
                _write_special(path, content, alone=len(files) == 1)
            else:
                _stage(path.resolve(), content, staged, private)
        with uninterrupted():
            for temporary, target in staged.items():
                temporary.replace(target)
    except BaseException as error:
        _discard(staged)
        if isinstance(error, OSError):
            raise OSError(error.errno, error.strerror, str(list(files)[-1])) from None
        raise


def _discard(files: Iterable[Path]) -> None:
    with uninterrupted():
        for file in files:
            with suppress(OSError):
                file.unlink()


def _write_special(path: Path, content: Iterable[bytes], alone: bool) -> None:
    """A device or a pipe is written to, never replaced."""
    if not alone and not path.is_dir():
        raise OSError(errno.EINVAL, "Not a regular file, so no figures can be put beside it")
    path.write_bytes(b"".join(content))


def _stage(target: Path, content: Iterable[bytes], staged: dict[Path, Path], private: bool) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".pgmquiz-{secrets.token_hex(6)}.tmp")
    staged[temporary] = target
    with open(temporary, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
        if target.exists():
            shutil.copymode(target, temporary)
        file.writelines(content)
        if private:
            file.flush()
            os.fsync(file.fileno())


def refresh_files(folder: Path, files: Mapping[str, str | bytes], stale: str | None = None) -> None:
    """Write the files that differ, and then remove any others whose names match `stale`."""
    folder.mkdir(parents=True, exist_ok=True)
    remove_leftovers(folder)
    write_files({folder / n: text for n, text in files.items() if not _holds(folder / n, text)})
    for path in folder.glob(stale) if stale else ():
        if path.name not in files:
            path.unlink()


def _holds(path: Path, content: str | bytes) -> bool:
    return path.is_file() and path.read_bytes() == _encoded(content)


def _encoded(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of a run that was killed."""
    for path in folder.glob(".pgmquiz-*.tmp"):
        path.unlink(missing_ok=True)


def private_folder(folder: Path) -> None:
    folder.mkdir(mode=_PRIVATE_FOLDER, parents=True, exist_ok=True)


@contextmanager
def folders_made(folders: Iterable[Path], mode: int = 0o777) -> Iterator[None]:
    """Those that are new, with their new parents, are removed again if they are left empty."""
    wanted = set(folders)
    new = {own for folder in wanted for own in (folder, *folder.parents) if not own.exists()}
    try:
        for folder in wanted:
            folder.mkdir(mode, parents=True, exist_ok=True)
        yield
    finally:
        for folder in sorted(new, reverse=True):
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def locked(folder: Path, private: bool = False) -> Iterator[None]:
    """Wait until no other command is changing the folder, which is made if need be."""
    from filelock import FileLock

    lock = folder / _LOCK_FILE
    is_first = not lock.exists()
    with folders_made([folder], _PRIVATE_FOLDER if private else 0o777), FileLock(lock):
        try:
            yield
        except BaseException:
            # A first command that fails leaves nothing behind.
            _discard([lock] * is_first)
            raise


def write_new_files(files: Mapping[Path, str]) -> list[Path]:
    """For files that users go on to edit, so none that differs is replaced."""
    for path, text in files.items():
        if path.exists() and not _holds(path, text):
            raise GeneratorError(f"{path} exists already; move it, or name another place")
    with folders_made(path.parent for path in files):
        write_files(files)
    return list(files)
