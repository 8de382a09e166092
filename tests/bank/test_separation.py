"""The families on paths, separating sets, blankets and Gibbs steps."""

import re
from fractions import Fraction
from itertools import combinations

import networkx as nx
import pytest
from support import SENSOR_STORY, arrows, graph_g, keys, sensor, variants, wrong

from pgmquiz.bank.blankets import blanket_conditional, markov_blanket
from pgmquiz.bank.family import Rejected
from pgmquiz.bank.inference import gibbs_step
from pgmquiz.bank.relabelling import up_to_names
from pgmquiz.bank.separation import blocked_paths, d_separation, separating_set, true_statement
from pgmquiz.bank.separation.d_separation import Claim
from pgmquiz.bank.separation.separating_set import Task
from pgmquiz.generator.engine import issue

LEVELS = ["easy", "medium", "hard"]


def marked(exercise, part, typed):
    return exercise.grade({part: typed}).parts[part]


def accepted(exercise, part, nodes):
    """Every set of these nodes that is marked as right."""
    sets = (own for size in range(len(nodes) + 1) for own in combinations(sorted(nodes), size))
    return {s for s in sets if marked(exercise, part, ", ".join(s) or "none").verdict == "correct"}


def printed_graph(exercise):
    return nx.DiGraph(re.findall(r"(\w+) → (\w+)", exercise.statement))


def printed_nodes(text):
    return re.findall(r"x\d|\b[A-H]\b", " ".join(re.findall(r"\$.*?\$", text)).replace("_", ""))


def test_the_paths_of_g_23():
    routes = ("x2", "x1", "x3"), ("x2", "x4", "x3")
    scene = blocked_paths.Scene(graph_g(), ("x2", "x3"), ("x1",), routes, "x5")
    exercise = issue("blocked-paths", scene)
    assert list(keys(exercise).values()) == ["2", "{x1}", "{x4}", "0", "no"]
    assert wrong(exercise, "path-2") == {"unobserved-collider-open": "{}"}
    assert wrong(exercise, "verdict") == {"evidence-only-separates": "yes"}


def g_choice(*last_given):
    claims = [("x1", "x6", "x5"), ("x2", "x3", "x1"), ("x2", "x6", *last_given)]
    return true_statement.Scene(graph_g(), tuple(Claim((a,), (b,), (*z,)) for a, b, *z in claims))


def test_the_true_statement_about_g():
    exercise = issue("true-statement", g_choice("x3"))
    assert keys(exercise) == {"statement": "B", "spoilers": "{x4, x5}"}
    assert wrong(exercise, "statement")["ignore-descendants"] == "A"
    assert wrong(exercise, "spoilers")["ignore-descendants"] == "{x4}"
    for typed in ["b", "option B", "x2 ⊥ x3 | x1", "x3 _|_ x2 | {x1}"]:
        assert marked(exercise, "statement", typed).verdict == "correct"


def test_two_true_statements_are_refused():
    with pytest.raises(Rejected, match="exactly one"):
        issue("true-statement", g_choice("x1"))


@pytest.mark.filterwarnings("ignore:separating-set")
@pytest.mark.parametrize(
    ("task", "right"),
    [
        (Task(("x2", "x3")), {("x1",), ("x1", "x6")}),
        (Task(("x2", "x3"), "minimal"), {("x1",)}),
        (Task(("x1", "x6")), {(), ("x2",)}),
        (Task(("x2", "x6"), "smallest"), {()}),
        (
            Task(("x2", "x6"), "extend", ("x5",)),
            {("x1", "x3", *more) for more in [(), ("x4",), ("x5",), ("x4", "x5")]},
        ),
    ],
)
def test_the_separating_sets_of_g(task, right):
    exercise = issue("separating-set", separating_set.Scene(graph_g(), (task,)))
    assert accepted(exercise, "set-1", graph_g().nodes) == right


def test_neighbours_cannot_be_separated():
    with pytest.raises(Rejected, match="some set must separate"):
        issue("separating-set", separating_set.Scene(graph_g(), (Task(("x1", "x2")),)))


@pytest.mark.parametrize("level", LEVELS)
def test_just_the_separating_sets_that_are_asked_for_are_accepted(level):
    for exercise in variants("separating-set", level, count=25).exercises:
        graph = printed_graph(exercise)
        for part in exercise.parts:
            *seen, left, right = printed_nodes(part.prompt)
            rest = sorted(graph.nodes - {left, right})
            sets = [own for size in range(len(rest) + 1) for own in combinations(rest, size)]
            good = [s for s in sets if nx.is_d_separator(graph, left, right, {*s, *seen})]
            if "minimal" in part.prompt:
                good = [s for s in good if nx.is_minimal_d_separator(graph, left, right, set(s))]
            if "smallest" in part.prompt:
                good = [s for s in good if len(s) == len(good[0])]
            assert accepted(exercise, part.id, rest) == set(good)


@pytest.mark.parametrize("level", LEVELS)
def test_just_one_printed_statement_holds(level):
    for exercise in variants("true-statement", level).exercises:
        graph, choice = printed_graph(exercise), exercise.parts[0]
        claims = {option.label: printed_nodes(option.text) for option in choice.options}
        holding = [k for k, (a, b, *z) in claims.items() if nx.is_d_separator(graph, a, b, {*z})]
        assert holding == [choice.answer]


