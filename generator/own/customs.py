"""Putting a course's conventions and templates in force for a while."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from pgmquiz.bank.conventions import IN_FORCE, Conventions
from pgmquiz.generator.jinja import OVERRIDES, Overrides
from pgmquiz.solver.graphs.cliques import SINGLES_COUNT


class Customs(NamedTuple):
    """It can be sent to another process."""

    conventions: Conventions
    overrides: Overrides

    @classmethod
    def in_force(cls) -> Customs:
        return cls(IN_FORCE.get(), OVERRIDES.get())

    @contextmanager
    def applied(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.callback(IN_FORCE.reset, IN_FORCE.set(self.conventions))
            singles = SINGLES_COUNT.set(self.conventions.single_node_cliques)
            stack.callback(SINGLES_COUNT.reset, singles)
            stack.callback(OVERRIDES.reset, OVERRIDES.set(self.overrides))
            if self.overrides:
                from pgmquiz.bank.blame import blaming

                stack.enter_context(blaming([file for _, file, _ in self.overrides]))
            yield


def read_customs(conventions: object, templates: Path | None, place: str = "") -> Customs:
    """What is left out stays as it is."""
    from pgmquiz.generator.own.conventions_file import conventions_in, read_conventions

    customs = Customs.in_force()
    if isinstance(conventions, str | PathLike):
        customs = customs._replace(conventions=read_conventions(Path(conventions)))
    elif conventions is not None:
        customs = customs._replace(conventions=conventions_in(conventions, place))
    if templates is not None:
        from pgmquiz.generator.own.template_files import read_overrides

        customs = customs._replace(overrides=read_overrides(templates))
    return customs


@contextmanager
def customised(
    conventions: str | PathLike[str] | Mapping[str, object] | None = None,
    templates: str | PathLike[str] | None = None,
) -> Iterator[None]:
    """Inside the `with`, use these conventions, from a file or a dict, and this folder."""
    written = dict(conventions) if isinstance(conventions, Mapping) else conventions
    with read_customs(written, None if templates is None else Path(templates)).applied():
        yield
