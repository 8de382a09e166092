import json
from fractions import Fraction

import pytest
from fuzzing import KEYS
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA

import pgmquiz
from pgmquiz.grader.errors import GraderError
from pgmquiz.grader.numerals import describe, fraction_text, rounded_text
from pgmquiz.grader.reading.numbers import read_number

# Constructed, model-labelled cases; numbers are marked at a tolerance of 0.0005.
CASES = list(map(json.loads, (DATA / "typed-answers.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['kind']}: {case['why']}")
def test_typed_answers(case):
    tolerance = "0.0005" if case["kind"] in ("number", "vector") else None
    result = pgmquiz.check(
        case["response"], kind=case["kind"], expected=case["expected"], tolerance=tolerance
    )
    assert result.verdict == case["verdict"]


def test_more_typed_answers():
    """Model-labelled too. Those marked `sent_back` are forms that we ask to have typed again."""
    lines = (DATA / "more-typed-answers.jsonl").read_text("utf-8").split("\n")
    for case in map(json.loads, filter(None, lines)):
        allowed = {case.pop("verdict"), *["invalid"] * case.pop("sent_back", False)}
        assert pgmquiz.check(**case).verdict in allowed, case


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (".5", "1/2"),
        ("+0.5.", "1/2"),
        ("5 / 11", "5/11"),
        ("1 1/2", "3/2"),
        ("-1 1/2", "-3/2"),
        ("½", "1/2"),
        ("3 × ¼", "3/4"),
        ("1/½", "2"),
        (r"2\frac{1}{2}", "5/2"),
        (r"\frac 1 2 \cdot \dfrac{2}{3}", "1/3"),
        (r"\boxed{\frac{5}{11}}", "5/11"),
        (r"0{,}455", "0.455"),
        (r"45.5\%", "0.455"),
        (r"0.\overline{45}", "5/11"),
        (r"0.1\overline{6}", "1/6"),
        (r"\left(\frac{1}{2}\right)^{2}", "1/4"),
        ("0.4545...", "0.4545"),
        ("0.4545…", "0.4545"),
        ("0,(3)", "1/3"),
        ("0·5", "1/2"),
        ("0·2 + 1·3", "3"),
        ("45,5 %", "0.455"),
        ("45.5 percent", "0.455"),
        ("500/11 %", "5/11"),
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1'234", "1234"),
        ("14 345/25 433", "14345/25433"),
        ("4.55E-1", "0.455"),
        ("4.55 x 10^-1", "0.455"),
        ("2¹⁰−1", "1023"),
        ("-2^2", "-4"),
        ("2^3^2", "512"),
        ("(1/2)(1/3)", "1/6"),
        ("0.5 (0.5)", "1/4"),
        ("sqrt(16)/√4", "2"),
        ("log2(8)", "3"),
        ("log₂ 8", "3"),
        (r"\log_{10}(1000)", "3"),
        ("ln(e^2)", "2"),
        ("exp(log(3))", "3"),
        ("٠٫٥", "1/2"),
        ("5 out of 11", "5/11"),
        ("twelve", "12"),
        ("The answer is 5/11.", "5/11"),
        ("answer: 0.5", "1/2"),
        ("≈ 0.455", "0.455"),
        ("about 0.455", "0.455"),
        ("0.455 (3 s.f.)", "0.455"),
        ("0.455 (5/11)", "5/11"),
        ("84 (12 more than before)", "84"),
        ("10 parameters", "10"),
        ("π₁ = 3/8", "3/8"),
        (r"\theta_{1,2} = p(x_1=1 \mid y=2) = 1/5", "1/5"),
        ("5/11 = 0.45", "5/11"),
        ("0.144/0.264 = 6/11 = 54.5%", "6/11"),
        ("0.083/0.183 = 0.455", "0.455"),
        ("'5/11", "5/11"),
        ("=5/11", "5/11"),
    ],
)
def test_reads(typed, value):
    assert read_number(typed) == Fraction(value)


