"""The manual's examples run, and print what it says they print."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import classes
import pytest
from manual import PAGES, blocks, blocks_of, shell
from support import ROOT

import pgmquiz
from pgmquiz.bank.conventions import DEFAULT
from pgmquiz.cli import main
from pgmquiz.generator.own.conventions_file import read_conventions


@pytest.fixture
def folder(cli):
    shutil.copytree(ROOT / "examples", "examples")


def as_after_earlier_pages(cli):
    """A homework that one student has answered, and an exam."""
    cli("init")
    cli("build", "hw1.toml", "--roster", "roster.csv", "-o", "hw1", "--workers", 1)
    Path("submission").mkdir()
    answers = shutil.copy("hw1/students/001/001-answers.txt", "submission")
    classes.fill_in(answers, [own for own in classes.current().values() if own["student"] == "001"])
    cli("build", "examples/midterm.toml", "--versions", 1, "-o", "midterm")


def run(command, cli):
    if not command.startswith("pgmquiz "):
        return shell(command)
    result = cli(*shlex.split(command)[1:])
    assert result.exit_code == 0, (command, result.stderr)
    return result.stdout


@pytest.mark.parametrize(
    "page", [own for own in PAGES if "```console" in own.read_text("utf-8")], ids=lambda p: p.name
)
def test_a_page_s_commands_in_order(page, cli, folder):
    if page.name in ("autograders.md", "qti-and-blackboard.md"):
        as_after_earlier_pages(cli)
    for language, file, text in blocks_of(page):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "console":
            _, *pieces = re.split(r"(?m)^\$ (.*)\n", text)
            for command, output in zip(pieces[::2], pieces[1::2], strict=True):
                assert run(command, cli).startswith(output), command


def test_every_command_and_function_is_in_the_reference():
    page = (ROOT / "docs" / "commands.md").read_text("utf-8")
    rows = re.findall(r"(?m)^\| `([\w-]+)` \|.*?\|(.*?)\|", page)
    assert sorted(command for command, _ in rows) == sorted(main.commands)
    named = re.findall(r"`(\w+)", "".join(functions for _, functions in rows))
    assert set(named) == set(pgmquiz.__all__)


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
    for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else []
        slugs = [re.sub(r"[^\w -]", "", own).lower().replace(" ", "-") for own in headings]
        assert not anchor or anchor in slugs, f"{link}#{anchor}"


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
