"""The kinds whose answers have structure: how they are read, credited and diagnosed."""

from fractions import Fraction
from itertools import combinations, islice, permutations

import msgspec
import pytest
from fuzzing import KEYS, trials
from hypothesis import given, settings
from hypothesis import strategies as st

from pgmquiz import check
from pgmquiz.grader.check import KINDS
from pgmquiz.grader.exercise import Exercise
from pgmquiz.grader.kinds import AnyPart
from pgmquiz.grader.marking import mark
from pgmquiz.grader.stored import pretty_json

NODES = ["x1", "x2", "x3", "x4", "x5", "x6"]
DIRECTED = "P(A)P(B)P(C|A,B)P(D|C)"
POTENTIALS = "(1/Z) psi(x1,x2,x3) psi(x3,x4)"


def part(kind, answer, **fields):
    return msgspec.convert({"kind": kind, "id": "a", "answer": answer, **fields}, AnyPart)


def cases(*groups):
    return [(kind, key, text) for kind, key, *texts in groups for text in texts]


@pytest.mark.parametrize(
    ("kind", "key", "typed"),
    cases(
        ("set", "{x1, x3}", "x3; x1", "1, 3", "x1x3", "x 1, x 3", r"\{x_{1}, x_{3}\}", "x1\nx3"),
        ("set", "{x1, x3}", "{x1} ∪ {x3}", "The blanket is x1 and x3.", "frozenset({'x1', 'x3'})"),
        ("set", "{A, B, C}", "CAB", "a b c", "A, B, & C", "A, A, B, C"),
        ("set", "{Rain, WetGrass}", "wet grass, rain", "wet_grass and RAIN"),
        ("set", "{}", "∅", r"\emptyset", "the empty set", "set()", "[]", "No nodes."),
        ("set_of_sets", "{{A,B,C},{C,D}}", "ABC, CD", "{ABC, CD}", "A,B,C; C,D", "A-B-C and C-D"),
        ("set_of_sets", "{{A,B,C},{C,D}}", "{A,B,C}{C,D}", "cliques: {D,C} and {B,A,C}"),
        ("arrows", "A->C, B->C", "A → C ← B", r"B \to C; A \rightarrow C", "A to C and B to C"),
        ("arrows", "A->C, B->C", "[(A, C), (B, C)]", "{A, B} -> C", "a-->c\nb-->c", "{A->C, B->C}"),
        ("arrows", "A-B, B-C", "C--B--A", "BA, BC", "{A,B}, {C,B}"),
        ("ordering", "A, B, C", "a < b < c", "A → B → C", "ABC", "(A, B, C)", "A then B then C"),
        ("multiple_choice", "A, C", "ca", "C and A", "(a), (c)", "{A, C}"),
        ("multiple_choice", "none", "None of these", "{}"),
        ("matching", "1-B, 2-A", "2: a; 1: b", "B, A", "BA", "1B 2A", "1) B 2) A", "1→B\n2→A"),
        ("matching", "1-B, 2-A", "(1, B), (2, A)", "{1: 'B', 2: 'A'}", "1. B, 2. A"),
        ("factorization", DIRECTED, "P(A,B,C,D) = P(D|C) P(C|B,A) P(B) P(A)"),
        ("factorization", DIRECTED, "P[A] x P[B] x P[C|AB] x P[D|C]", "p(a).p(b).p(c|a b).p(d|c)"),
        ("factorization", DIRECTED, "P(A=a)P(B=b)P(C=c|A=a,B=b)P(D=d|C=c)"),
        ("factorization", POTENTIALS, "ψ(x₃,x₄) ψ(x₂,x₁,x₃) / Z", "1/Z * psi_123 * psi_34"),
        ("factorization", POTENTIALS, r"\frac{1}{Z}\psi_{123}(x_1,x_2,x_3)\,\psi_{34}(x_3,x_4)"),
        ("factorization", POTENTIALS, r"\frac{\phi_1(x_1,x_2,x_3)\phi_2(x_3,x_4)}{Z}"),
        ("factorization", POTENTIALS, "p(x) ∝ f(x1,x2,x3) g(x3,x4)", "Z⁻¹ ψ₁₂₃ψ₃₄"),
        ("vector", "[1/2, 3/2]", "0,5; 1,5", "0,5 1,5", "0,5, 1,5", "0.5,1.5", "½, 1½", "1/2\n3/2"),
        ("vector", "[1/2, 3/2]", "m = (0.5, 1.5)ᵀ", "array([0.5, 1.5])", "1/(1+1), 1 + 1/2"),
        ("vector", "[1/2, 3/2]", r"\begin{pmatrix} \frac12 \\ \frac32 \end{pmatrix}"),
        ("table", "1, 2; 3, 1/4", "[[1,2],[3,0.25]]", "1 2\n3 25%", "1\t2\r\n3\t0,25", "1 2 3 1/4"),
        ("table", "1, 2; 3, 1/4", "| 1 | 2 |\n| 3 | 1/4 |", r"1 & 2 \\ 3 & \frac14"),
        (
            "grid",
            "BW/WW",
            "bw ww",
            "B W\nW W",
            "[[-1, 1], [1, 1]]",
            "−1 +1; +1 +1",
            "■□/□□",
            "BWWW",
        ),
        (
            "expression",
            "2*n - 1",
            "n + n - 1",
            "N = 2N − 1",
            "1 + 2(n-1) = 2n - 1",
            "(2n²-5n+2)/(n-2)",
        ),
        ("expression", "(k-1) + (n-1)*k*(k-1)", "(k-1)(nk - k + 1)", "nk² − nk − k² + 2k − 1"),
        ("expression", "4x - 8 + ln(7/3)", "4(x-2) + log(7) - log(3)", "4x - 7.153"),
        ("expression", "(mu1 - mu2)/sigma^2", "(μ₁ − μ₂)/σ²", r"\frac{\mu_1-\mu_2}{\sigma^{2}}"),
        ("expression", "2*exp(4*beta) + 12", "12 + 2e^(4β)", r"2e^{4\beta}+12"),
        ("expression", "p^k*(1-p)^(n-k)", "(1-p)^(n-k) p^k", "(b) exp(k ln(p)) (1-p)^(n-k)"),
        ("table", "1, 2, 3; 4, 5, 6", "[[1, 4], [2, 5], [3, 6]]^T", "[2 4 6; 8 10 12]/2"),
        ("factorization", "P(A)P(B|A)", "P(B|A)P(A) = P(A,B)"),
        ("set", "{Wait, Child}", "child, wait"),
        ("boolean", "no", "False: they are connected"),
        ("set", "{B, C}", "a parent B and a child C", "2 nodes: B, C"),
        ("number", "0.002315", "2.315 E -3", "2.315e- 3", "2.315 10⁻³", "2,315.10^-3"),
        ("number", "5/11", "(b) 5/11", "By Bayes' rule, 5/11", "0.455 because 0.25/0.55"),
        (
            "boolean",
            "yes",
            "No active trails.",
            "True: C blocks the only path",
            "The correct answer is yes",
        ),
        ("expression", "x*p", "px", "exp(ln(p) + ln(x))"),
    ),
)
def test_right_answers_however_they_are_typed(kind, key, typed):
    result = check(typed, kind=kind, expected=key)
    assert (result.verdict, result.score) == ("correct", 1), result