def test_irrational_values_have_fifty_digits():
    known = "2.7182818284590452353602874713526624977572470937000"
    assert read_number("e") == Fraction(known)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "No answer"),
        ("\u200b ", "No answer"),
        ("5/11 = 0.545", "contradicts"),
        ("0.455 = 0.545 = 0.455", "contradicts"),
        ("0.4, 0.5", "cannot be read"),
        ("0.4 0.5", "not one number"),
        ("1 400/4181", "could mean"),
        ("1·5", "could mean"),
        ("0.1(6)", "recurring"),
        ("0.455, because it is, or else 0.545", "one definite"),
        ("1/2e", "add brackets"),
        ("11-May", "date"),
        ("5/11/2027", "date"),
        ("2027-05-11 00:00:00", "date"),
        ("0.45 ± 0.05", "one value"),
        ("< 0.5", "one value"),
        ("ln(0)", "logarithm"),
        ("sqrt(-1)", "no real value"),
        ("0^-1", "divides by zero"),
        ("9^9^9^9", "too large"),
        ("exp(exp(99))", "too large"),
        ("1.0001^99999999", "too large"),
        ("(" * 30 + "1" + ")" * 30, "nested"),
        ("-" * 400 + "1", "too many steps"),
        ("1" * 501, "longer"),
        ("__import__('os')", "cannot be read"),
    ],
)
def test_refuses(typed, cause):
    result = pgmquiz.check(typed, kind="number", expected="5/11")
    assert (result.verdict, result.read_as) == ("invalid", None)
    assert cause in result.feedback


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("1,023", "correct"), ("1.023", "correct"), ("1.000", "invalid"), ("1023.5", "invalid")],
)
def test_a_count_is_known_to_be_whole(typed, verdict):
    assert pgmquiz.check(typed, kind="integer", expected=1023).verdict == verdict


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("No, because the path through C is open.", "no"),
        ("Dependent: one path is blocked but the other is open", "no"),
        ("They are d-separated, so yes.", "yes"),
        ("Yes, there is no open path", "yes"),
        ("Yes - all paths are blocked", "yes"),
        ("No, it doesn't hold.", "no"),
        ("they aren't independent", "no"),
        ("not dependent", "yes"),
        ("Independent given F", "yes"),
        ("No, F is a collider", "no"),
        ("not true", "no"),
        ("T/F", None),
        ("yes, they are dependent", None),
        ("independent or dependent", None),
        ("no idea", None),
        ("probably yes", None),
        ("one path is blocked", None),
    ],
)
def test_sentences_about_independence(typed, read_as):
    assert pgmquiz.check(typed, kind="boolean", expected=True).read_as == read_as


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("b", "B"),
        ("(B).", "B"),
        ("Option B", "B"),
        ("It falls.", "B"),
        ("B) it falls", "B"),
        ("B, because the rival explains it", "B"),
        ("A, it falls", None),
        ("A or B", None),
        ("B, or else it is A", None),
        ("not A", None),
        ("D", None),
    ],
)
def test_choices(typed, read_as):
    options = ["It rises", "It falls", "It stays"]
    assert pgmquiz.check(typed, kind="choice", expected="B", options=options).read_as == read_as


@pytest.mark.parametrize(
    ("key", "tolerance", "inside", "outside"),
    [
        ("5/16", "0.0005", ["0.312", "0.313"], ["0.31199999", "0.31300001"]),
        ("5/11", None, ["0.454", "0.455"], ["0.453", "0.456"]),
        ("0.002315", None, ["0.002305", "0.002325"], ["0.0023", "0"]),
        ("0.1", None, ["0.099", "0.101"], ["0.0989", "0.1011"]),
        ("-200.5", "1%", ["-198.495", "-202.505"], ["-198.494", "200.5"]),
        ("1/3", "exact", ["2/6"], ["0.33333333333333333333"]),
        ("1023", None, ["1023.0"], ["1024", "1023.0001"]),
        ("0", None, ["0"], ["1e-30"]),
    ],
)
def test_tolerances_are_exact_and_include_the_limit(key, tolerance, inside, outside):
    def verdict(typed):
        return pgmquiz.check(typed, kind="number", expected=key, tolerance=tolerance).verdict

    assert set(map(verdict, inside)) == {"correct"}
    assert set(map(verdict, outside)) == {"incorrect"}


@given(st.fractions(-(10**6), 10**6, max_denominator=10**6))
def test_every_printed_form_of_a_key_reads_back_as_correct(key):
    forms = [fraction_text(key), describe(key), rounded_text(key, 3 if key % 1 else 7)]
    for form in forms:
        assert pgmquiz.check(form, kind="number", expected=key).verdict == "correct", form


@settings(max_examples=1500)
@given(st.text(max_size=30), st.sampled_from(list(KEYS.items())))
def test_any_unicode_gets_a_verdict(typed, key):
    result = pgmquiz.check(typed, kind=key[0], expected=key[1])
    assert result.verdict == "invalid" or result.read_as


def test_no_text_is_executed(tmp_path):
    mark = tmp_path / "ran"
    for code in (f"open({str(mark)!r}, 'w')", f"1 + len(open({str(mark)!r}, 'w').name)"):
        for kind, key in KEYS.items():
            pgmquiz.check(code, kind=kind, expected=key)
    assert not mark.exists()


def test_a_missing_percent_sign_is_queried_on_the_spot():
    def verdict(typed, **options):
        return pgmquiz.check(typed, kind="number", expected="5/11", **options).verdict

    assert (verdict("45.5"), verdict("60"), verdict("60", probability=True)) == (
        *("invalid", "incorrect", "invalid"),
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "numbr", "expected": "1"}, "did you mean 'number'"),
        ({"kind": "number", "expected": "half"}, "the key 'half' is not a valid number"),
        ({"kind": "integer", "expected": "1.5"}, "not a valid integer"),
        ({"kind": "number", "expected": "1", "tolerance": "-1"}, "not a tolerance"),
        ({"kind": "choice", "expected": "Z", "options": ["up", "down"]}, "not a valid choice"),
    ],
)
def test_a_bad_key_is_an_error_and_not_a_verdict(arguments, message):
    with pytest.raises(GraderError, match=message):
        pgmquiz.check("1", **arguments)
