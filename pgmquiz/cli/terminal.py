"""What all commands share: how they print, and how they fail."""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from pgmquiz.faults import is_bad_input

# The exit status when the work was done, but some of the input could not be used.
NEEDS_ATTENTION = 3
# What a shell reports of any program whose reader has gone.
_CLOSED_PIPE = 141


class Commands(click.Group):
    """Turns each fault of the user's into one message, without a traceback."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _faults_explained():  # --help is printed here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _faults_explained():
            return super().invoke(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command = super().get_command(ctx, cmd_name)
        for parameter in command.params if command else ():
            if parameter.type is click.STRING:
                parameter.type = _Text()
        return command


class _Text(click.ParamType[str]):
    """A file's name may be any bytes, but text that cannot be decoded could not be saved."""

    name = "text"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        try:
            value.encode()
        except UnicodeEncodeError:
            encoding = sys.getfilesystemencoding()
            self.fail(
                f"it is not {encoding} text; set the locale to match the terminal", param, ctx
            )
        return value


@contextmanager
def _faults_explained() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise SystemExit(_CLOSED_PIPE) from None
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        cause = error.strerror or error
        raise click.ClickException(printable(f"{place}{cause}{_mend(error)}")) from None
    except ValueError as error:
        if not is_bad_input(error):
            raise
        raise click.ClickException(printable(str(error))) from None


def _mend(error: OSError) -> str:
    return {
        errno.ENOENT: "; check the path, and that its folder exists",
        errno.ENOTDIR: "; check the path",
        errno.EISDIR: "; give the name of a file",
        errno.EEXIST: "; give the name of a folder",
        errno.EACCES: "; choose another place, or change the permissions",
        errno.ENOSPC: "; make room, and run the command again",
    }.get(error.errno or 0, "")


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that none acts on the terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def warn(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line), err=True)


def notice(message: str) -> None:
    warn(f"Warning: {message}.")


def columns(rows: list[list[str]], indent: str = "") -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        indent + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows
    )
