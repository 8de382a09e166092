"""An instructor's templates, checked so that nothing in them is passed over in silence."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

from jinja2 import nodes

from pgmquiz.bank import plugins
from pgmquiz.bank.blame import OwnFileError, blaming
from pgmquiz.bank.catalogue import Plugin
from pgmquiz.bank.mistakes import NamedMistake, catalogued
from pgmquiz.generator.jinja import Overrides, built_in_names, environment
from pgmquiz.generator.prose import blocks_of
from pgmquiz.solver.errors import suggest
from pgmquiz.solver.text import read_source, without_txt

_FAMILY_BLOCKS = (
    *("statement", "hint_nudge", "hint_rule", "hint_numbers"),
    *("plan", "check", "takeaway"),
)
_USUAL_JINJA = re.compile(r"(?<![\w^}])\{\{ *[A-Za-z_][^{}\n]*\}\}|\{%[^{}\n]*%\}")
_BLOCK_TAG = re.compile(r"<%-? *(end)?block\b")
# What editors and file managers leave in a folder.
_LITTER = re.compile(r"(^|/)(\.|__)|~$|\.bak$|Thumbs\.db$|desktop\.ini$|README[^/]*$")


def read_overrides(folder: Path) -> Overrides:
    if not folder.is_dir():
        raise OwnFileError(f"{folder} is not a folder of templates; check the path")
    # Each is checked as it is found, so that a wrong folder is not searched to its end.
    found = sorted((name, str(own), _override(name, own)) for name, own in _files(folder))
    if not found:
        raise OwnFileError(f"{folder} holds no template; `pgmquiz templates` copies ours to edit")
    return tuple(found)


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not _LITTER.search(name) and path.is_file():
            yield name, path


def _override(name: str, path: Path) -> str:
    if name not in (known := built_in_names()):
        if name.removesuffix(".txt") in known:
            raise OwnFileError(without_txt(path))
        alike = [own for own in known if Path(own).name.startswith(path.name.replace("-", "_"))]
        hint = f"name it {alike[0]}" if alike else suggest(name, known)
        raise OwnFileError(f"{path} replaces no template; {hint}")
    source = read_source(path)
    tree = _parsed(source, path)
    if ours := name.endswith(".md.j2") and blocks_of(name.removesuffix(".md.j2"), ()):
        goals = [f"goal_{own.removeprefix('ask_')}" for own in ours if own.startswith("ask_")]
        extra = ["title", *goals, *_mistake_blocks()] if "statement" in ours else []
        _check_blocks(tree, path, [*ours, *extra])
    return source


@cache
def check_wording(plugin: Plugin) -> None:
    """Blocks for parts may have any name, since the parts can differ from draw to draw."""
    path = Path(plugin.template)
    tree = _parsed(read_source(path), path)
    written = [block.name for block in tree.find_all(nodes.Block)]
    for_parts = [own for own in written if own.startswith(("ask_", "solve_"))]
    for_parts += [
        f"{kind}_{own.partition('_')[2]}" for own in for_parts for kind in ("option", "goal")
    ]
    named = _mistake_blocks(vars(plugins.module_of(plugin)).values())
    _check_blocks(tree, path, [*_FAMILY_BLOCKS, "title", *for_parts, *named])
    for name in _FAMILY_BLOCKS:
        if name not in written:
            raise OwnFileError(f"{path}: add <% block {name} %> ... <% endblock %>")


def _parsed(source: str, path: Path) -> nodes.Template:
    if path.name.endswith(".md.j2") and (found := _USUAL_JINJA.search(source)):
        line = source.count("\n", 0, found.start()) + 1
        raise OwnFileError(
            f"{path}, line {line}: braces belong to LaTeX here, so write << value >> and "
            f"<% statement %> in place of {found[0]}"
        )
    opened = 0
    for tag in _BLOCK_TAG.finditer(source):
        if opened and not tag[1]:
            raise OwnFileError(f"{path}, line {opened}: close this block with <% endblock %>")
        opened = 0 if tag[1] else source.count("\n", 0, tag.start()) + 1
    try:
        with blaming([str(path)]):
            return environment(()).parse(source, filename=str(path))
    except RecursionError:
        raise OwnFileError(f"{path}: brackets or statements are nested too deep") from None


def _check_blocks(tree: nodes.Template, path: Path, known: Collection[str]) -> None:
    for node in tree.body:
        if isinstance(node, nodes.Block) and node.name not in known:
            hint = suggest(node.name, known)
            raise OwnFileError(f"{path}, line {node.lineno}: no block is named {node.name}; {hint}")
        if not isinstance(node, nodes.Block | nodes.Extends) and not _is_blank(node):
            raise OwnFileError(
                f"{path}, line {node.lineno}: only blocks are printed, so put this between "
                "<% block NAME %> and <% endblock %>"
            )


def _is_blank(node: nodes.Node) -> bool:
    pieces = node.nodes if isinstance(node, nodes.Output) else [node]
    return all(isinstance(own, nodes.TemplateData) and not own.data.strip() for own in pieces)


def _mistake_blocks(further: Iterable[object] = ()) -> list[str]:
    named = [*(own for own in further if isinstance(own, NamedMistake)), *catalogued()]
    return [f"mistake_{own.id.replace('-', '_')}" for own in named]
