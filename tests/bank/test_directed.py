"""The families on directed graphs pose problems whose answers are known from elsewhere."""

from fractions import Fraction

import networkx as nx
import pytest
from support import SENSOR_STORY, arrows, graph_g, keys, sensor, wrong

from pgmquiz.bank.directed import (
    ancestral_sampling,
    count_parameters,
    factorization,
    generative_graphs,
    joint_probability,
    plate_model,
    valid_network,
)
from pgmquiz.bank.directed.generative_graphs import Claim
from pgmquiz.bank.family import Rejected
from pgmquiz.bank.stories import generative, graded, influences, plates
from pgmquiz.bank.stories.influences import Influences, Quantity
from pgmquiz.generator.engine import issue
from pgmquiz.solver.graphs.directed import Dag
from pgmquiz.solver.models import BINARY, BayesNet

COPYING = dict.fromkeys("UV", (Fraction("0.1"), Fraction("0.9")))


def verdict(exercise, part_id, typed):
    return exercise.grade({part_id: typed}).parts[part_id].verdict


def assert_right(exercise, **answers):
    for part_id, typed in answers.items():
        assert verdict(exercise, part_id, typed) == "correct", (part_id, typed)


def diagnosis(exercise, part_id, typed):
    return exercise.grade({part_id: typed}).parts[part_id].diagnosis


def uniforms(nodes, numbers):
    return dict(zip(nodes, map(Fraction, numbers.split()), strict=True))


def test_the_product_of_a_graph():
    dag = Dag({node: graph_g().parents[node] for node in ("x1", "x6", "x2", "x3", "x4", "x5")})
    exercise = issue("factorization", factorization.Scene(dag, "x4", shortened="x4", target="x3"))
    assert_right(
        exercise,
        product="p(x1)p(x6)p(x2|x1)p(x3|x1,x6)p(x4|x2,x3)p(x5|x4)",
        parents="x2, x3",
        dropped="x1 and x6",
        idle="{x2, x4, x5}",
    )
    per_edge = "p(x1)p(x6)p(x2|x1)p(x3|x1)p(x3|x6)p(x4|x2)p(x4|x3)p(x5|x4)"
    assert diagnosis(exercise, "product", per_edge) == "table-per-edge"


def test_a_graph_from_words():
    nouns = {"S": "season", "R": "rain", "U": "pump", "M": "moisture", "T": "stress"}
    story = Influences("A greenhouse", "", tuple(Quantity(n, f"the {w}") for n, w in nouns.items()))
    scene = factorization.Scene(arrows("S>R S>U R>M U>M M>T"), story=story, aside=("S", "M"))
    exercise = issue("factorization", scene)
    told = "S->R, S->U, R->M, U->M, M->T"
    assert_right(exercise, told=told, product="P(S) P(R|S) P(U|S) P(M|R,U) P(T|M)")
    assert diagnosis(exercise, "told", told + ", S->M") == "ancestors-as-parents"


@pytest.mark.parametrize("story", influences.STORIES, ids=lambda story: story.title)
def test_a_story_lists_causes_first(story):
    nodes = [own.node for own in story.quantities]
    assert len(set(nodes)) == len(nodes)
    assert all(set(own.causes) <= set(nodes[:i]) for i, own in enumerate(story.quantities))


def test_a_cycle_and_a_complete_graph():
    cyclic, complete = (("A", "B"), ("B", "C"), ("C", "A")), (("A", "B"), ("B", "C"), ("A", "C"))
    scene = valid_network.Scene(("A", "B", "C"), (cyclic, complete), COPYING, asks_room=True)
    exercise = issue("valid-network", scene)
    assert list(keys(exercise).values()) == ["2", "{A, B, C}", "A, B, C", "0", "1.64"]
    assert wrong(exercise, "total") == {"accept-cycle": "1"}
    assert_right(exercise, valid="graph 2", total="41/25")


def test_a_proposal_with_two_cycles_is_refused():
    twice = tuple(map(tuple, ["AB", "BC", "CA", "CD", "DB"]))
    with pytest.raises(Rejected, match="exactly one"):
        issue("valid-network", valid_network.Scene(tuple("ABCD"), (twice, twice[:2]), COPYING))


