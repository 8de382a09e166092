"""Writing files so that a failure leaves the old ones whole and no new one half-written."""

import errno
import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path


def write_files(files: Mapping[Path, str]) -> None:
    """Write every file under a temporary name, and only then move them all into place.

    An OSError names the last file, which is taken to be the one that the user asked for.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            content = text.encode()
            if path.exists() and not path.is_file():
                _write_special(path, content, alone=len(files) == 1)
            else:
                _stage(path.resolve(), content, staged)
        for temporary, target in staged.items():
            temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(list(files)[-1])) from None
    finally:
        for temporary in staged:
            temporary.unlink(missing_ok=True)


def _write_special(path: Path, content: bytes, alone: bool) -> None:
    """A device or a pipe is written to, never replaced."""
    if not alone and not path.is_dir():
        raise OSError(errno.EINVAL, "Not a regular file, so no figures can be put beside it")
    path.write_bytes(content)


def _stage(target: Path, content: bytes, staged: dict[Path, Path]) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = target.with_name(f".pgmquiz-{secrets.token_hex(6)}.tmp")
    with temporary.open("xb") as file:
        staged[temporary] = target
        if target.exists():
            shutil.copymode(target, temporary)
        file.write(content)
