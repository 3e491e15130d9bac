import math

import pytest

from models.network.weights import save_weights
from models.screenshot.canonical import canonical
from models.screenshot.prior import NAME, Prior


@pytest.fixture(scope="module")
def prior():
    return Prior.load()


@pytest.mark.parametrize(
    ("usual", "lookalike"),
    [
        ("p < 0.0051", r"p < 0.005\mathrm{l}"),
        ("n = 2008", "n = 2O08"),
        ("T_{ab'} = 0", r"T_{ab\prime} = 0"),
        ("f(x, y) = 1", "f(x_2 y) = 1"),
        (r"\nu + \nu^2 = \nu_0", r"\nu + v^2 = \nu_0"),
    ],
)
def test_what_people_write_is_likelier_than_its_lookalike(prior, usual, lookalike):
    assert prior.surprise(canonical(usual)) < prior.surprise(canonical(lookalike))


def test_spaces_and_sizes_do_not_count(prior):
    assert prior.surprises([r"\tfrac", *"{a}{b}", r"\,", "x"]) == prior.surprises([r"\frac", *"{a}{b}x"])


def test_counts_are_stored_whole_and_an_unseen_formula_is_still_possible(tmp_path):
    counted = Prior.of([canonical("x^2 + 1")] * 30 + [canonical(r"\frac{a}{b}")] * 30)
    arrays, words = counted.stored()
    save_weights(NAME, tmp_path, arrays, {"words": words})
    seen, unseen = canonical("x^2 + 1"), canonical(r"\aleph \cup \wp")
    assert Prior.load(tmp_path).surprises(seen + unseen) == counted.surprises(seen + unseen)
    assert counted.surprise(seen) < counted.surprise(unseen) < math.inf
