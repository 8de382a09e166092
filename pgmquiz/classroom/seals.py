"""Telling that a student's files are just as a build would write them, without writing them.

A seal is a hash of all that the files are made from, and of what their folders hold.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b, file_digest
from importlib.resources import files
from pathlib import Path

import msgspec

from pgmquiz.generator.files import write_files
from pgmquiz.generator.own.customs import Customs

_WRITERS = ("pgmquiz.classroom", "pgmquiz.generator", "pgmquiz.grader", "pgmquiz.templates")


def seal(source: object, folders: Iterable[Path]) -> str:
    conventions, overrides = Customs.in_force()
    templates = [(name, text) for name, _, text in overrides]
    held = [_contents(folder) for folder in folders]
    whole = msgspec.msgpack.encode((_our_code(), conventions, templates, source, held))
    return blake2b(whole, digest_size=16).hexdigest()


def read_seals(file: Path) -> set[str]:
    return set(file.read_text("ascii", "replace").split()) if file.is_file() else set()


def write_seals(file: Path, seals: Iterable[str]) -> None:
    write_files({file: "\n".join(sorted(seals))})


@cache
def _our_code() -> bytes:
    """An installation from git can change while its version stays the same."""
    packages = [_contents(Path(str(files(name)))) for name in _WRITERS]
    return blake2b(msgspec.msgpack.encode(packages)).digest()


def _contents(folder: Path) -> list[tuple[bytes, bytes]]:
    """The path and the hash of each file that can be read."""
    found, start = [], len(str(folder))
    for parent, _, names in folder.walk():
        for path in (parent / name for name in names if parent.name != "__pycache__"):
            with suppress(OSError), path.open("rb") as file:
                found.append((os.fsencode(str(path)[start:]), file_digest(file, blake2b).digest()))
    return sorted(found)
