"""One request at a time to the service: a large input, and the growth from a tenth of it."""

import re
from statistics import median

from inputs import answers, chain, write_roster
from processes import instructor
from rows import Row, growth
from timing import fresh_seed, timed

import pgmquiz
from pgmquiz.classroom.starter import write_starter

SIZES = (100, 1000)  # students; a smaller class would fit in the caches


def usual(action, *arguments, **options):
    return median(timed(action, *arguments, **options) for _ in range(5))


def tools(client, size, rng):
    model, query = chain(4 * size, rng)
    solve = {"model": model, "format": "toml", "query": query}
    generate = {"families": ["all"], "n": size // 50, "seed": fresh_seed(rng)}
    return {
        "solve a chain of 4,000 nodes": usual(client.post, "/api/v1/solve", json=solve),
        "generate 1,000 variants": timed(client.post, "/api/v1/generate", json=generate),
    }


def published(client, size, rng, folder):
    """A new class's address, the time that publishing took, and each problem's path and answers."""
    assignment, roster = write_starter(folder / fresh_seed(rng))
    write_roster(roster, size)
    pgmquiz.build(assignment, built := roster.parent / "hw", roster=roster, workers=2)
    address, manifest = f"/api/v1/assignments/c{fresh_seed(rng)}", built / "manifest.json"
    seconds = timed(client.put, address, content=manifest.read_bytes())
    links = {own["id"]: own["link"] for own in client.get(address).json()["students"]}
    work = [(links[own.student], own, answers(own, rng)) for own in pgmquiz.load(built).exercises]
    return address, seconds, work


def submission(link, exercise, given):
    return f"/api/v1{link}/problems/{exercise.id}/submissions", {"answers": given}


def a_class(client, size, rng, folder):
    address, publishing, work = published(client, size, rng, folder)
    pages = [timed(client.get, f"{link}/{own.id}") for link, own, _ in rng.sample(work, 100)]
    requests = (submission(*own) for own in work)
    handed_in = [timed(client.post, path, json=body) for path, body in requests]
    regrades = [{"problem": "naive-bayes", "tolerance": f"{n}%", "apply": True} for n in (1, 2, 3)]
    return {
        "publish for 1,000 students": publishing,
        "a student's page": median(pages),
        "a submission": median(handed_in),
        "the grades": usual(client.get, f"{address}/grades"),
        "the statistics": usual(client.get, f"{address}/statistics"),
        "a gradebook": usual(client.get, f"{address}/files/gradebook.csv"),
        "a regrade": median(
            timed(client.post, f"{address}/regrades", json=own) for own in regrades
        ),
    }


def measure(rng, folder):
    with instructor(folder / "bench.db") as client:
        for _ in range(2):  # each of the processes for long jobs loads what it needs
            tools(client, 50, rng)
        small, large = (tools(client, n, rng) | a_class(client, n, rng, folder) for n in SIZES)
        yield from (growth(label, small[label], seconds) for label, seconds in large.items())
        [key, *_] = re.findall(r'name="form-key" value="(.+?)"', client.get("/").text)
        form = {"form-key": key, "level": "medium"}
        starts = [
            timed(client.post, "/practice", data=form | {"choice": entry.id})
            for entry in 2 * pgmquiz.families()
        ]
        yield Row("a new practice problem, with its page", median(starts), [])
