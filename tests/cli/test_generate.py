import errno
import json
import os
import re
from pathlib import Path

import pytest
from support import FAMILIES, assert_fails


def test_list(cli):
    listed = json.loads(cli("list", "--json").stdout)
    assert [entry["id"] for entry in listed] == FAMILIES
    assert listed[0].keys() == {"id", "topic", "title", "levels"}
    assert all(family in cli("list").stdout for family in FAMILIES)


def test_a_fresh_seed_goes_to_standard_error_only(cli):
    first = cli("generate", "naive-bayes")
    [seed] = re.findall(r"--seed (\w+)", first.stderr)
    again = cli("generate", "naive-bayes", "--seed", seed)
    assert seed not in first.stdout
    assert (again.stdout, again.stderr) == (first.stdout, "")


def test_export_gives_what_generate_gives(cli):
    cli("generate", "undirected", "-n", 2, "--seed", 1, "-o", "set.json")
    cli("export", "set.json", "--solutions", "-o", "key.tex")
    direct = cli("generate", "undirected", "-n", 2, "--seed", 1, "--solutions", "--format", "tex")
    assert Path("key.tex").read_text("utf-8") == direct.stdout


def test_export_will_not_overwrite_its_manifest(cli):
    cli("generate", "undirected", "-o", "set.json")
    assert_fails(cli("export", "set.json", "--format", "md", "-o", "set.json"), "manifest itself")
    Path("set.json").rename("manifest.json")
    assert_fails(cli("export", ".", "--format", "md", "-o", "manifest.json"), "manifest itself")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["naive-bays"], "did you mean 'naive-bayes'?"),
        (["zzz"], "choose from factorization"),
        (["naive-bayes", "--level", "expert"], "'easy', 'medium', 'hard'"),
        (["naive-bayes", "--solution"], "--solutions"),
        (["naive-bayes", "-n", "many"], "not a valid integer"),
        (["naive-bayes", "-n", "0"], "from 1 to 10,000"),
        (["naive-bayes", "--format", "docx"], "choose from md, tex, pdf"),
        (["naive-bayes", "-o", "sheet.docx"], "no format 'docx'"),
        (["naive-bayes", "-o", "missing/sheet.md"], "folder exists"),
        (["naive-bayes", "-o", "."], "give the name of a file"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(cli, words, message):
    assert_fails(cli("generate", *words), message)
    assert not list(Path().iterdir())


def test_a_full_disk_leaves_the_old_file_whole(cli, monkeypatch):
    Path("sheet.md").write_text("last week's sheet")
    opened, real_open = [], os.open

    def fill_up(path, *args, **kwargs):
        opened.append(path)
        if len(opened) == 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real_open(path, *args, **kwargs)

    monkeypatch.setattr(os, "open", fill_up)
    assert_fails(cli("generate", "naive-bayes", "-n", 3, "-o", "sheet.md"), "sheet.md: No space")
    assert [path.name for path in Path().iterdir()] == ["sheet.md"]
    assert Path("sheet.md").read_text() == "last week's sheet"
