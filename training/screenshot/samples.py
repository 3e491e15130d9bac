"""Formulas to calibrate and test on, which no model was trained on."""

from random import Random

from models.screenshot.canonical import Tokens, with_bars_parted, without_sizing
from models.screenshot.serialiser import to_latex
from models.screenshot.symbols import roles
from training.dumps.dump import Dump
from training.dumps.pairs import Split
from training.screenshot.formulas import formulas_in, varied, with_spaces

# Signs that no reading may hold, by the part that they play. Most look like one that it may.
_UNKNOWN = {
    "relation": r"\preceq \triangleq \doteq \nleq \hookrightarrow \sqsubseteq \asymp \nsubseteq \leqq \rightsquigarrow",
    "binary": r"\sqcup \boxplus \oslash \diamond \ltimes \uplus \wr \dotplus",
    "greek": r"\varkappa \mho \digamma \eth \beth",
    "letter": r"\mathsf{T} \mathtt{x} \acute{a} \grave{e} \mathring{A} \dddot{x} \underbrace{x}",
}


def samples(dumps: list[Dump], split: Split, count: int, random: Random) -> list[tuple[str, Tokens | None]]:
    """LaTeX with its tokens, from the longer half of the split, since nobody takes a screenshot of x = 1.

    Half is as its authors wrote it. The rest has other symbols, lest the prior be trusted too far in another field,
    and some of that has a sign that cannot be read, and so no tokens.
    """
    written = formulas_in(dumps, split, 2 * count)
    chosen = sorted(written, key=len)[-count:]
    random.shuffle(chosen)
    found: list[tuple[str, Tokens | None]] = []
    for at, tokens in enumerate(chosen):
        if at % 2:
            found.append((written[tokens], tokens))
            continue
        tokens = varied(tokens, random)
        spaced = list(with_spaces(tokens, random))
        places = [place for place, token in enumerate(spaced) if roles().get(token) in _UNKNOWN]
        if is_unknown := bool(places) and at % 12 == 0:
            place = random.choice(places)
            spaced[place] = random.choice(_UNKNOWN[roles()[spaced[place]]].split())
        found.append((to_latex(spaced), None if is_unknown else tokens))
    return found


def is_right(reading: Tokens, truth: Tokens | None) -> bool:
    r"""Two bars will do for \|, and either ellipsis, since \dots is drawn as the one or the other."""

    def said(tokens: Tokens) -> list[str]:
        return [token.replace(r"\cdots", r"\ldots") for token in with_bars_parted(without_sizing(tokens))]

    return truth is not None and said(reading) == said(truth)
