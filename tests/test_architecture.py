import ast
import subprocess
import sys
import tomllib

import pytest
from jinja2 import nodes
from support import ROOT

from pgmquiz.generator.jinja import built_in_names
from pgmquiz.generator.prose import prose_environment

MAY_IMPORT = {
    "solver": {"solver"},
    "grader": set(),  # only relatively, so that the folder can be carried anywhere
    "bank": {"bank", "solver", "grader"},
    "generator": {"generator", "bank", "solver", "grader", "__version__"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def modules_loaded_by(code):
    script = f"import sys, pgmquiz\n{code}\nprint(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(done.stderr.decode().split())


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    for path in (ROOT / folder).rglob("*.py"):
        names = [name.split(".") for name in imports(path)]
        assert {name[1] for name in names if name[0] == "pgmquiz"} <= MAY_IMPORT[folder], path
        assert not {name[0] for name in names} & {*MAY_IMPORT, "templates"}, path


def test_exporting_loads_neither_bank_nor_solver():
    code = f"m = pgmquiz.load({str(ROOT / 'tests/data/format-1/set/manifest.json')!r})\n"
    loaded = modules_loaded_by(
        code + "[pgmquiz.render(m, f) for f in ('md', 'tex', 'html', 'json', 'moodle')]"
    )
    assert not loaded & {"pgmquiz.bank", "pgmquiz.solver"}


def test_the_front_doors_load_nothing_heavy():
    heavy = {"numpy", "sympy", "jinja2", "markdown_it", "pygraphviz", "typst", "httpx"}
    assert not modules_loaded_by("import pgmquiz.cli; pgmquiz.families()") & {*heavy, "msgspec"}
    assert not modules_loaded_by("pgmquiz.check('1/(1+e)', kind='number', expected=1)") & heavy


def test_marking_a_class_does_not_load_the_solver_s_libraries():
    assert not modules_loaded_by("pgmquiz.grade") & {"numpy", "sympy"}


def test_the_grader_is_python_3_10():
    for path in (ROOT / "grader").rglob("*.py"):
        assert ast.parse(path.read_text("utf-8"), feature_version=(3, 10)).body
        assert not {"typing.Self", "enum.StrEnum", "tomllib"} & set(imports(path))


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(path.parent.relative_to(ROOT).parts).removeprefix("pgmquiz").strip(".")
        for folder in (*MAY_IMPORT, "templates", "pgmquiz")
        for path in (ROOT / folder).rglob("*.py")
    }
    assert {name.removeprefix("pgmquiz").strip(".") for name in listed} == found


def test_no_wording_does_arithmetic():
    """Plus and minus stay, since they also join lists and count positions."""
    jinja = prose_environment()
    for name in filter(lambda name: name.endswith(".md.j2"), built_in_names()):
        if not name.startswith("class/"):
            tree = jinja.parse((ROOT / "templates" / name).read_text("utf-8"))
            assert not list(tree.find_all((nodes.Div, nodes.FloorDiv, nodes.Pow))), name
            for product in tree.find_all(nodes.Mul):
                assert isinstance(product.left, nodes.Const | nodes.List), name
            for call in tree.find_all(nodes.Filter):
                joins_lists = any(own.key == "start" for own in call.kwargs)
                assert call.name not in ("sum", "round") or joins_lists, name
