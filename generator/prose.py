"""Templates that write Markdown, and the one explanation that each type of trace has."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, Template
from jinja2.runtime import Context, LoopContext

from pgmquiz.bank.catalogue import Plugin
from pgmquiz.bank.conventions import conventions
from pgmquiz.bank.figures import image_text
from pgmquiz.bank.networks import binary_roots
from pgmquiz.bank.own.letters import spare_letter, spare_letters
from pgmquiz.bank.own.material import present
from pgmquiz.generator import notation
from pgmquiz.generator.escaping import lowered, markdown_text, plain_symbol, symbol
from pgmquiz.generator.jinja import OVERRIDES, Overrides, built_in_source, environment
from pgmquiz.generator.phrases import listed
from pgmquiz.generator.values import braces, links, symbols
from pgmquiz.solver.graphs.separation import marriages
from pgmquiz.solver.models import BayesNet
from pgmquiz.solver.text import read_source

Blocks = dict[str, list[Callable[[Context], Iterator[str]]]]

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_MAX_STEPS = 100


@cache
def prose_environment(overrides: Overrides = ()) -> Environment:
    jinja = environment(overrides)
    filters = (
        *(symbol, symbols, notation.node_set, notation.state, notation.event),
        *(notation.route, notation.fraction, notation.frac, notation.number),
        *(notation.decimal, notation.equals, notation.times, notation.plus, notation.roughly),
        *(notation.shown, notation.amount, math, nodes, abridged, plain_symbol),
        *(braces, links, notation.product, notation.approx, notation.closed),
        *(notation.signed, image_text, markdown_text, lowered),
    )
    functions = (
        *(notation.p, notation.independence, notation.potential_name, notation.factor_name),
        *(explain, show, row, header, marriages, notation.term_name, notation.term_names),
        *(binary_roots, present, conventions, spare_letter, spare_letters),
        *(notation.factor_names, notation.has_four_places, joiner),
    )
    jinja.filters.update({helper.__name__: helper for helper in filters})
    jinja.globals.update({helper.__name__: helper for helper in functions}, zip=zip)
    jinja.tests["network"] = lambda model: isinstance(model, BayesNet)
    return jinja


def explain(trace: object, **options: Any) -> str:
    """The working behind a solver's result, from the template named after its type."""
    return render(f"explain/{_snake_case(type(trace).__name__)}", trace=trace, **options)


def show(name: str, /, **facts: Any) -> str:
    """A piece of wording that several families share, such as the tables of a network."""
    return render(f"shared/{name}", **facts)


def render(name: str, /, **facts: Any) -> str:
    template = _template(name, OVERRIDES.get())
    return "".join(template.root_render_func(_context(template.environment, facts))).strip()


def render_block(name: str, block: str, /, **facts: Any) -> str:
    blocks = blocks_of(name, OVERRIDES.get())
    return tidy("".join(blocks[block][0](context_for(blocks, facts))))


def context_for(blocks: Blocks, facts: Mapping[str, Any]) -> Context:
    context = _context(prose_environment(OVERRIDES.get()), facts)
    context.blocks = blocks
    return context


def _context(jinja: Environment, facts: Mapping[str, Any]) -> Context:
    """As template.render makes it, which spends longer merging globals than most texts take."""
    return jinja.context_class(jinja, {**jinja.globals, **facts}, None, {})


@cache
def blocks_of(name: str, overrides: Overrides) -> Blocks:
    """Each block, then those that it replaces: ours, and that of a template which ours extends."""
    parent = re.match(r'<% extends "(.+)\.md\.j2" %>', built_in_source(f"{name}.md.j2"))
    blocks = dict(blocks_of(parent[1], overrides)) if parent else {}
    is_overridden = any(own == f"{name}.md.j2" for own, _, _ in overrides)
    for layer in [(), overrides] if is_overridden else [()]:
        for block, write in _template(name, layer).blocks.items():
            blocks[block] = [write, *blocks.get(block, ())]
    return blocks


@cache
def plugin_blocks(plugin: Plugin) -> Blocks:
    source = (("own.md.j2", plugin.template, read_source(Path(plugin.template))),)
    return {block: [write] for block, write in _template("own", source).blocks.items()}


@cache
def _template(name: str, overrides: Overrides) -> Template:
    return prose_environment(overrides).get_template(f"{name}.md.j2")


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def math(latex: object) -> str:
    return f"${latex}$"


def nodes(names: Iterable[str], conjunction: str = "and") -> str:
    """Like "$A$, $B$ and $C$"."""
    return listed((math(symbol(name)) for name in names), conjunction)


def joiner(loop: LoopContext, conjunction: str = "and") -> str:
    """What starts an item's line, so that `tidy` makes "a, b and c" of a loop's lines."""
    return "" if loop.first else f"{conjunction} " if loop.last else ", "


def abridged(steps: Sequence[object]) -> list[tuple[int, object]]:
    """Steps with their numbers. The middle of a very long list becomes (how many, None)."""
    numbered: list[tuple[int, object]] = list(enumerate(steps, start=1))
    if len(steps) <= _MAX_STEPS:
        return numbered
    return [*numbered[:10], (len(steps) - 20, None), *numbered[-10:]]


def row(*cells: str | Iterable[str]) -> str:
    """A table row. Each argument is a cell or several."""
    return f"| {' | '.join(_flat(cells))} |"


def header(*cells: str | Iterable[str]) -> str:
    flat = _flat(cells)
    return f"{row(flat)}\n|{'---|' * len(flat)}"


def _flat(cells: Iterable[str | Iterable[str]]) -> list[str]:
    return [cell for own in cells for cell in ([own] if isinstance(own, str) else own)]


@lru_cache(maxsize=1024)  # most blocks are the same in many variants
def tidy(text: str) -> str:
    """Put each paragraph, list item and table row on one line, however the template wraps."""
    return "\n\n".join(map(_tidy_paragraph, _PARAGRAPH_BREAK.split(text.strip())))


@lru_cache(maxsize=4096)
def _tidy_paragraph(paragraph: str) -> str:
    lines: list[str] = []
    for line in map(str.strip, paragraph.splitlines()):
        if not lines or line.startswith(("|", "- ")):
            lines.append(line)
        else:
            lines[-1] += line if line.startswith((".", ",", ";", ":")) else f" {line}"
    return "\n".join(lines)
