"""Screenshots made by other programs than ours, since the check must not be calibrated on its own drawings.

Each renderer gives a picture for each formula, or None where it could not draw it. Sizes are pixels to the em.
"""

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import resvg_py
import ziamath
from PIL import Image, ImageOps

from models.screenshot.canonical import Tokens
from models.screenshot.fonts import faces
from training.progress import say
from training.screenshot.synthesis import DRAWN_EM, degrade

Pages = list[Image.Image | None]

_SIZES = (14, 16, 17, 19, 22, 28)
_AT_ONCE = 40
_WIDTH, _HEIGHT = 44, 9  # Of each formula's page, in ems.
_MATHJAX = Path(__file__).parents[2] / "templates" / "static" / "mathjax" / "mathjax.js"
_DOCUMENT = r"""\documentclass[%dpt]{article}\usepackage{amsmath,amssymb,bm}\pdfpagewidth=%dem\pdfpageheight=%dem
\hoffset=-1in\voffset=-1in\def\lt{<}\def\gt{>}\begin{document}%s\end{document}"""
_TEX_PAGE = r"\shipout\vbox{\kern1em\hbox{\kern1em$\displaystyle %s$}}"
_WEB_PAGE = """<!doctype html><meta charset=utf-8><body style="margin:0;font:%dpx serif;color:#232629">
<script>MathJax = {loader: {load: []}, startup: {ready() {}}, svg: {font: "mathjax-tex"}}</script>
<script src="%s"></script><script>
const {adaptors, handlers, input, output, mathjax} = MathJax._, adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);
const page = mathjax.mathjax.document("", {
  InputJax: new input.tex_ts.TeX({packages: ["base", "ams", "boldsymbol"], formatError(_, error) { throw error }}),
  OutputJax: new output.svg_ts.SVG({fontData: output.fonts["mathjax-tex"].svg_ts.MathJaxTexFont, fontCache: "none"}),
});
for (const tex of %s) {
  const cell = document.body.appendChild(document.createElement("div"));
  cell.style = "box-sizing:border-box;overflow:hidden;padding:1em;stroke-width:3;height:%dem";
  try {
    cell.innerHTML = adaptor.innerHTML(page.convert(tex, {display: true})).replaceAll('stroke-width="0"', "");
    for (const side of ["width", "height"]) {
      cell.firstChild.style[side] = parseFloat(cell.firstChild.getAttribute(side)) * 0.442 + "em";
    }
  } catch {}
}</script>"""


class LabelledPicture(NamedTuple):
    picture: Image.Image
    tokens: Tokens | None  # None for a picture that must not be replaced.
    source: str
    latex: str = ""


