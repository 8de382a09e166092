"""The manual's examples run, and print what it says they print."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT

import pgmquiz
from pgmquiz.bank.conventions import DEFAULT
from pgmquiz.generator.own.conventions_file import read_conventions

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
        )
    ]


@pytest.fixture
def folder(cli):
    shutil.copytree(ROOT / "examples", "examples")


@pytest.mark.parametrize("session", blocks("console"))
def test_commands(session, cli, folder):
    for command, output in re.findall(r"^\$ pgmquiz (.*)\n((?:[^$].*\n)*)", session, re.M):
        result = cli(*shlex.split(command))
        assert result.exit_code == 0, result.stderr
        assert result.stdout.startswith(output)


@pytest.mark.parametrize("code", blocks("python"))
def test_python(code, folder):
    namespace = {}
    exec(code, namespace)
    assert len(namespace) > 1


@pytest.mark.parametrize("text", blocks("toml"))
def test_models_and_assignments(text, folder):
    Path("file.toml").write_text(text, "utf-8")
    if "[[problems]]" in text:
        assert pgmquiz.build("file.toml", "built").drawn
    elif text.startswith("probability"):
        assert read_conventions(Path("file.toml")) != DEFAULT
    elif text.startswith("title"):
        family = "naive-bayes" if "data =" in text else "posterior"
        assert pgmquiz.generate(family, 5, model="file.toml").exercises[0].title in text
    else:
        assert pgmquiz.solve(pgmquiz.load_model("file.toml"), "Z").value > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_gallery_and_the_list_of_families_are_up_to_date(tmp_path):
    runpy.run_path(str(ROOT / "docs" / "gallery.py"))["write_gallery"](tmp_path / "gallery")
    fresh, kept = (
        {path.name: path.suffix == ".md" and path.read_text("utf-8") for path in own.iterdir()}
        for own in (tmp_path / "gallery", ROOT / "docs" / "gallery")
    )
    assert fresh == kept, "run python docs/gallery.py"
    listed = re.findall(
        r"(?m)^\| `(.+?)`( \\\*)?", (ROOT / "docs" / "families.md").read_text("utf-8")
    )
    assert [(name, bool(star)) for name, star in listed] == [
        (entry.id, "explain" in entry.load().modes) for entry in pgmquiz.families()
    ]


def test_the_keys_of_each_family_s_question_are_listed():
    page = (ROOT / "docs" / "own-questions.md").read_text("utf-8")
    rows = dict(re.findall(r"(?m)^\| `([\w-]+)` \|(.*)", page))
    for entry in pgmquiz.families():
        assert f"`{entry.id}`" in page or entry.topic == "denoising"
        if own := entry.load().own:
            bold = re.findall(r"\*\*`(\w+)`\*\*", rows[entry.id])
            assert set(bold) == {key.name for key in own.settled_by}, entry.id
            assert all(f"`{name}`" in rows[entry.id] for name in own.keys), entry.id