@pytest.mark.parametrize("level", LEVELS)
def test_the_printed_graph_has_the_paths_that_are_counted(level):
    for exercise in variants("blocked-paths", level).exercises:
        graph, count = printed_graph(exercise).to_undirected(), exercise.parts[0]
        assert len([*nx.all_simple_paths(graph, *printed_nodes(count.prompt))]) == count.key


def test_questions_are_alike_just_when_a_renaming_joins_them():
    def matches(one, other):
        return nx.is_isomorphic(one, other, node_match=lambda a, b: a == b)

    spare = list(combinations("ABCD", 2))
    questions = []
    for edges in combinations(spare, 4):
        for node in "ABCD":
            graph = nx.DiGraph(edges)
            graph.nodes[node]["asked"] = True
            questions.append((graph, up_to_names(arrows(" ".join(map(">".join, edges))), node)))
    for (one, first), (other, second) in combinations(questions, 2):
        assert (first == second) == matches(one, other)


def test_mirror_images_are_not_both_asked():
    claims = tuple(Claim((node,), ("D",), ("C",)) for node in "AB")
    problem = d_separation.pose(d_separation.Scene(arrows("A>C B>C C>D"), claims))
    assert problem.missed_aims() == ["no statement may be a mirror image of another"]


@pytest.mark.filterwarnings("ignore:separating-set")
def test_a_solution_says_why_a_node_off_the_open_path_is_needed():
    scene = separating_set.Scene(arrows("A>C B>C B>D C>D"), (Task(("A", "D")),))
    solution = issue("separating-set", scene).solution
    assert r"$C$ would block it, but would open $A \to C \leftarrow B \to D$" in solution


def test_the_first_of_two_gibbs_steps_need_not_change_its_variable():
    exercises = variants("gibbs-step", "easy", count=60).exercises
    starts = [re.search(r"starts from \$\w=(\d)", own.statement)[1] for own in exercises]
    ends = [keys(own)["state"][1] for own in exercises]
    assert 15 <= sum(start == end for start, end in zip(starts, ends, strict=True)) <= 45


def test_the_blankets_of_g():
    exercise = issue("markov-blanket", markov_blanket.Scene(graph_g(), "x3", "x1", ("x3", "x4")))
    assert {name: set(re.findall(r"x\d", key)) for name, key in keys(exercise).items()} == {
        "parents": {"x1", "x6"},
        "children": {"x4"},
        "coparents": {"x2"},
        "blanket": {"x1", "x2", "x4", "x6"},
        "second": {"x2", "x3", "x6"},
        "turned": {"x1", "x4", "x6"},
    }
    assert marked(exercise, "blanket", "x1 x2 x4 x5 x6").diagnosis == "add-grandchildren"


def test_the_blanket_of_the_battery():
    exercise = issue("markov-blanket", markov_blanket.Scene(sensor().graph, "L", "F"))
    assert (keys(exercise)["blanket"], keys(exercise)["second"]) == ("{W, R, F}", "{R, L, S}")
    assert wrong(exercise, "blanket")["omit-coparents"] == "{W, F}"


@pytest.mark.parametrize(
    ("node", "blanket"), [("A", "BC"), ("B", "ACD"), ("C", "ABD"), ("D", "BCE"), ("E", "D")]
)
def test_the_blankets_of_a_diamond_with_a_tail(node, blanket):
    exercise = issue("markov-blanket", markov_blanket.Scene(arrows("A>B A>C B>D C>D D>E"), node))
    assert accepted(exercise, "blanket", "ABCDE") == {tuple(blanket)}


def test_the_battery_given_the_rest():
    given = {"W": "1", "R": "0", "F": "1", "S": "1"}
    scene = blanket_conditional.Scene(sensor(), "L", given, "S", SENSOR_STORY)
    exercise = issue("blanket-conditional", scene)
    assert list(keys(exercise).values()) == ["{L, F}", "(0.017, 0.135)", "135/152", "135/152"]
    assert wrong(exercise, "conditional")["omit-coparents"] == "2715/3871"
    assert marked(exercise, "weights", "w_1 = 0.135, w_0 = 0.017").verdict == "correct"


@pytest.mark.filterwarnings("ignore:.*cancel by coincidence")
def test_the_packet_given_the_rest():
    scene = blanket_conditional.Scene(sensor(), "F", {"W": "0", "R": "1", "L": "0", "S": "0"}, "S")
    found = keys(issue("blanket-conditional", scene))
    assert (found["conditional"], found["revised"]) == ("5/104", "95/96")


def test_a_gibbs_sweep_of_the_sensor():
    """L starts at 0 and is drawn as 1. R then has the weights 0.9 * 0.9 and 0.1 * 0.95."""
    start = {"W": "1", "R": "0", "L": "0", "F": "1", "S": "1"}
    uniforms = Fraction("0.3"), Fraction("0.08")
    scene = gibbs_step.Scene(SENSOR_STORY, sensor(), start, ("L", "R"), uniforms)
    exercise = issue("gibbs-step", scene)
    assert keys(exercise) == {"step-1": "135/152", "step-2": "19/181", "state": "(1, 1)"}
    assert wrong(exercise, "step-2")["stale-state"] == "25/34"
    assert wrong(exercise, "state") == {"take-likelier-value": "(1, 0)"}
    for typed in ["1, 1", "1 1", "R=1, L=1"]:
        assert marked(exercise, "state", typed).verdict == "correct"
