"""The first sweep of a denoiser without a bias, pixel by pixel."""

from fractions import Fraction

from pgmquiz.bank.formulas import Term, difference_of, product_of, sum_of
from pgmquiz.bank.mistakes import NamedMistake
from pgmquiz.bank.mistakes.denoising import MAJORITY_ONLY, PAIRS_TWICE, STALE_NEIGHBOURS
from pgmquiz.bank.working import Working
from pgmquiz.solver.denoising import Denoiser, Energy, Image, Vote, flipped


def find_energy(working: Working, energy: Energy) -> Fraction:
    beta, eta, _ = energy.weights

    def total(agree: int, differ: int) -> Term:
        pairs = product_of([-beta, difference_of(agree, differ)])
        return difference_of(pairs, product_of([eta, energy.reading_sum]))

    twice = {PAIRS_TWICE: [total(*(2 * count for count in energy.pairs))]}
    return working.calculate("votes.energy", [total(*energy.pairs)], twice)[0]


def sweep_once(working: Working, denoiser: Denoiser) -> Image:
    """A pixel gets a step if it changes, or would change under a mistake."""
    x = denoiser.reading
    for pixel in denoiser.pixels:
        vote = denoiser.vote(x, pixel)
        wrong = _misleading(vote, denoiser.vote(denoiser.reading, pixel))
        if wrong or vote.new != vote.old:
            terms = [_terms(vote)]
            [value] = working.calculate("votes.vote", terms, wrong, _reason(vote), vote=vote)
            x = flipped(x, [pixel]) if value * vote.old < 0 else x
    return working.claim("votes.image", x)


def _terms(vote: Vote) -> Term:
    beta, eta, _ = vote.weights
    return sum_of([product_of([beta, sum_of(vote.neighbours)]), product_of([eta, vote.reading])])


def _misleading(vote: Vote, stale: Vote) -> dict[NamedMistake, list[Term]]:
    """The wrong votes that would give the pixel the other colour."""
    wrong = {}
    if stale.new != vote.new:
        wrong[STALE_NEIGHBOURS] = [_terms(stale)]
    if vote.neighbour_sum * vote.new < 0:
        wrong[MAJORITY_ONLY] = [product_of([vote.weights.beta, sum_of(vote.neighbours)])]
    return wrong


def _reason(vote: Vote) -> str:
    if vote.new != vote.old:
        return "outvoted"
    return "held" if vote.neighbour_sum * vote.old < 0 else "unopposed"
