"""The check, with the shipped calibration, on pictures from another renderer."""

import numpy as np
import pytest
from PIL import ImageDraw

from models.assessment import DEFAULT_THRESHOLDS
from models.network.weights import save_weights
from models.post import Kind
from models.screenshot.canonical import canonical
from models.screenshot.checker import NAME, Checker, is_formula
from models.screenshot.gate import ink_of
from models.screenshot.transcript import Transcript
from tests.models.screenshot.drawn import FORMULA, one_symbol_in, screenshot, unreadable

THRESHOLD = DEFAULT_THRESHOLDS[Kind.SCREENSHOT]


@pytest.fixture
def offer(transcriber):
    def offered(picture, *readings):
        checked = transcriber.checker.check(ink_of(picture), [canonical(latex) for latex in readings])
        return (best := Transcript(checked).offer(THRESHOLD)) and best.latex

    return offered


@pytest.mark.parametrize(
    ("truth", "reading"),
    [
        (FORMULA, FORMULA),
        (FORMULA, "f(x) = x^3 + 3y - 1"),
        (FORMULA, "f(x) = x^2 - 8g - 1"),
        (FORMULA, "f(x) = x + 3y - 1"),
        (r"\mu\nu = 2\alpha + k", r"\mu v = 2a + k"),
        (r"\mathbf{F} = m\mathbf{a} + b", "F = ma + b"),
        (r"e^{2t} + y = 17", r"e^2t + y = 17"),
    ],
)
@pytest.mark.parametrize("face", [0, 2])
def test_a_slip_is_mended(offer, truth, reading, face):
    assert canonical(offer(screenshot(truth, face=face), reading)) == canonical(truth)


@pytest.mark.parametrize(
    ("truth", "reading"),
    [
        (r"\mu\nu = 2\alpha + k.", r"\mu v = 2a + k"),
        (r"\sqrt{a + b} = c", r"\sqrt{a} + b = c"),
        (FORMULA, "f'(x) = x^2 + 3y - 1"),
        (r"\frac{a + b}{c} = d", r"a + \frac{b}{c} = d"),
        (r"\frac{a}{b} = c + 1", r"\frac{b}{a} = c + 1"),
        (r"x^{a^b} = 2y + 1", r"x^{ab} = 2y + 1"),
        (r"\overline{a + b} = c", r"\overline{a} + \overline{b} = c"),
        (r"\ddot{x} + \hat{y} = 0", r"\dot{x} + y = 0"),
        (r"a + b + c + d + e = 12", "a + b = 12"),
        (r"\|x\| + y = 2", r"|||x\| + y = 2"),
        (r"y = 1000000 x", "y = 100000 x"),
        (r"\begin{pmatrix} 1 & 23 \\ 4 & 56 \end{pmatrix}", r"\begin{pmatrix} 12 & 3 \\ 45 & 6 \end{pmatrix}"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", r"\begin{pmatrix} 12 \\ 34 \end{pmatrix}"),
    ],
)
def test_a_wrong_reading_is_never_offered(offer, truth, reading):
    offered = offer(screenshot(truth), reading)
    assert offered is None or canonical(offered) == canonical(truth)


@pytest.mark.parametrize(
    ("truth", "reading"),
    [
        ("p < 0.0051 + q", r"p < 0.005\mathrm{l} + q"),
        (r"\bar{x}_1 + y = 2", r"\bar{x_1} + y = 2"),
        (r"\overline{x_1} + y = 2", r"\bar{x}_1 + y = 2"),
        ("|a||b| = |ab|", r"|a\|b| = |ab|"),
        ("y = ||a| - |b||", r"y = \|a| - |b\|"),
        (r"y = \|x\| + 1", "y = ||x|| + 1"),
        (r"\hat{\beta}_0 + \tilde{\mu}_2 = y", r"\hat{\beta_0} + \tilde{\mu_2} = y"),
        ("T_{ab'} = u + 1", r"T_{ab\prime} = u + 1"),
    ],
)
@pytest.mark.parametrize("size", [16, 26])
def test_a_lookalike_is_not_offered(offer, truth, reading, size):
    offered = offer(screenshot(truth, size), reading)
    assert offered is None or canonical(offered) == canonical(truth)


def test_doubled_bars_are_written_as_a_norm(offer):
    assert offer(screenshot("y = ||x|| + 1"), "y = ||x|| + 1") == r"y = \|x\| + 1"


def test_a_longer_word_is_not_cut_at_the_name_of_a_function(transcriber):
    picture = screenshot(r"y = \mathrm{arccosh}(2x) + 1")
    best, *_ = transcriber.checker.check(ink_of(picture), [canonical(r"y = \arccos\mathrm{h}(2x) + 1")])
    assert best.latex == r"y = \mathrm{arccosh}(2x) + 1"


def test_a_reading_past_a_limit_is_not_offered_at_any_threshold(transcriber):
    checked = transcriber.checker.check(ink_of(unreadable()), [canonical(r"a + b * c = \bullet d")])
    assert checked
    assert Transcript(checked).offer(0) is None


def test_a_calibration_from_an_earlier_release_gives_way_to_the_shipped_one(transcriber, tmp_path):
    arrays = {"rarities": np.ones(1), "weights": np.zeros(7), "bias": np.array([9.0])}
    save_weights(NAME, tmp_path, arrays, {"tokens": "x"})
    ink, readings = ink_of(screenshot()), [canonical(FORMULA)]
    assert Checker.load(transcriber.reader, tmp_path).check(ink, readings) == transcriber.checker.check(ink, readings)


def test_the_best_of_several_readings_wins(offer):
    assert offer(screenshot(), r"g(t) = t^2 + 3", FORMULA) == FORMULA


def test_a_mark_by_hand_stops_the_offer(offer):
    picture = screenshot()
    ImageDraw.Draw(picture).line([(14, 44), (26, 49), (40, 43), (54, 49)], "black", 2)
    assert offer(picture, FORMULA) is None


def test_a_greyed_symbol_stops_the_offer(offer):
    assert offer(one_symbol_in("#999"), FORMULA) is None


def test_an_unknown_sign_stops_the_offer(offer):
    assert offer(unreadable(), r"a + b * c = \bullet d") is None


def test_wide_spaces_are_kept(offer):
    assert offer(screenshot(r"x = 1, \quad y = 2"), "x=1,y=2") == r"x = 1, \quad y = 2"


@pytest.mark.parametrize("latex", [r"\text{Figure 2.}", "2027", "Hello, world", r"\text{Show that the sum is} = 2"])
def test_words_and_numbers_are_not_formulas(latex):
    assert not is_formula(canonical(latex))


@pytest.mark.parametrize("options", [{}, {"size": 17}, {"size": 90}, {"face": 2}, {"ink": "white", "paper": "black"}])
def test_the_first_reader_alone_reads_a_plain_formula(transcriber, options):
    best, *others = transcriber.read(screenshot(**options)).readings
    assert (best.latex, best.confidence >= THRESHOLD) == (FORMULA, True)
    assert [other.confidence < 1 - THRESHOLD for other in others] == [True, True]
