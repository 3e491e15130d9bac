"""Formulas from posts, in canonical form, and variations on them."""

import html
import re
import zlib
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

from models.latex.tex import TexError
from models.screenshot.canonical import SPACES, TABLES, Tokens, canonical, group_ends, with_names
from models.screenshot.symbols import UPRIGHT, listed, roles, styled, table, unstyled
from training.dumps.dump import Dump
from training.dumps.pairs import Split, split_of
from training.errors import TrainingError

_FORMULA = re.compile(r"\$\$([^$]+)\$\$|\$([^$]+)\$")
_ALPHABETS = {r"\mathbf": 6, UPRIGHT: 5, r"\mathcal": 4, r"\mathbb": 1, r"\boldsymbol": 1, r"\mathfrak": 0.5}


def formulas_in(dumps: list[Dump], split: Split, most: int) -> dict[Tokens, str]:
    """Those of 10 to 256 characters whose symbols are known, each as first written. A formula's split is its own."""
    found: dict[Tokens, str] = {}
    for number, dump in enumerate(dumps, 1):
        # The last dump may make up for the others.
        quota = most if number == len(dumps) else len(found) + most // (2 * len(dumps))
        for post in dump.posts():
            if len(found) >= quota:
                break
            for match in _FORMULA.finditer(post.html):
                latex = html.unescape(match[1] or match[2])
                if 10 <= len(latex) <= 256 and (tokens := _usable(latex, split)):
                    found.setdefault(tokens, latex)
    if not found:
        raise TrainingError(f"These dumps hold no formulas for the {split} split. Give one of a site with MathJax.")
    return found


def _usable(latex: str, split: Split) -> Tokens | None:
    try:
        tokens = canonical(latex)
    except TexError:
        return None
    return tokens if len(tokens) >= 5 and split_of(zlib.crc32(" ".join(tokens).encode())) == split else None


def varied(tokens: Tokens, random: Random) -> Tokens:
    """With other symbols, scripts and accents here and there, so that a reader must look and cannot guess."""
    rate, result = random.choice((0, 0.1, 0.3, 0.5, 0.7)), []
    for at, token in enumerate(tokens):
        role = roles().get(token)
        if role in ("binary", "relation", "large") and random.random() < rate / 4:
            token = random.choice(listed(role))
        elif (role == "greek" or (len(token) == 1 and token.isalnum())) and random.random() < rate:
            result += _decorated(_any_symbol(random), tokens[at + 1 : at + 2] in (("_",), ("^",)), random)
            continue
        result.append(token)
    return with_names([*result, *random.choices(([], ["."], [","]), (6, 2, 2))[0]])


def with_spaces(tokens: Tokens, random: Random) -> Tokens:
    """As authors add them: wide after a comma, and thin here and there."""
    result: list[str] = []
    inside = {at for first, last in group_ends(tokens).items() for at in range(first, last + 1)}
    for at, token in enumerate(tokens):
        if at and tokens[at - 1] != "{" and (token in roles() or token in (*TABLES, r"\frac")):
            parts_words = (unstyled(token)[0] == UPRIGHT) != (unstyled(tokens[at - 1])[0] == UPRIGHT)
            if at in inside:
                result += [r"\,"] * (random.random() < 0.02)
            elif random.random() < (0.3 if tokens[at - 1] == "," else 0.25 if parts_words else 0.005):
                result.append(random.choice(list(SPACES)))
            elif random.random() < (0.4 if token in ",.d" else 0.05):
                result.append(random.choice((r"\,", r"\;")))
        result.append(token)
    return tuple(result)


def with_sizes(tokens: Tokens, random: Random) -> Tokens:
    """With some fractions forced small or large, and some limits moved."""
    result: list[str] = []
    for token, following in zip(tokens, (*tokens[1:], ""), strict=True):
        result += random.choices((token, r"\tfrac", r"\dfrac"), (30, 2, 1)) if token == r"\frac" else [token]
        if roles().get(token) == "large" and following == "_" and random.random() < 0.12:
            result.append(r"\limits" if "int" in token else r"\nolimits")
    return tuple(result)


def _any_symbol(random: Random, plain: bool = False) -> str:
    if random.random() < (0.03 if plain else 0.13):
        [alphabet] = random.choices(list(_ALPHABETS), list(_ALPHABETS.values()))
        symbol = styled(alphabet, random.choice(ascii_letters))
        return symbol if symbol in roles() else styled(alphabet, random.choice(ascii_uppercase))
    others = (r"\partial", r"\partial", r"\nabla", r"\infty", r"\ell", r"\hbar", *listed("ordinary")[10:])
    [group] = random.choices((ascii_lowercase, ascii_uppercase, digits, listed("greek"), others), (7, 4, 3, 6, 1))
    symbol = random.choice(group)
    return "x" if symbol == r"\prime" else symbol


def _decorated(symbol: str, has_scripts: bool, random: Random) -> list[str]:
    tokens = [symbol]
    if random.random() < 0.1:
        tokens = [random.choice([*table()["accents"], r"\bar", r"\overline"]), "{", symbol, "}"]
    for mark in () if has_scripts else "_^":
        if random.random() < 0.2:
            script = [_any_symbol(random, plain=True) for _ in range(random.choice((1, 1, 1, 2, 2, 3)))]
            if random.random() < 0.08:
                script += random.choice((["^", "{", r"\prime", "}"], ["_", "{", _any_symbol(random, plain=True), "}"]))
            if mark == "^" and random.random() < 0.4:
                script = random.choice(([r"\prime"], ["*"], [r"\dagger"], ["+"], ["-"], ["(", script[0], ")"]))
            tokens += [mark, "{", *script, "}"]
    return tokens