def screenshots(
    formulas: Sequence[tuple[str, Tokens | None]], fonts: Sequence[Path], random: Random
) -> list[LabelledPicture]:
    """The renderers that are installed take turns, each in every size. ziamath draws in a Times and the given fonts."""
    turns, pictures = _renderers(fonts, random), []
    some = min(_AT_ONCE, -(-len(formulas) // (len(turns) * len(_SIZES))))
    for turn, first in enumerate(range(0, len(formulas), some)):
        (name, render), em = turns[turn % len(turns)], _SIZES[(turn // len(turns) + turn) % len(_SIZES)]
        chosen = formulas[first : first + some]
        try:
            pages = render([latex for latex, _ in chosen], em)
        except subprocess.TimeoutExpired:  # A post's macro may never end.
            continue
        for (latex, tokens), page in zip(chosen, pages, strict=True):
            if page and (picture := _cut_out(page, random)):
                pictures.append(LabelledPicture(picture, tokens, name, latex))
    return pictures


def _renderers(fonts: Sequence[Path], random: Random) -> list[tuple[str, Callable[[list[str], int], Pages]]]:
    def shrunk(pages: Pages) -> Pages:
        return [page and ImageOps.invert(degrade(ImageOps.invert(page), DRAWN_EM, random)) for page in pages]

    def by_ziamath(formulas: list[str], _: int) -> Pages:
        return shrunk([_by_ziamath(latex, random.choice([faces()[-1].path, *fonts])) for latex in formulas])

    found: list[tuple[str, Callable[[list[str], int], Pages]]] = [("ziamath", by_ziamath)]
    if shutil.which("pdflatex") and shutil.which("pdftoppm"):
        found.append(("pdfLaTeX", partial(_by_pdflatex, random)))
        found += [("pdfLaTeX, shrunk", lambda formulas, _: shrunk(_by_pdflatex(random, formulas, DRAWN_EM)))] * 2
    else:
        say("pdflatex or pdftoppm is not installed, so no picture is drawn by LaTeX.")
    if shutil.which("chromium"):
        found += [("MathJax", _by_mathjax)] * 2
    else:
        say("chromium is not installed, so no picture is drawn by MathJax.")
    return found


def _cut_out(page: Image.Image, random: Random) -> Image.Image | None:
    """None if the page is blank, or the formula runs off it."""
    box = ImageOps.invert(page).point(lambda value: value > 24).getbbox()
    if box is None or box[2] > page.width - 4 or box[3] > page.height - 2:
        return None
    inked = page.crop((max(box[0] - 2, 0), max(box[1] - 2, 0), box[2] + 2, box[3] + 2))
    return ImageOps.expand(inked, random.randint(3, 12), 255).convert("RGB")


def _run(command: list[str], cwd: Path, check: bool) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, cwd=cwd, check=check, capture_output=True, timeout=120)


def _by_pdflatex(random: Random, formulas: list[str], em: int) -> Pages:
    points = random.choice((10, 12))
    with TemporaryDirectory() as name:
        folder, pages = Path(name), "\n".join(_TEX_PAGE % " ".join(latex.split()) for latex in formulas)
        (folder / "all.tex").write_text(_DOCUMENT % (points, _WIDTH, _HEIGHT, f"\n{pages}\n"), encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "-halt-on-error", "all.tex"]
        run = _run(command, cwd=folder, check=False)
        if run.returncode:
            # MathJax takes much that LaTeX does not. After such a formula, LaTeX's pages cannot be trusted.
            line = re.search(rb"^l\.(\d+)", run.stdout, re.M)
            if not line or not 0 <= (at := int(line[1]) - 3) < len(formulas) or not formulas[at]:
                return [None] * len(formulas)
            return _by_pdflatex(random, [*formulas[:at], "", *formulas[at + 1 :]], em)
        command = ["pdftoppm", "-gray", "-r", str(em * 72.27 / points), "all.pdf", "page"]
        _run(command, cwd=folder, check=True)
        return [Image.open(BytesIO(file.read_bytes())) for file in sorted(folder.glob("page*.pgm"))]


def _by_mathjax(formulas: list[str], em: int) -> Pages:
    with TemporaryDirectory() as name:
        folder, width, height = Path(name), _WIDTH * em, _HEIGHT * em
        listed = json.dumps(formulas).replace("<", r"\u003c")
        (folder / "all.html").write_text(_WEB_PAGE % (em, _MATHJAX.as_uri(), listed, _HEIGHT), encoding="utf-8")
        # The page holds only our own script, and Chromium's sandbox does not start in most containers.
        options = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-background-networking",
            "--hide-scrollbars",
        ]
        size = f"--window-size={width},{height * (len(formulas) + 2)}"
        command = ["chromium", *options, f"--user-data-dir={name}", size, "--screenshot=all.png", "all.html"]
        _run(command, cwd=folder, check=True)
        sheet = Image.open(folder / "all.png").convert("L")
        return [sheet.crop((0, at * height, width, (at + 1) * height)) for at in range(len(formulas))]


def _by_ziamath(latex: str, font: Path) -> Image.Image | None:
    if r"\mathcal" in latex or r"\cal" in latex:  # It draws these as \mathscr.
        return None
    try:
        svg = ziamath.Latex(latex, size=DRAWN_EM, font=str(font), margin=30).svg()
    except Exception:  # It has no errors of its own.
        return None
    png = resvg_py.svg_to_bytes(svg_string=svg, background="white", skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("L")
