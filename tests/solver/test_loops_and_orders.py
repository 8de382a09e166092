"""Loopy sum-product against its unrolled tree, and the search for orders against all of them."""

from itertools import combinations, count, permutations
from random import Random

import pytest
from support import sensor

from pgmquiz.solver.errors import ImpossibleEvidence, QueryError, TooLarge
from pgmquiz.solver.inference.elimination import distribution
from pgmquiz.solver.inference.order_search import search_orders
from pgmquiz.solver.inference.ordering import order_cost
from pgmquiz.solver.inference.propagation import loopy_sum_product
from pgmquiz.solver.models import BINARY, RandomField


def random_field(random, scopes):
    states = {node: "012"[: random.randint(2, 3)] for scope in scopes for node in scope}
    blank = RandomField(states, [])
    return RandomField(
        states, [(s, [random.randint(1, 6) for _ in blank.settings(s)]) for s in scopes]
    )


def unrolled(field, root, depth, given):
    """The tree of walks from `root` that never turn back, with a new copy of a node each visit.

    Its marginal at the root is the loopy belief after `depth` rounds.
    """
    states, potentials, evidence, serial = {}, [], {}, count()

    def copy(node, came_by, depth):
        name = f"n{next(serial)}"
        states[name] = field.states[node]
        if node in given:
            evidence[name] = given[node]
        elif depth:
            for factor in field.factors:
                if node in factor.scope and factor is not came_by:
                    scope = [
                        name if n == node else copy(n, factor, depth - 1) for n in factor.scope
                    ]
                    potentials.append((scope, factor.values))
        return name

    top = copy(root, None, depth)
    return distribution(RandomField(states, potentials), [top], evidence).values


@pytest.mark.parametrize("given", [{}, {"D": "1"}])
@pytest.mark.parametrize("scopes", ["AB BC CD DA A", "ABC BCD C", "AB AC BC BD CD"])
def test_loopy_beliefs_are_marginals_of_the_unrolled_tree(scopes, given):
    field = random_field(Random(scopes), scopes.split())
    for depth, beliefs in enumerate(loopy_sum_product(field, 5, given).rounds, start=1):
        assert list(beliefs) == [node for node in field.states if node not in given]
        for node, belief in beliefs.items():
            assert belief.values == unrolled(field, node, depth, given)


def test_loopy_beliefs_become_exact_on_a_tree():
    passed = loopy_sum_product(sensor(), 4, {"S": "1"})
    assert str(passed.belief("L")["1"]) == "14345/25433"


def test_loopy_sum_product_refuses_what_it_cannot_do():
    with pytest.raises(QueryError, match="at least one round"):
        loopy_sum_product(sensor(), 0)
    copies = RandomField(dict.fromkeys("ABC", BINARY), [(s, [1, 0, 0, 1]) for s in ("AB", "BC")])
    for given in ({"A": "0", "B": "1"}, {"A": "0", "C": "1"}):
        with pytest.raises(ImpossibleEvidence):
            loopy_sum_product(copies, 3, given)
    with pytest.raises(TooLarge, match="fewer rounds"):
        loopy_sum_product(random_field(Random(1), list(combinations("ABCD", 2))), 100)


@pytest.mark.parametrize("seed", range(30))
def test_the_search_finds_every_cheapest_and_every_greedy_order(seed):
    random = Random(seed)
    sizes = {node: random.randint(2, 4) for node in "ABCDEF"}
    scopes = [(node, *random.sample(sorted(sizes.keys() - {node}), seed % 3)) for node in sizes]
    costs = {order: order_cost(scopes, sizes, order) for order in permutations("ABCDE")}
    search = search_orders(scopes, sizes, keep=["F"])
    assert search.value == min(cost.value for cost in costs.values())
    assert search.orders == [order for order, cost in costs.items() if cost.value == search.value]

    def is_greedy(order):
        return all(
            costs[order].steps[i].product_size <= cost.steps[i].product_size
            for i in range(len(order))
            for other, cost in costs.items()
            if other[:i] == order[:i]
        )

    assert search.greedy_orders == list(filter(is_greedy, costs))


def test_too_many_nodes_are_not_searched():
    with pytest.raises(TooLarge):
        search_orders([(*"ABCDEFGHJ",)], dict.fromkeys("ABCDEFGHJ", 2))
