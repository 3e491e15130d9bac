r"""The symbols of symbols.toml. A styled letter, such as \mathbf{x}, is one symbol."""

import re
import tomllib
from functools import cache
from pathlib import Path
from string import ascii_letters, ascii_uppercase, digits
from typing import Any

from math_core import LatexToMathML

ROLES = ("greek", "ordinary", "binary", "relation", "punctuation", "opening", "closing", "fence", "large")
DELIMITER_ROLES = ("opening", "closing", "fence")
UPRIGHT = r"\mathrm"
_STYLED = re.compile(r"(\\[a-z]+)\{(.+)\}")


@cache
def table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("symbols.toml").read_text(encoding="utf-8"))


@cache
def listed(*groups: str) -> tuple[str, ...]:
    return tuple(symbol for group in groups for symbol in table()[group].split())


@cache
def roles() -> dict[str, str]:
    """Every symbol and function name, with its group."""
    alphabets = {
        UPRIGHT: [*ascii_letters],
        r"\mathbf": [*ascii_letters, *digits],
        r"\boldsymbol": [*ascii_letters, *listed("greek")],
        r"\mathfrak": [*ascii_letters],
        **dict.fromkeys((r"\mathcal", r"\mathscr", r"\mathbb"), ascii_uppercase),
    }
    letters = [*ascii_letters, *(styled(name, letter) for name, some in alphabets.items() for letter in some)]
    return dict.fromkeys(letters, "letter") | {s: role for role in (*ROLES, "function", "limit") for s in listed(role)}


def styled(alphabet: str, letter: str) -> str:
    return f"{alphabet}{{{letter}}}" if alphabet else letter


def unstyled(symbol: str) -> tuple[str, str]:
    """Its alphabet, which is empty for most, and its letter."""
    found = _STYLED.fullmatch(symbol)
    return (found[1], found[2]) if found else ("", symbol)


@cache
def pieces(token: str) -> tuple[str, ...]:
    """The symbols that a token is drawn as: a function's letters, an ellipsis's dots, or the token alone."""
    if token in listed("function", "limit"):
        return tuple(styled(UPRIGHT, letter) for letter in token[1:].replace("bmod", "mod"))
    return {r"\ldots": (".",) * 3, r"\cdots": (r"\cdot",) * 3}.get(token, (token,))


@cache
def character(symbol: str) -> str:
    """Its place in Unicode, and so in a mathematical font."""
    if symbol in table()["accents"]:
        return table()["accents"][symbol]
    # A browser makes single letters italic by itself, so MathML leaves them plain.
    slanted = (len(symbol) == 1 and symbol.isalpha()) or (symbol in listed("greek") and symbol[1].islower())
    special = {"<": "<", ">": ">", r"\sqrt": "√", r"\partial": "𝜕", r"\emptyset": "∅", r"\varnothing": "⌀"}
    if symbol in special:
        return special[symbol]
    mathml = LatexToMathML().convert_with_local_state(styled(r"\mathit" * slanted, symbol), displaystyle=False)
    return re.sub(r"<[^>]*>", "", mathml)[0]
