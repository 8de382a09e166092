"""Each limit of docs/limits.md, with input that goes beyond it.

As a script, it makes every trial in the current folder, and prints each message as JSON.
"""

import json
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from itertools import combinations
from math import isqrt
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import pgmquiz
from pgmquiz.classroom import assignment, building
from pgmquiz.classroom.roster import read_roster
from pgmquiz.faults import is_bad_input
from pgmquiz.generator import engine
from pgmquiz.generator.export.autograders import run_autograder
from pgmquiz.generator.own import sizes
from pgmquiz.grader import handed_in
from pgmquiz.grader.reading import arithmetic, characters, grammar, literals, numbers, pieces
from pgmquiz.service import guards, jobs, practice, submitting, uploads
from pgmquiz.service.api import tools
from pgmquiz.service.errors import Refused
from pgmquiz.solver import exact, spreadsheets, text, workbooks
from pgmquiz.solver.files import entries, probabilities, read_model, rows, sections, uai
from pgmquiz.solver.graphs import cliques, maps, separation, separators
from pgmquiz.solver.inference import enumeration, most_probable, order_search, ordering, propagation
from pgmquiz.solver.learning import em
from pgmquiz.solver.models import BINARY, RandomField

PROBLEM = '[[problems]]\nfamily = "bayes-rule"\n'
SERVED = guards.Limits()
RUNNING = ExitStack()


class Limit(NamedTuple):
    """`trial` gets `just` and then `far`. By default `just` is one more than the value."""

    value: int
    trial: Callable | None = None
    far: int = 10**9
    just: int | None = None


def saved(name, content):
    Path(name).write_text(content, "utf-8")
    return Path(name)


def of_size(name, size):
    """It takes no room on the disk."""
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("wb") as file:
        file.truncate(size)
    return Path(name)


def typed(response):
    result = pgmquiz.check(response, kind="number", expected="1")
    assert result.verdict == "invalid"
    return result.feedback


def roster(content):
    read_roster(saved("roster.csv", content), {})


def toml(content):
    read_model(content, "toml")


def own(content):
    pgmquiz.generate("posterior", model=saved("own.toml", content))


def build(content=PROBLEM, **options):
    pgmquiz.build(saved("hw.toml", content), tempfile.mkdtemp(dir="."), **options)


def ids(count):
    return "id\n" + "".join(f"{number}\n" for number in range(count))


def answer_file(kilobytes):
    path = of_size("handed/answers.txt", kilobytes * 1000)
    return pgmquiz.grade(pgmquiz.generate("bayes-rule"), path.parent).unused[0].reason


