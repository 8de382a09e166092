"""Exact inference against pgmpy and pyAgrum, and d-separation against networkx.

Inference is timed through `pgmquiz.solve`, so reading the question's text is included.
"""

import gzip
import logging
import warnings
from importlib.resources import files
from statistics import geometric_mean

import networkx as nx
import numpy as np
import pyagrum as gum
from rows import against_rivals
from timing import race

import pgmquiz
from pgmquiz.solver.graphs.separation import is_separated
from pgmquiz.solver.inference.sampling import ancestral_sample

warnings.simplefilter("ignore")
logging.disable(logging.WARNING)

from pgmpy.factors.discrete import TabularCPD  # noqa: E402
from pgmpy.inference import VariableElimination  # noqa: E402
from pgmpy.models import DiscreteBayesianNetwork  # noqa: E402

NETWORKS = ["asia", "child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts"]


def pgmpy_model(states, parents, rows):
    model = DiscreteBayesianNetwork()
    model.add_nodes_from(states)
    model.add_edges_from((parent, node) for node in states for parent in parents[node])
    for node, own in parents.items():
        sizes = [len(states[parent]) for parent in own]
        names = {name: list(states[name]) for name in (node, *own)}
        values = np.transpose(rows[node])
        model.add_cpds(TabularCPD(node, len(states[node]), values, list(own), sizes, names))
    return model


def pyagrum_model(states, parents, rows):
    model = gum.BayesNet()
    for node, labels in states.items():
        model.add(gum.LabelizedVariable(node, node, list(labels)))
    for node, own in parents.items():
        for parent in reversed(own):  # its first parent varies fastest
            model.addArc(parent, node)
        model.cpt(node).fillWith([value for row in rows[node] for value in row])
    return model


def ask_pgmquiz(model, question):
    return pgmquiz.solve(model, question[2]).value


def ask_pgmpy(engine, question):
    return engine.query([question[0]], question[1], show_progress=False).values


def ask_pyagrum(engine, question):
    engine.setEvidence(question[1])
    engine.setTargets({question[0]})
    engine.makeInference()
    return engine.posterior(question[0]).toarray()


def agree(ours, theirs):
    return np.allclose([float(p) for p in ours.values()], theirs, rtol=0, atol=1e-9)


def question(node, evidence):
    return node, evidence, f"P({node} | {', '.join(map('='.join, evidence.items()))})"


def fresh_networks(rng, places):
    """Build a new five-node network from floats, and ask it one posterior given two nodes."""
    cases, unit = [], 10**places
    for _ in range(3000):
        nodes = list("ABCDE")
        parents = {n: rng.sample(nodes[:i], min(i, rng.randint(1, 2))) for i, n in enumerate(nodes)}
        ones = {n: [rng.randrange(1, unit) for _ in range(2 ** len(parents[n]))] for n in nodes}
        rows = {n: [[(unit - k) / unit, k / unit] for k in own] for n, own in ones.items()}
        asked, *seen = rng.sample(nodes, 3)
        givens = (dict.fromkeys(nodes, ("0", "1")), parents, rows)
        cases.append((givens, question(asked, {node: rng.choice("01") for node in seen})))
    rivals = {
        "pgmquiz": lambda c: ask_pgmquiz(pgmquiz.BayesNet(*c[0]), c[1]),
        "pgmpy": lambda c: ask_pgmpy(VariableElimination(pgmpy_model(*c[0])), c[1]),
        "pyAgrum VE": lambda c: ask_pyagrum(gum.VariableElimination(pyagrum_model(*c[0])), c[1]),
        "pyAgrum lazy": lambda c: ask_pyagrum(gum.LazyPropagation(pyagrum_model(*c[0])), c[1]),
    }
    least = {"pgmpy": 15, "pyAgrum VE": 3, "pyAgrum lazy": 3} if places == 2 else {}
    label = f"build and query, {places} decimal places"
    return against_rivals(label, race(rivals, cases, agree), least)


def published_network(name, rng, folder):
    """One posterior given three nodes of a forward sample. Models and engines are reused."""
    packed = files("pgmpy") / "utils" / "example_models" / f"{name}.bif.gz"
    (path := folder / f"{name}.bif").write_bytes(gzip.decompress(packed.read_bytes()))
    net = pgmquiz.load_model(path)
    rows = {
        node: np.reshape([float(value) for value in table.values], (-1, net.sizes[node])).tolist()
        for node, table in net.tables.items()
    }
    givens = (net.states, net.graph.parents, rows)
    cases = {}
    while len(cases) < 300:
        world = ancestral_sample(net, [rng.random() for _ in net.states]).value
        asked, *seen = rng.sample(list(world), 4)
        case = question(asked, {node: world[node] for node in sorted(seen)})
        cases[case[2]] = case
    floats = pyagrum_model(*givens)
    engines = VariableElimination(pgmpy_model(*givens)), gum.VariableElimination(floats)
    lazy = gum.LazyPropagation(floats)
    rivals = {
        "pgmquiz": lambda case: ask_pgmquiz(net, case),
        "pgmpy": lambda case: ask_pgmpy(engines[0], case),
        "pyAgrum VE": lambda case: ask_pyagrum(engines[1], case),
        "pyAgrum lazy": lambda case: ask_pyagrum(lazy, case),
    }
    return race(rivals, list(cases.values()), agree)


def separation(size, observed, rng):
    cases = []
    nodes = [f"n{number}" for number in range(size)]
    for _ in range(20):
        pairs = [
            (parent, nodes[i]) for i in range(1, size) for parent in rng.choices(nodes[:i], k=2)
        ]
        rng.shuffle(pairs)
        edges = pairs[: size * 3 // 2]
        ours = pgmquiz.load_model(", ".join([*nodes, *map("->".join, edges)]))
        theirs = nx.DiGraph(edges)
        theirs.add_nodes_from(nodes)
        for _ in range(50):
            left, right, *given = rng.sample(nodes, 2 + observed)
            text = f"{left} _|_ {right} | {', '.join(given)}"
            cases.append((ours, text, theirs, {left}, {right}, set(given)))
    interfaces = {
        "sets": lambda case: is_separated(case[0].graph, *case[3:]),
        "text": lambda case: pgmquiz.solve(*case[:2]).value,
    }
    for (name, ask), own in zip(interfaces.items(), (cases[::2], cases[1::2]), strict=True):
        rivals = {"pgmquiz": ask, "networkx": lambda case: nx.is_d_separator(*case[2:])}
        label = f"d-separation, {size:,} nodes, {name}"
        least = {"networkx": 10} if name == "sets" else {}  # networkx reads no text
        yield against_rivals(label, race(rivals, own, bool.__eq__), least)


def measure(rng, folder):
    for places in (2, 6):
        yield fresh_networks(rng, places)
    times = {name: published_network(name, rng, folder) for name in NETWORKS}
    for name, seconds in times.items():
        yield against_rivals(name, seconds, {"pgmpy": 1})
    means = {rival: geometric_mean(own[rival] for own in times.values()) for rival in seconds}
    least = {"pgmpy": 3, "pyAgrum VE": 1, "pyAgrum lazy": 1}
    yield against_rivals("geometric mean of the seven", means, least)
    for size, observed in [(8, 2), (50, 4), (1000, 10)]:
        yield from separation(size, observed, rng)
