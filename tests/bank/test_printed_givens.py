"""Each key, found again from the printed text alone, with none of the product's mathematics."""

import re
from fractions import Fraction
from itertools import product
from math import prod

import networkx as nx
import pytest
from support import variants

LEVELS = ["easy", "medium", "hard"]


def bare(latex):
    return re.sub(r"[$_{} ]|\\[{},]", "", latex)


def tables(statement):
    found = [block.splitlines() for block in statement.split("\n\n") if block.startswith("|")]
    return [[bare(line).strip("|").split("|") for line in (t[0], *t[2:])] for t in found]


def graph(statement):
    return nx.DiGraph(re.findall(r"(\w+) → (\w+)", statement))


def event(text):
    return dict(pair.split("=") for pair in text.split(",") if pair)


def asked(prompt):
    query, _, given = bare(re.findall(r"p\((.*?)\)", prompt)[-1]).partition(r"\mid")
    return event(query), event(given)


def conditional(weights, query, given):
    def total(fixed):
        return sum(weight for world, weight in weights if fixed.items() <= world.items())

    return total(query | given) / Fraction(total(given))


def worlds(nodes):
    return [dict(zip(nodes, bits, strict=True)) for bits in product("01", repeat=len(nodes))]


def count_parameters(exercise):
    dag = graph(exercise.statement)
    sizes = dict.fromkeys(dag, 2)
    for names, values in tables(exercise.statement):
        sizes = dict(zip(names[1:], map(int, values[1:]), strict=True))
    for part in exercise.parts:
        named = bare("".join(re.findall(r"\$.*?\$", part.prompt)))
        if "a formula in" in part.prompt:
            yield extended(graph(exercise.statement), sizes, part)
            continue
        if r"\to" in named:
            dag.add_edge(*named.split(r"\to"))
            assert nx.is_directed_acyclic_graph(dag)
        free = {n: (sizes[n] - 1) * prod(sizes[p] for p in dag.predecessors(n)) for n in dag}
        if "full joint" in part.prompt:
            yield prod(sizes.values()) - 1
        else:
            yield free.get(named, sum(free.values()))


def extended(dag, sizes, part):
    """The key, if it is right for the first few values of n."""
    size, anchor = re.search(r"with \$(\d)\$ values.*?\$([\w_]+)", part.prompt).groups()
    slope, constant = map(int, part.answer.split("n + "))
    for n in range(1, 6):
        dag.add_edge(n - 1 if "chain" in part.prompt and n > 1 else bare(anchor), n)
        sizes = sizes | {n: int(size)}
        free = sum((sizes[v] - 1) * prod(sizes[p] for p in dag.predecessors(v)) for v in dag)
        assert free == slope * n + constant
    return part.answer


def d_separation(exercise):
    for part in exercise.parts:
        sides = re.split(r"\\perp|\\mid", bare(re.search(r"\$.*\$", part.prompt)[0]))
        left, right, given, *_ = [set(side.split(",")) for side in sides] + [set()]
        yield "yes" if nx.is_d_separator(graph(exercise.statement), left, right, given) else "no"


def explaining_away(exercise):
    roots = re.findall(r"p\((\w)=1\) = ([\d.]+)", exercise.statement)
    rows = [(node, {}, chance) for node, chance in roots]
    for header, *body in tables(exercise.statement):
        rows += [(header[-1][2], dict(zip(header, r[:-1], strict=False)), r[-1]) for r in body]
    weights = []
    for world in worlds(list(graph(exercise.statement))):
        used = [(n, Fraction(p)) for n, parents, p in rows if parents.items() <= world.items()]
        assert len(used) == len(world)
        weights.append((world, prod(p if world[node] == "1" else 1 - p for node, p in used)))
    return [conditional(weights, *asked(part.prompt)) for part in exercise.parts]


def naive_bayes(exercise):
    [[_, *features, labels]] = tables(exercise.statement)
    new = re.search(r"\) = \(([01, ]+)\)", exercise.statement)[1].split(", ")

    def rate(row, label, bit="1"):
        own = [cell for cell, y in zip(row, labels, strict=True) if y == label]
        return Fraction(own.count(bit), len(own))

    shares = {y: Fraction(labels.count(y), len(labels) - 1) for y in sorted(set(labels[1:]))}
    scores = {
        y: share * prod(rate(row, y, bit) for row, bit in zip(features, new, strict=True))
        for y, share in shares.items()
    }
    share, theta, *_, posterior, _ = (part.prompt for part in exercise.parts)
    yield shares[asked(share)[0]["y"]]
    [feature], given = asked(theta)
    yield rate(next(row for row in features if row[0] == feature), given["y"])
    yield from scores.values()
    yield scores[re.search(r"y=(\d)", posterior)[1]] / sum(scores.values())
    yield max(scores, key=scores.get)


def partition_function(exercise):
    potentials = []
    for header, *body in tables(exercise.statement):
        if header[0] == "potential":
            for name, same, different in body:
                values = {"00": same, "01": different, "10": different, "11": same}
                potentials.append(([f"x{digit}" for digit in name[4:]], values))
        else:
            potentials.append((header[:-1], {"".join(row[:-1]): row[-1] for row in body}))
    nodes = sorted({node for scope, _ in potentials for node in scope})
    weights = [
        (world, prod(int(values["".join(map(world.get, scope))]) for scope, values in potentials))
        for world in worlds(nodes)
    ]
    _, one, other, rescale, effect = exercise.parts
    z = sum(weight for _, weight in weights)
    yield z
    yield from (conditional(weights, *asked(part.prompt)) for part in (one, other))
    yield z * prod(map(int, re.findall(r"by \$(\d+)\$", rescale.prompt)))
    yield next(option.label for option in effect.options if "the same" in option.text)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "solve", [count_parameters, d_separation, explaining_away, naive_bayes, partition_function]
)
def test_keys_follow_from_the_printed_text(solve, level):
    for exercise in variants(solve.__name__.replace("_", "-"), level, count=60).exercises:
        for part, found in zip(exercise.parts, solve(exercise), strict=True):
            assert found == (part.answer if isinstance(found, str) else Fraction(part.answer))
