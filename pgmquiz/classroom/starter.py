"""A working assignment and a sample roster, to be edited."""

from pathlib import Path

from pgmquiz.classroom.errors import ClassroomError
from pgmquiz.generator.files import refresh_files
from pgmquiz.generator.jinja import template

_FILES = {"hw1.toml": "class/assignment.toml", "roster.csv": "class/roster.csv"}


def write_starter(folder: Path) -> list[Path]:
    files = {name: template(source).render() for name, source in _FILES.items()}
    for name, text in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != text.encode():
            raise ClassroomError(f"{folder / name} exists already; name another folder")
    refresh_files(folder, files)
    return [folder / name for name in files]