def packed(megabytes):
    with (
        ZipFile("big.xlsx", "w", ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as part,
    ):
        part.writelines([b" " * 10**6] * megabytes)
    read_roster(Path("big.xlsx"), {})


def far_cell(cells):
    from openpyxl import Workbook

    book, width = Workbook(), min(isqrt(cells), 2**14)
    book.active["A1"] = "id"
    book.active.cell(-(-cells // width), width, "stray")
    book.save("far.xlsx")
    read_roster(Path("far.xlsx"), {})


def names(count):
    return [f"x{number}" for number in range(count)]


def with_parents(count, states=BINARY):
    nodes = "".join(f"nodes.{n} = {{ states = {list(states)}, p = 0.5 }}\n" for n in names(count))
    return f'{nodes}nodes.Y = {{ parents = {names(count)}, p = "0.1 to 0.2" }}'


def ranges(steps):
    each = f'"0.0001 to {steps / 10**4} by 0.0001"'
    toml(f'nodes.A = {{ states = [1, 2, 3], p = [{each}, {each}, "rest"] }}')


def graph(edges):
    return pgmquiz.load_model(", ".join(f"{one}--{other}" for one, other in edges))


def complete(count):
    return graph(combinations(names(count), 2))


def field(edges, nodes):
    return RandomField(dict.fromkeys(nodes, BINARY), [(own, [2, 3, 5, 7]) for own in edges])


def cliques_of(count, size):
    nodes = names(count * size)
    groups = [nodes[start : start + size] for start in range(0, len(nodes), size)]
    return field([edge for group in groups for edge in combinations(group, 2)], nodes)


def routes(count, length):
    """Separate paths from A to B, so that there are length ** count minimal separators."""
    paths = ("--".join(f"x{one}_{step}" for step in range(length)) for one in range(count))
    return pgmquiz.load_model(", ".join(f"A--{path}--B" for path in paths))


def coins(iterations, heads=(5, 9, 8, 4, 7)):
    em.em(em.coin_mixture([0.5, 0.5], [0.4, 0.6], 10), em.coin_rows(heads, 10), iterations)


@cache
def site():
    from servers import in_process

    return RUNNING.enter_context(in_process("limits.db"))


def sent(method, path, **request):
    headers = {"authorization": f"Bearer {site().token}", **request.pop("headers", {})}
    done = site().client.request(method, f"/api/v1{path}", headers=headers, **request)
    return f"{done.status_code} {done.json()['detail']}"


def body(method, path, unit):
    return lambda n: sent(method, path, content=b"", headers={"content-length": str(n * unit)})


def uploaded(students):
    files = {"hw.toml": f"{PROBLEM}count = 50", "roster.csv": ids(students)}
    sent = (uploads.Upload(name, text.encode()) for name, text in files.items())
    try:
        uploads.from_files(Path(), *sent, {}, None, allow_changes=False)
    except Refused as refusal:
        return f"{refusal.status} {refusal}"


LIMITS = {
    "characters in an answer": Limit(characters.MAX_LENGTH, lambda n: typed("1" * n), 10**7),
    "depth of brackets": Limit(pieces.MAX_NESTING, lambda n: typed(f"{'(' * n}2{')' * n}"), 240),
    "depth of operations": Limit(arithmetic.MAX_DEPTH, lambda n: typed("1" + "^1" * n), 240),
    "bits in a numerator or denominator": Limit(arithmetic.MAX_BITS, lambda n: typed(f"2^{n}")),
    "exponent of ten in an answer": Limit(literals.MAX_EXPONENT, lambda n: typed(f"1e{n}")),
    "steps joined by `=`": Limit(numbers.MAX_CHAIN, lambda n: typed("=".join("1" * n)), 240),
    "symbols in an expression's key": Limit(
        grammar.MAX_SYMBOLS,
        lambda n: pgmquiz.check("1", kind="expression", expected="+".join(names(n))),
        far=110,
    ),
    "size of a model, assignment, template or table": Limit(
        text.MAX_MEGABYTES, lambda n: read_roster(of_size("big.csv", n * 10**6), {}), 4000
    ),
    "size of an answer file": Limit(handed_in.MAX_KILOBYTES, answer_file, 4 * 10**6),
    "size of a workbook, unpacked": Limit(workbooks.MAX_UNPACKED_MEGABYTES, packed, 300),
    "cells in a sheet, up to its last row and column": Limit(workbooks.MAX_CELLS, far_cell, 2**34),
    "cells in a table of text": Limit(
        workbooks.MAX_CELLS, lambda n: roster(f"id{',' * 9999}x\n" + "1\n" * (n // 10**4 + 1))
    ),
    "lines in a table of text": Limit(spreadsheets.MAX_LINES, lambda n: roster("\n" * n), 10**7),
    "lines in one row": Limit(
        spreadsheets.MAX_ROW_LINES, lambda n: roster('id\n"' + "1\n" * (n - 1) + '1"'), 20_000
    ),
    "line on which the header stands": Limit(
        spreadsheets.HEADER_REACH, lambda n: roster("\n" * (n - 1) + ids(1)), 10**5
    ),
    "depth of lists and sections in TOML": Limit(
        sections.MAX_DEPTH, lambda n: toml(f"nodes = {'[' * n}{']' * n}"), 10**6
    ),
    "digits in a number": Limit(exact.MAX_DIGITS, lambda n: toml(f"nodes.A.p = {'1' * n}"), 10**5),
    "exponent of ten in a model": Limit(exact.MAX_EXPONENT, lambda n: toml(f"nodes.A.p = 1e-{n}")),
    "entries in all the tables of a model": Limit(
        rows.MAX_ENTRIES, lambda n: toml(with_parents(n)), far=31, just=20
    ),
    "nodes in one table": Limit(rows.MAX_SCOPE, lambda n: toml(with_parents(n - 1, "a")), 1000),
    "states in a UAI file": Limit(uai.MAX_STATES, lambda n: read_model(f"MARKOV 1 {n} 0", "uai")),
    "steps in a range": Limit(entries.MAX_RANGE, lambda n: toml(f'nodes.A.p = "0 to {n} by 1"')),
    "rows that a model's ranges allow, in all": Limit(
        probabilities.MAX_ROW_CHOICES, ranges, far=1000, just=448
    ),
    "nodes or columns of [your own model](own-models.md)": Limit(
        sizes.MAX_NODES, lambda n: own(f'data = """{",".join(names(n))}\n{"1," * n}"""'), 5000
    ),
    "states of one of its nodes": Limit(
        sizes.MAX_STATES, lambda n: own(f"nodes.A.states = {names(n)}"), 10**4
    ),
    "characters in a state": Limit(
        sizes.LONGEST_STATE, lambda n: own(f"nodes.A.states = {['a' * n, 'b']}"), 10**5
    ),
    "entries in a printed table": Limit(
        sizes.MAX_ENTRIES, lambda n: own(with_parents(n)), far=11, just=8
    ),
    "variants of a family in one request": Limit(
        engine.MAX_VARIANTS, lambda n: pgmquiz.generate("bayes-rule", n)
    ),
    "`count` of a problem": Limit(assignment.MAX_COUNT, lambda n: build(f"{PROBLEM}count = {n}")),
    "`points` of a problem": Limit(
        assignment.MAX_POINTS, lambda n: build(f"{PROBLEM}points = {n}"), 10**400
    ),
    "problems in an assignment": Limit(assignment.MAX_PROBLEMS, lambda n: build(PROBLEM * n), 5000),
    "versions": Limit(building.MAX_VERSIONS, lambda n: build(versions=n)),
    "students times problems": Limit(
        building.MAX_VARIANTS,
        lambda n: build(f"{PROBLEM}count = 50\n" * 5, roster=saved("all.csv", ids(n // 250 + 1))),
        far=10**6,
    ),
    "entries in a table of an elimination": Limit(
        ordering.MAX_TABLE, lambda n: pgmquiz.solve(cliques_of(1, n), "Z"), far=60, just=23
    ),
    "entries in all its tables": Limit(
        ordering.MAX_WORK, lambda n: pgmquiz.solve(cliques_of(n, 22), "Z"), far=20, just=6
    ),
    "worlds, Ising configurations or joint cells that are listed": Limit(
        enumeration.MAX_WORLDS, lambda n: enumeration.weight_table(cliques_of(n, 1)), 1000, 17
    ),
    "paths that are listed": Limit(
        separation.MAX_PATHS,
        lambda n: separation.separation(complete(n).graph, ["x0"], ["x1"]),
        far=40,
        just=8,
    ),
    "minimal separators that are listed": Limit(
        separators.MAX_SEPARATORS,
        lambda n: pgmquiz.solve(routes(n, 2), "separators(A; B)"),
        far=20,
        just=14,
    ),
    "cliques that are listed": Limit(
        cliques.MAX_CLIQUES, lambda n: pgmquiz.solve(complete(n), "all cliques"), far=60, just=17
    ),
    "other nodes, for all separators": Limit(
        separators.MAX_CANDIDATES,
        lambda n: separators.all_separators(routes(n, 1).graph, ["A"], ["B"]),
        far=1000,
    ),
    "nodes, for all independences": Limit(
        maps.MAX_NODES, lambda n: maps.independences(complete(n).graph), 60
    ),
    "nodes, for all elimination orders": Limit(
        order_search.MAX_SEARCHED,
        lambda n: order_search.search_orders([tuple(names(n))], dict.fromkeys(names(n), 2)),
        far=60,
    ),
    "nodes, for all graphs": Limit(
        maps.MAX_SEARCHED_NODES, lambda n: list(maps.all_dags(names(n))), 1000
    ),
    "iterations of exact EM": Limit(em.MAX_EXACT_ITERATIONS, coins),
    "bits in the fractions of exact EM": Limit(em.MAX_EXACT_BITS, coins, far=5, just=3),
    "bits in a message of loopy propagation": Limit(
        propagation.MAX_BITS,
        lambda n: propagation.loopy_sum_product(cliques_of(1, 4), n),
        just=16,
    ),
    "tied assignments that are listed": Limit(most_probable.MAX_TIES),
    "a request's body": Limit(SERVED.body >> 10, body("POST", "/check", 2**10)),
    "the body for `solve`": Limit(SERVED.model >> 20, body("POST", "/solve", 2**20)),
    "an upload": Limit(SERVED.upload >> 20, body("PUT", "/assignments/hw", 2**20)),
    "variants from `generate`": Limit(
        tools.MAX_VARIANTS,
        lambda n: sent("POST", "/generate", json={"families": ["bayes-rule"], "n": n}),
    ),
    "variants in an upload that is built": Limit(uploads.MAX_VARIANTS, uploaded, 5000, just=201),
    "seconds for `solve`": Limit(tools.SOLVING_SECONDS),
    "seconds for `generate`": Limit(tools.GENERATING_SECONDS),
    "seconds to build an upload": Limit(uploads.SECONDS),
    "such jobs that run at once": Limit(jobs.PROCESSES),
    "such jobs under way": Limit(jobs.MOST_WAITING),
    "requests in ten seconds for a link": Limit(SERVED.by_link),
    "requests in ten seconds from an address": Limit(SERVED.by_address),
    "of those, new practice problems": Limit(SERVED.draws_by_address),
    "a student's submissions to a problem, beside those that count": Limit(submitting.MOST_KEPT),
    "practice problems that stay open; of older ones, the outcome is kept": Limit(
        practice.MOST_KEPT
    ),
    "seconds for a run on Gradescope": Limit(run_autograder.SECONDS),
    "memory for that run": Limit(run_autograder.MEGABYTES),
}
TOO_DEEP_FOR_THE_STACK = {
    "is damaged": lambda: pgmquiz.load(saved("deep.json", '{"x": ' + "[" * 10**6)),
    "nested too deep": lambda: template(f"<< {'(' * 5000}1{')' * 5000} >>"),
}


def template(source):
    Path("own/layouts").mkdir(parents=True)
    saved("own/layouts/sheet.css.j2", source)
    build(f'templates = "own"\n{PROBLEM}')


def message(trial, *size):
    try:
        return str(trial(*size))
    except ValueError as error:
        if not is_bad_input(error):
            raise
        return str(error)


if __name__ == "__main__":
    with RUNNING:
        for what, limit in LIMITS.items():
            if limit.trial:
                beyond = limit.just or limit.value + 1, limit.far
                print(json.dumps([what, [message(limit.trial, n) for n in beyond]]), flush=True)
    for words, trial in TOO_DEEP_FOR_THE_STACK.items():
        print(json.dumps([words, message(trial)]), flush=True)