@pytest.mark.parametrize(
    ("kind", "key", "typed"),
    cases(
        (
            "set",
            "{x1, x3}",
            "{x1} or {x3}",
            "x1, maybe x3",
            "{x1}, {x3}",
            "no idea",
            "all except x2",
        ),
        ("set_of_sets", "{{A,B},{B,C}}", "{A,B}, C", "{{A,B},{B,C}"),
        ("arrows", "A->C, B->C", "A-C, B-C", "A<->C", "A, B->C", "A->", "A->A"),
        ("ordering", "A, B, C", "A, B", "A, B, B, C", "A, B, D", "C > B > A"),
        ("multiple_choice", "A, C", "A or C", "not B", "A-C", "Wrong: A, C"),
        ("number", "5/11", "0.455 (no wait, 0.545)", "not equal to: 5/11", "0.455 (45.5)"),
        ("number", "1/4", "1/2 1/2", "2.5 x 10-1"),
        ("boolean", "yes", "Yes, sorry I mean no", "Yes if C is observed", "Yes for A, no for B"),
        ("boolean", "no", "no comment", "no v-structure", "No, unless C is observed"),
        ("choice", "B", "B, no wait, C", "B, but could be C"),
        ("set", "{A, B}", "MB != {A, B}", "Excluded: A, B", "A, B since they are parents, plus D"),
        ("factorization", "P(A)P(B|A)", "P(A)P(B|A')", "P(A)P(B|A=0)"),
        ("vector", "(0.4, 0.6)", "1-p = (0.4, 0.6)", "0.4 (0), 0.6 (1)"),
        ("matching", "1-B, 2-A", "1-B", "1-B, 1-A", "1-B, 2-A or C", "3-B, 2-A", "B, A, C"),
        ("factorization", DIRECTED, "P(A) + P(B)", "P(A)P(B)/P(C)", "P(A)P(B)...", "P()", "1"),
        ("factorization", POTENTIALS, "psi psi / Z", "1/Z 1/Z psi(x1)", "psi(x1) + psi(x2)"),
        ("vector", "[1/2, 3/2]", "0.5", "0.5, 1.5, 0", "0.5, x", "b = 1.5, a = 0.5", "1,250; 2"),
        ("table", "1, 2; 3, 4", "1, 2; 3", "1, 2, 3; 4", "1; 2; 3"),
        ("grid", "BW/WW", "BW", "BWW/W", "01/11", "BX/WW"),
        ("expression", "2^n - 1", "2^m - 1", "2^n = 2n", "1/2n", "e^-2n", "n^n^n^n", "1/(n-n)"),
    ),
)
def test_unreadable_or_ambiguous_answers(kind, key, typed):
    result = check(typed, kind=kind, expected=key)
    assert (result.verdict, result.safe) == ("invalid", True), result