def test_sensor_joint():
    scene = joint_probability.Scene(
        SENSOR_STORY, sensor(), dict(zip("WRLFS", "10111", strict=True)), ("W", "R")
    )
    exercise = issue("joint-probability", scene)
    assert Fraction(keys(exercise)["event"]) == Fraction(3439, 40000)
    assert diagnosis(exercise, "event", "0.002315") == "product-of-marginals"
    assert_right(exercise, ratio="37.14", world="0.5 * 0.9 * 0.15 * 0.9 * 0.95")
    assert_right(exercise, marginals="p(F=1) = 0.1517, p(L=1) = 0.1, p(S=1) = 0.1526")


@pytest.mark.filterwarnings("ignore:ancestral-sampling")
def test_sensor_sample():
    given = uniforms("WRLFS", "0.62 0.07 0.30 0.41 0.97")
    orders = tuple(map(tuple, ["WRLFS", "WLFRS", "RWLFS"]))
    exercise = issue(
        "ancestral-sampling", ancestral_sampling.Scene(SENSOR_STORY, sensor(), given, orders)
    )
    assert (keys(exercise)["orders"], keys(exercise)["sample"]) == ("1, 3", "(0, 1, 0, 1, 0)")
    assert Fraction(keys(exercise)["chance"]) == Fraction(19, 16000)
    assert_right(exercise, sample="W=0, R=1, L=0, F=1, S=0")


def test_a_sample_with_three_values():
    story, grades = graded.STORIES[0]
    rows = {
        "G": [("0.7", "0.3")],
        "S": [("0.6", "0.3", "0.1"), ("0.1", "0.4", "0.5")],
        "C": [("0.9", "0.1"), ("0.6", "0.4"), ("0.3", "0.7")],
    }
    net = BayesNet({"G": BINARY, "S": "123", "C": BINARY}, {"S": ["G"], "C": ["S"]}, rows)
    given, orders = uniforms("CGS", "0.33 0.21 0.42"), (tuple("GSC"), tuple("SGC"))
    scene = ancestral_sampling.Scene(story, net, given, orders, ("G", Fraction("0.81")), grades)
    exercise = issue("ancestral-sampling", scene)
    assert list(keys(exercise).values()) == ["1", "(1, 1, 2)", "0.048", "(0, 0, 1)"]
    assert wrong(exercise, "sample")["child-first"] == "(0, 1, 2)"
    carried = exercise.grade({"sample": "0, 1, 2", "chance": "0.072"}).parts["chance"]
    assert (carried.diagnosis, carried.score) == ("follow-through", 0.5)


def test_the_plates_of_a_gaussian_mixture():
    story = plates.TWO_PLATES[0]
    story = story._replace(variables=story.variables[1:])
    faults = plate_model.Faults("mu_k", "ik", ("pi", "z_i"))
    exercise = issue("plate-model", plate_model.Scene(story, {"i": 10, "k": 3}, faults))
    assert_right(
        exercise,
        roles="π: parameter, mu_k: parameter, Σ_k: parameter, z_i: latent, x_i: observed",
        nodes="27",
        arrows="80",
    )
    right, nested, *_ = (option.text for option in exercise.parts[1].options)
    assert keys(exercise)["joint"] == "A"
    assert right == (
        r"$p(\pi) \prod_{k=1}^{K} \big[ p(\mu_k)\, p(\Sigma_k) \big] \prod_{i=1}^{N} \big[ "
        r"p(z_i \mid \pi)\, p(x_i \mid z_i, \mu_{1:K}, \Sigma_{1:K}) \big]$"
    )
    assert nested.index(r"\prod_{i=1}") < nested.index(r"\prod_{k=1}")
    assert wrong(exercise, "joint")["repeat-shared"] == "B"


def test_the_plate_of_an_autoencoder():
    story = plates.ONE_PLATE[2]
    story = story._replace(variables=tuple(own for own in story.variables if not own.optional))
    exercise = issue("plate-model", plate_model.Scene(story, {"i": 5}))
    assert_right(
        exercise,
        roles="parameter, observed, latent",
        product="p(θ) p(z_1) p(x_1|z_1, θ) p(z_2) p(x_2|z_2, theta)",
        nodes="11",
        arrows="10",
    )


