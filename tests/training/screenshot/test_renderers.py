"""Real LaTeX and real MathJax, where they are installed."""

import shutil
from functools import partial
from random import Random

import pytest

from models.screenshot.canonical import canonical
from training.screenshot.renderers import _by_mathjax, _by_pdflatex, _cut_out

FORMULAS = [r"\frac{a + 1}{b} = 37", r"\nosuchcommand x", r"x_1 < \sqrt{2y}"]


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"Needs {' and '.join(programs)}")


@pytest.mark.slow
@pytest.mark.parametrize(
    "render",
    [
        pytest.param(_by_mathjax, marks=needs("chromium"), id="MathJax"),
        pytest.param(partial(_by_pdflatex, Random(0)), marks=needs("pdflatex", "pdftoppm"), id="pdfLaTeX"),
    ],
)
def test_each_picture_is_of_its_own_formula_though_one_between_fails(render, transcriber):
    first, failed, last = (_cut_out(page, Random(0)) for page in render(FORMULAS, 22))
    assert failed is None
    read = [canonical(transcriber.read(picture).readings[0].latex) for picture in (first, last)]
    assert read == [canonical(latex) for latex in FORMULAS[::2]]