@pytest.mark.parametrize("kind", ["set", "set_of_sets", "arrows", "ordering", "factorization"])
def test_a_node_that_is_not_in_the_graph(kind):
    key = KEYS[kind].replace("x1", "A").replace("x3", "B").replace("x6", "C")
    result = check(key.replace("B", "Q"), kind=kind, expected=key, nodes="ABCD")
    assert result.verdict == "invalid"
    assert "There is no node 'Q'" in result.feedback


@pytest.mark.parametrize(
    ("kind", "key"),
    [
        ("set", "{either, tub}"),
        ("set_of_sets", "{either, tub}, {either, xray}"),
        ("arrows", "tub->either, either->xray"),
        ("ordering", "tub, either, xray"),
        ("factorization", "P(tub) P(either | tub)"),
    ],
)
@pytest.mark.parametrize("nodes", [(), ("tub", "either", "xray")])
def test_a_node_may_be_named_like_a_hedge(kind, key, nodes):
    def verdict(typed):
        return check(typed, kind=kind, expected=key, nodes=nodes).verdict

    assert (verdict(key.title()), verdict(f"{key}, maybe")) == ("correct", "invalid")
    hedged = check("either tub", kind="set", expected="{tub}")
    assert "without 'either'" in hedged.feedback


def test_names_that_differ_only_in_case_must_be_typed_exactly():
    nodes = ["a", "A", "x1", "X_1", "b"]
    assert check("A, B", kind="set", expected="{A, b}", nodes=nodes).verdict == "correct"
    assert check("a, b", kind="set", expected="{A, b}", nodes=nodes).verdict == "incorrect"
    assert check("Ab", kind="set", expected="AB", nodes=["AB", "aB"]).verdict == "invalid"
    assert check("12", kind="set", expected="{x12}", nodes=["x1", "x2", "x12"]).verdict == "correct"