def test_the_arrows_of_latent_dirichlet_allocation():
    story = plates.THREE_PLATES[0]
    fixed = (own._replace(kind="fixed") if own.kind == "either" else own for own in story.variables)
    faults = plate_model.Faults("theta_i", "ij", ("phi_k", "w_ij"))
    scene = plate_model.Scene(
        story._replace(variables=tuple(fixed)), {"i": 5, "j": 4, "k": 3}, faults, True
    )
    assert_right(issue("plate-model", scene), nodes="48", arrows="NM(K + 2)")


def pose_model(story, *claims, **options):
    return issue("generative-graphs", generative_graphs.Scene(story, claims, **options))


def test_an_autoregressive_model_is_not_a_chain():
    exercise = pose_model(generative.autoregressive(3), Claim("x1", "x3", ("x2",)))
    assert_right(exercise, product="p(x1) p(x2|x1) p(x3|x1,x2)", recipe="nothing")
    assert diagnosis(exercise, "edges", "x1->x2->x3") == "last-parent-only"
    assert wrong(exercise, "claim-1") == {"last-parent-only": "yes"}


def test_diffusion_runs_both_ways():
    claim = Claim("x0", "x2", ("x1",))
    assert_right(pose_model(generative.forward_diffusion(2), claim), edges="x0->x1, x1->x2")
    reverse = pose_model(generative.reverse_diffusion(2), claim)
    assert_right(reverse, product="p(x2) p(x1|x2) p(x0|x1)", recipe="B")
    assert diagnosis(reverse, "edges", "x0->x1, x1->x2") == "against-generation"


def test_data_couples_the_hidden_units_only_in_the_directed_model():
    claims = Claim("h1", "h2"), Claim("h1", "h2", ("v1", "v2"))
    directed = keys(pose_model(generative.belief_network(2, 2), *claims))
    machine = pose_model(generative.boltzmann_machine(2, 2), *claims)
    assert (directed["claim-1"], directed["claim-2"]) == ("yes", "no")
    assert (keys(machine)["claim-1"], keys(machine)["claim-2"]) == ("no", "yes")
    assert_right(machine, product="1/Z ψ(v1,h1) ψ(v1,h2) ψ(v2,h1) ψ(v2,h2)", recipe="D")


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (generative.conditional_vae(2, True), "y>z y>x1 y>x2 z>x1 z>x2"),
        (generative.hierarchical_vae(3, 1), "z3>z2 z2>z1 z1>x1"),
        (generative.hierarchical_vae(3, 1, skips=True), "z3>z2 z3>z1 z2>z1 z2>x1 z1>x1"),
        (generative.short_context(4, 2), "x1>x2 x1>x3 x2>x3 x2>x4 x3>x4"),
        (generative.short_context(2, 1, prompted=True), "c>x1 c>x2 x1>x2"),
        (generative.autoregressive_decoder(3), "z>x1 z>x2 z>x3 x1>x2 x2>x3"),
        (generative.sequence_vae(2, feedback=True), "z1>x1 z1>z2 x1>z2 z2>x2"),
        (generative.reverse_diffusion(2, prompted=True), "x2>x1 x1>x0 c>x1 c>x0"),
        (generative.latent_diffusion(2), "z2>z1 z1>z0 c>z1 c>z0 z0>x"),
    ],
)
def test_a_model_has_the_arrows_that_its_words_describe(story, expected):
    assert set(story.graph.edges) == set(arrows(expected).edges)


def test_swapping_names_makes_no_new_problem():
    def identities(family, *scenes):
        return {family.pose(scene).identity for scene in scenes}

    counted = [
        count_parameters.Scene(arrows(edges), (node,))
        for edges, node in [("A>C B>C B>D", "C"), ("A>B A>D C>D", "D")]
    ]
    assert len(identities(count_parameters, *counted)) == 1
    pixels = [
        generative_graphs.Scene(generative.vae(1, 3), (Claim("x1", other, given),))
        for other in ("x2", "x3")
        for given in ((), ("z",))
    ]
    assert len(identities(generative_graphs, *pixels)) == 2


def test_no_undirected_model_has_a_triangle():
    """The solution says that the maximal cliques are the edges."""
    kinds = (*generative.SMALL, *generative.PLAIN, *generative.COMBINED)
    graphs = [story.graph for kind in kinds for story in kind if not isinstance(story.graph, Dag)]
    assert graphs
    assert not any(sum(nx.triangles(nx.Graph(graph.edges)).values()) for graph in graphs)
