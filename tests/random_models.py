"""Seeded random models with many zeros and ties, and a brute force that shares no solver code."""

from fractions import Fraction
from itertools import combinations, product
from math import prod

from pgmquiz import BayesNet, RandomField
from pgmquiz.solver.graphs.directed import Dag


def random_dag(rng, size, density=0.4):
    nodes = [f"n{i}" for i in range(size)]
    edges = [pair for pair in combinations(nodes, 2) if rng.random() < density]
    return Dag.from_edges(edges, rng.sample(nodes, size))


def distribution(rng, size, weights=(0, 0, 1, 2, 3, 7)):
    row = [rng.choice(weights) for _ in range(size)]
    return [Fraction(w, sum(row)) for w in row] if any(row) else distribution(rng, size, weights)


def random_model(rng, size, directed):
    """A model, and the weight of each of its worlds."""
    dag = random_dag(rng, size, density=2 / size)
    states = {node: "abc"[: rng.choice([1, 2, 2, 2, 3])] for node in dag.nodes}

    def settings(nodes):
        return list(product(*map(states.get, nodes)))

    if directed:
        scopes = [(*own, node) for node, own in dag.parents.items()]
        rows = {n: [distribution(rng, len(states[n])) for _ in settings(p)] for *p, n in scopes}
        values = [[entry for row in rows[scope[-1]] for entry in row] for scope in scopes]
        model = BayesNet(states, dag.parents, rows)
    else:
        scopes = [rng.sample(dag.nodes, rng.randint(1, min(3, size))) for _ in range(size - 1)]
        choices = [0, 1, 1, 2, 3, Fraction(1, 2), Fraction(5, 3)]
        values = [rng.choices(choices, k=len(settings(scope))) for scope in scopes]
        model = RandomField(states, zip(scopes, values, strict=True))
    tables = [
        (s, dict(zip(settings(s), v, strict=True))) for s, v in zip(scopes, values, strict=True)
    ]
    worlds = [dict(zip(states, own, strict=True)) for own in settings(states)]
    return model, [(w, prod(t[tuple(map(w.get, s))] for s, t in tables)) for w in worlds]


def weight(worlds, event):
    return Fraction(sum(own for world, own in worlds if event.items() <= world.items()))


def random_event(rng, model, nodes):
    return {node: rng.choice(model.states[node]) for node in nodes}