BLANKET = part(
    "set",
    "{x1, x2, x4}",
    nodes=NODES,
    excluded=["x3"],
    roles={"x1": "parent", "x2": "co-parent", "x4": "child"},
)
CLIQUES = part("set_of_sets", "{A,B,C}, {C,D}, {D,E}")
PRODUCT = part("factorization", DIRECTED, nodes=list("ABCD"))
FIELD = part("factorization", POTENTIALS)
BELIEF = part("vector", "1/6, 1/3, 1/2", probability=True)
SWEEP = part("grid", "BBW/BBW", start="WBW/BBB")


@pytest.mark.parametrize(
    ("asked", "typed", "score", "feedback", "safe"),
    [
        (BLANKET, "x1, x4", 2 / 3, "A co-parent is missing.", False),
        (BLANKET, "x1, x2, x4, x5", 1 / 2, "x5 does not belong.", False),
        (BLANKET, "x1, x2, x3, x4", 1 / 2, "The question rules out x3.", True),
        (CLIQUES, "ABC, CD", 2 / 3, "A set is missing.", False),
        (CLIQUES, "AB, CD, DE", 1 / 3, "{A, B} is only part of a larger set.", False),
        (PRODUCT, "P(A)P(B)P(C|A)P(D|C)", 2 / 3, "C is missing a parent.", False),
        (PRODUCT, "P(A)P(B)P(C|A,B)P(D|A,C)", 2 / 3, "A is not a parent of D.", False),
        (PRODUCT, "P(A)P(B)P(C|A,B)", 2 / 3, "D has no factor.", True),
        (PRODUCT, "P(A)P(B)P(C|A)P(C|B)P(D|C)", 3 / 5, "C has more than one factor.", True),
        (PRODUCT, "P(A,B)P(C|A,B)P(D|C)", 1 / 2, "Give each node a factor of its own.", True),
        (PRODUCT, "P(A)P(B)P(C|A,B,D)P(D)", 1 / 3, "C and D are the wrong way round.", False),
        (FIELD, "psi(x1,x2,x3) psi(x3,x4)", 1 / 2, "their product needs 1/Z.", False),
        (part("arrows", "A->C, B->C, C->D"), "A->C, B->C, D->C", 1 / 3, "D->C points the", False),
        (BELIEF, "1/6, 1/3, 0.4", 2 / 3, "Look again at entry 3.", False),
        (BELIEF, "0.1, 0.2, 0.3", 0, "The proportions are right", False),
        (BELIEF, "1/2, 1/3, 1/6", 1 / 3, "in the wrong places", False),
        (part("table", "1, 2; 3, 4"), "1, 2; 5, 4", 3 / 4, "row 2, column 1", False),
        (SWEEP, "BBW/BBB", 1 / 2, "row 2, column 3", False),
        (SWEEP, "WBW/BBB", 0, "row 1, column 1; row 2, column 3", False),
        (part("expression", "2x - 2"), "2 - 2x", 0, "sign", False),
        (part("ordering", "A, B, C"), "B, A, C", 0, "A must come before B.", False),
    ],
)
def test_credit_and_diagnosis(asked, typed, score, feedback, safe):
    result = mark(asked, typed)
    assert (result.verdict, result.score, result.safe) == ("incorrect", pytest.approx(score), safe)
    assert feedback in result.feedback
    shown = result.while_open()
    assert (shown.score, bool(shown.feedback), bool(shown.diagnosis)) == (0, safe, safe)


def proper_subsets(items):
    return [own for size in range(1, len(items)) for own in combinations(items, size)]


