"""The Jinja set-up that wording and page layouts share. Braces belong to LaTeX."""

from collections.abc import Iterable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from importlib.resources import files
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
    Template,
)
from jinja2.bccache import Bucket
from jinja2.filters import sync_do_map
from jinja2.runtime import Context
from jinja2.utils import pass_context

from pgmquiz.generator import phrases

# For each template that an instructor replaces: its name, the file, and what that holds.
Overrides = tuple[tuple[str, str, str], ...]

OVERRIDES = ContextVar[Overrides]("overrides", default=())

FOLDER = Path(str(files("pgmquiz.templates")))
_PLAIN = (FunctionType, MethodType, BuiltinFunctionType)


class _DirectContext(Context):
    """Jinja asks of each call whether it wants the context. That took longer than most calls."""

    def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
        if type(function) not in _PLAIN or hasattr(function, "jinja_pass_arg"):
            return super().call(function, *arguments, **named)
        named.pop("_block_vars", None)
        named.pop("_loop_vars", None)
        return function(*arguments, **named)


class _Compiled(FileSystemBytecodeCache):
    """Compiling its templates takes a fifth of a short command, so they are kept as bytecode."""

    def get_source_checksum(self, source: str) -> str:
        return super().get_source_checksum(f"{_filters_changed()} {source}")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # as with Python's own, where the folder cannot be written
            super().dump_bytecode(bucket)


@cache
def _filters_changed() -> float:
    """Jinja applies a filter to a constant as it compiles, so bytecode depends on our code too."""
    return max(module.stat().st_mtime for module in Path(__file__).parent.glob("*.py"))


@pass_context
def _map(context: Context, items: Iterable[Any], *arguments: Any, **named: Any) -> Iterable[Any]:
    """Jinja's own looks the filter up again for each item."""
    own = context.environment.filters.get(arguments[0]) if len(arguments) == 1 else None
    if own is None or named or hasattr(own, "jinja_pass_arg"):
        return sync_do_map(context, items, *arguments, **named)
    return map(own, items)


def built_in_names() -> list[str]:
    return sorted(path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.j2"))


def built_in_source(name: str) -> str:
    return (FOLDER / name).read_text("utf-8")


def environment(overrides: Overrides, autoescape: bool = False) -> Environment:
    own = {name: (source, file, None) for name, file, source in overrides}
    ours = FileSystemLoader(FOLDER)
    jinja = Environment(
        loader=ChoiceLoader([FunctionLoader(own.get), ours, PrefixLoader({"pgmquiz": ours})]),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=None if overrides else _Compiled(str(FOLDER / "__pycache__")),
        autoescape=autoescape,
    )
    helpers = (phrases.spelled, phrases.counted, phrases.listed, phrases.indefinite)
    jinja.filters.update({helper.__name__: helper for helper in helpers}, map=_map, list=list)
    jinja.context_class = _DirectContext
    return jinja


def template(name: str) -> Template:
    """A page's layout. In one for HTML, every value is escaped."""
    return _template(name, OVERRIDES.get())


@cache
def _template(name: str, overrides: Overrides) -> Template:
    return environment(overrides, autoescape=name.endswith(".html")).get_template(f"{name}.j2")