def test_listing_everything_earns_nothing_whatever_the_key():
    for key in proper_subsets(NODES[1:]):
        asked = part("set", ", ".join(key), nodes=NODES, excluded=["x1"])
        assert mark(asked, " ".join(NODES)).score == mark(asked, " ".join(NODES[1:])).score == 0
        assert check(NODES, kind="set", expected=key).score == 0
    options = ["one", "two", "three", "four"]
    for key in proper_subsets("ABCD"):
        assert (
            check("all", kind="multiple_choice", expected=", ".join(key), options=options).score
            == 0
        )
    pairs = list(combinations("ABCD", 2))
    for key in proper_subsets(pairs):
        arrows = [", ".join(map("->".join, own)) for own in (pairs, key)]
        assert check(arrows[0], kind="arrows", expected=arrows[1], nodes="ABCD").score == 0
        assert check(pairs, kind="set_of_sets", expected=key).score == 0
        product = "".join(f"P({n}|{','.join(a for a, b in key if b == n)})" for n in "ABCD")
        for lazy in ("P(A)P(B|A)P(C|A,B)P(D|A,B,C)", "P(A)P(B)P(C)P(D)"):
            assert check(lazy, kind="factorization", expected=product).score == 0


@pytest.mark.parametrize(
    ("kind", "key", "typed"),
    [
        ("table", "1/2, 1/2; 0, 1", "0.5 0.5 0.5 0.5"),
        ("matching", "1-A, 2-A, 3-B", "A, A, A"),
        ("grid", "WWW/WWB", "WWW/WWW"),
    ],
)
def test_one_value_everywhere_earns_nothing(kind, key, typed):
    result = check(typed, kind=kind, expected=key)
    assert (result.verdict, result.score) == ("incorrect", 0)


def test_any_parents_first_order_is_right():
    asked = part("ordering", "A, B, C, D", before=[["A", "C"], ["B", "C"], ["C", "D"]])
    orders = map("".join, permutations("ABCD"))
    assert [o for o in orders if mark(asked, o).verdict == "correct"] == ["ABCD", "BACD"]


def test_any_listed_separator_is_right():
    asked = part("set", "{C}", also=["{A, B}"], nodes=list("ABCDE"))
    assert [mark(asked, typed).score for typed in ("c", "B A", "A", "A B C", "{}")] == [
        1,
        1,
        0,
        0,
        0,
    ]
    assert mark(asked, "A B C").diagnosis == "too-large"


def test_options_that_are_digits():
    for key, typed in [("C", "2"), ("C", "c"), ("2", "2")]:
        assert check(typed, kind="choice", expected=key, options=list("1324")).verdict == "correct"


def test_a_symbols_range_decides_what_is_equal():
    verdicts = [
        mark(part("expression", key, symbols={"x": domain}), typed).verdict
        for key, domain, typed in [
            ("x", "positive", "sqrt(x^2)"),
            ("x", "real", "sqrt(x^2)"),
            ("1", "count", "(-1)^(2x)"),
            ("2^x", "count", "x^2"),
            ("2^x - 1", "count", "2.0^x"),
        ]
    ]
    assert verdicts == ["correct", "incorrect", "correct", "incorrect", "incorrect"]


def test_an_expression_is_echoed_as_it_was_read():
    assert check(r"a/a+b \frac{a+1}{2b}", kind="expression", expected="a+b").read_as == (
        "a/a + b*((a + 1)/(2*b))"
    )


def test_follow_through_into_and_out_of_a_vector():
    def formula(op, *args):
        return {"op": op, "args": list(args)}

    first, second = (formula("entry", formula("part", "scores"), index) for index in "01")
    shares = [formula("quotient", own, formula("sum", first, second)) for own in (first, second)]
    doubled = {"id": "doubled", "answer": "(2, 3)", "feedback": "Doubled."}
    parts = [
        {"kind": "vector", "id": "scores", "answer": "(1, 3)", "mistakes": [doubled]},
        {
            "kind": "vector",
            "id": "belief",
            "answer": "1/4, 3/4",
            "follows": formula("list", *shares),
        },
    ]
    fields = {"id": "e", "family": "f", "level": "easy", "statement": "", "parts": parts}
    exercise = msgspec.convert(fields, Exercise)
    carried = exercise.grade({"scores": [2, 3], "belief": "40%, 60%"}).parts["belief"]
    invented = exercise.grade({"scores": [4, 6], "belief": "40%, 60%"}).parts["belief"]
    assert (carried.score, carried.diagnosis, invented.score) == (0.5, "follow-through", 0)


NUMBERS = st.fractions(-50, 50, max_denominator=200)
MEMBERS = st.frozensets(st.sampled_from(NODES), min_size=1)
EDGES = st.frozensets(st.sampled_from(list(combinations(NODES, 2))), min_size=1)


def written(texts, between=", "):
    return between.join(map(str, texts))


RANDOM_KEYS = st.one_of(
    st.tuples(st.just("set"), MEMBERS.map(sorted).map(written)),
    st.tuples(st.just("set_of_sets"), st.frozensets(MEMBERS, min_size=1, max_size=4)),
    st.tuples(st.just("arrows"), EDGES.map(lambda edges: written(map("->".join, sorted(edges))))),
    st.tuples(st.just("arrows"), EDGES.map(lambda edges: written(map("-".join, sorted(edges))))),
    st.tuples(st.just("ordering"), st.permutations(NODES)),
    st.tuples(st.just("multiple_choice"), st.frozensets(st.sampled_from("ABCDE"))),
    st.tuples(st.just("vector"), st.lists(NUMBERS, min_size=1, max_size=6)),
    st.tuples(st.just("table"), st.lists(st.tuples(NUMBERS, NUMBERS), min_size=2, max_size=4)),
    st.tuples(
        st.just("grid"),
        st.lists(st.text("BW", min_size=3, max_size=3), min_size=1, max_size=4).map("/".join),
    ),
    st.tuples(
        st.just("factorization"),
        EDGES.map(
            lambda e: written((f"P({n}|{written(a for a, b in e if b == n)})" for n in NODES), "")
        ),
    ),
    st.tuples(
        st.just("factorization"),
        st.lists(MEMBERS, min_size=1, max_size=4).map(
            lambda scopes: "1/Z " + written((f"psi({written(sorted(s))})" for s in scopes), " ")
        ),
    ),
    st.tuples(
        st.just("expression"),
        st.tuples(NUMBERS, NUMBERS).map(lambda c: rf"({c[0]})k^n - \frac{{{c[1]}}}{{n}} + 2ln(k)"),
    ),
    st.sampled_from(list(KEYS.items())),
)


@given(RANDOM_KEYS)
@settings(max_examples=600)
def test_a_key_and_its_echo_both_read_back_as_correct(case):
    kind, key = case
    result = check(key, kind=kind, expected=key)
    assert result.verdict == check(result.read_as, kind=kind, expected=key).verdict == "correct"


@given(st.fractions(-9, 9, max_denominator=999), st.fractions(0, 1, max_denominator=10**4))
def test_the_limit_is_inside_on_both_sides(key, tolerance):
    for side in (1, -1):
        at, beyond = (key + side * (tolerance + extra) for extra in (0, Fraction(1, 10**30)))
        for kind, wrap in [("number", lambda x: x), ("vector", lambda x: [x, key])]:
            verdicts = [
                check(wrap(own), kind=kind, expected=wrap(key), tolerance=tolerance).verdict
                for own in (at, beyond)
            ]
            assert verdicts[0] == "correct" != verdicts[1]


@pytest.mark.parametrize("kind", KINDS)
def test_the_message_for_an_invalid_answer_is_the_same_for_every_key(kind):
    others = {"number": "7/9", "integer": "5", "boolean": "yes", "choice": "D", "grid": "WW/BB"}
    other = others.get(kind) or KEYS[kind].translate(str.maketrans("AC3", "CA4"))
    one, two = (check("(", kind=kind, expected=key) for key in (KEYS[kind], other))
    assert (one.verdict, one.feedback) == ("invalid", two.feedback)


def test_no_text_raises_and_every_result_can_be_saved():
    verdicts = set()
    for kind, _, _, result in islice(trials("quick"), 12_000):
        assert 0 <= result.score <= 1
        assert (result.verdict == "correct") == (result.score == 1)
        assert pretty_json(result)
        verdicts.add((kind, result.verdict))
    assert len(verdicts) == 3 * len(KINDS)
