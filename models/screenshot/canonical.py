r"""LaTeX in one canonical form, in which formulas that look alike are equal.

It is a tuple of tokens: symbols, and `\frac`, `\sqrt`, `\binom`, accents, `_` and `^` with every argument in braces.
A subscript comes before its superscript, and a prime is a superscript. There are no labels, spaces or delimiter sizes.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby

from models.latex import tex
from models.latex.tex import Node, TexError
from models.screenshot.symbols import UPRIGHT, listed, pieces, roles, styled, table, unstyled

Tokens = tuple[str, ...]

MATRIX, CASES, ALIGNED, END, ROW_END = r"\begin{matrix}", r"\begin{cases}", r"\begin{aligned}", r"\end", "\\\\"
TABLES = (MATRIX, CASES, ALIGNED)
FRACTIONS = (r"\frac", r"\tfrac", r"\dfrac", r"\binom")
LINES = (r"\overline", r"\underline")
SPACES = {r"\,": 0.167, r"\;": 0.278, r"\quad": 1.0, r"\qquad": 2.0}  # In ems.
MAX_TOKENS = 400

_UNSEEN = {r"\label", r"\nonumber", r"\notag", r"\phantom", r"\hphantom", r"\vphantom", r"\hspace", r"\scriptstyle"}
_SIZES = {
    r"\tfrac": r"\frac",
    r"\dfrac": r"\frac",
    r"\bar": r"\overline",
    r"\widehat": r"\hat",
    r"\widetilde": r"\tilde",
}
_PLACES = {r"\limits", r"\nolimits", *SPACES}
_NEGATED = {"=": r"\ne", r"\in": r"\notin", "|": r"\nmid"}


def canonical(latex: str) -> Tokens:
    """Raises TexError for what does not parse, or holds something that cannot be drawn here."""
    nodes = tex.parse(latex)
    if any(node.head == ROW_END for node in nodes) and not any(node.head == r"\begin" for node in nodes):
        nodes = tex.parse(rf"\begin{{aligned}}{latex}\end{{aligned}}")
    tokens = with_names(_sequence(nodes, ""))
    if not 0 < len(tokens) <= MAX_TOKENS:
        raise TexError("empty, or too long")
    return tokens


def with_names(tokens: Sequence[str]) -> Tokens:
    """Upright letters that spell a function become that function, and three dots an ellipsis."""
    named: list[str] = []
    for _, group in groupby(tokens, key=lambda token: unstyled(token)[0] == UPRIGHT or token):
        run = tuple(group)
        named += [_names()[run]] if run in _names() else run
    return tuple(named)


def without_sizing(tokens: Sequence[str]) -> Tokens:
    """Without what only sets sizes and places."""
    return tuple(_SIZES.get(token, token) for token in tokens if token not in _PLACES)


def with_bars_parted(tokens: Sequence[str]) -> Tokens:
    return tuple(part for token in tokens for part in (("|", "|") if token == r"\|" else (token,)))


def with_bars_joined(tokens: Sequence[str]) -> Tokens:
    return tuple(" ".join(with_bars_parted(tokens)).replace("| |", r"\|").split())


def digits_of(tokens: Sequence[str]) -> str:
    return "".join(letter for token in tokens if (letter := unstyled(token)[1]).isdigit())


def group_ends(tokens: Sequence[str]) -> dict[int, int]:
    """The place of each opening brace or table, with the place of what closes it."""
    ends, opened = {}, []
    for at, token in enumerate(tokens):
        if token == "{" or token in TABLES:
            opened.append(at)
        elif token in ("}", END):
            if not opened or (tokens[opened[-1]] == "{") != (token == "}"):
                raise TexError(f"misplaced {token}")
            ends[opened.pop()] = at
    if opened:
        raise TexError("unclosed group")
    return ends


def tall_pairs(tokens: Sequence[str]) -> dict[int, int]:
    """The place of each opening delimiter round a fraction, large operator or table, with the place of its partner."""
    pairs: dict[int, int] = {}
    opened: list[list[int]] = [[]]
    for at, token in enumerate(tokens):
        role, waiting = roles().get(token), opened[-1]
        if token == "{" or token in TABLES:
            opened.append([])
        elif token in ("}", END):
            opened.pop()
        elif token in ("&", ROW_END):
            waiting.clear()
        elif role == "fence" and waiting and tokens[waiting[-1]] == token:
            pairs[waiting.pop()] = at
        elif role in ("opening", "fence"):
            waiting.append(at)
        elif role == "closing":
            # A bar that is left over means "given" or "such that", unless it opens a ket.
            while waiting and roles()[tokens[waiting[-1]]] == "fence" and (token != r"\rangle" or len(waiting) > 1):
                waiting.pop()
            if waiting:
                pairs[waiting.pop()] = at
    return {first: last for first, last in pairs.items() if _is_tall(tokens[first:last])}


def _is_tall(tokens: Sequence[str]) -> bool:
    scripts, depth = [], 0
    for previous, token in zip(("", *tokens), tokens, strict=False):
        depth += (token == "{") - (token == "}")
        if token == "{" and previous in ("^", "_"):
            scripts.append(depth)
        elif scripts and depth < scripts[-1]:
            scripts.pop()
        elif not scripts and (token in (*FRACTIONS, *TABLES) or roles().get(token) == "large"):
            return True
    return False


@cache
def _names() -> dict[Tokens, str]:
    return {pieces(name): name for name in listed("function", "limit", "dots")}


def _sequence(nodes: Sequence[Node], alphabet: str) -> list[str]:
    tokens: list[str] = []
    stream = iter(nodes)
    for node in stream:
        if node.head in table()["alphabets"] and not node.arguments:
            alphabet = table()["alphabets"][node.head]
        elif node.head == r"\begin" and node.arguments:
            _add_table(tokens, node, _until_end(stream), alphabet)
        elif node.head == r"\not":
            negated = "".join(_item(next(stream, node), alphabet))
            tokens.append(_NEGATED.get(negated) or _symbol(node.head, ""))
        elif node.head == "'" or (node.head in ("^", "_") and node.arguments):
            inside = [r"\prime"] if node.head == "'" else _sequence(node.arguments[0], alphabet)
            _add_script(tokens, "_" if node.head == "_" else "^", inside)
        else:
            tokens += _item(node, alphabet)
    return tokens


def _add_script(tokens: list[str], mark: str, inside: list[str]) -> None:
    """A second script of one kind joins the first, as x'^2 shows them."""
    if not inside:
        return
    if not tokens:
        raise TexError("a script with no base")
    starts, scripts, end = {last: first for first, last in group_ends(tokens).items()}, {}, len(tokens)
    while end - 1 in starts and tokens[starts[end - 1] - 1] in ("^", "_"):
        first = starts[end - 1]
        scripts[tokens[first - 1]], end = tokens[first + 1 : end - 1], first - 1
    scripts[mark] = scripts.get(mark, []) + inside
    tokens[end:] = [token for kind in "_^" if kind in scripts for token in (kind, "{", *scripts[kind], "}")]


def _item(node: Node, alphabet: str) -> list[str]:
    head = table()["lookalikes"].get(node.head, node.head)
    if head in _UNSEEN:
        return []
    if head == "{" or head in table()["alphabets"]:
        return _sequence([*chain(*node.arguments)], table()["alphabets"].get(head, alphabet))
    if head == r"\pmod" and node.arguments:
        return ["(", r"\bmod", *_sequence(node.arguments[0], alphabet), ")"]
    if not node.arguments:
        return (
            [r"\lim", r"\sup" if "sup" in head else r"\inf"]
            if head in (r"\limsup", r"\liminf")
            else [_symbol(head, alphabet)]
        )
    arguments = [_sequence(argument, alphabet) for argument in node.arguments]
    if not all(arguments) or head not in (*FRACTIONS, *LINES, r"\sqrt", *table()["accents"]):
        raise TexError(f"{head} is empty, or cannot be drawn")
    if head == r"\sqrt" and len(arguments) == 2:
        head = r"\root"
    return [head, *(token for argument in arguments for token in ("{", *argument, "}"))]


def _symbol(symbol: str, alphabet: str) -> str:
    symbol = re.sub(r"\\var(?=[A-Z])", r"\\", symbol)
    if alphabet == r"\mathbf" and symbol in listed("greek") and symbol[1].isupper():
        alphabet = r"\boldsymbol"
    for known in (styled(alphabet, symbol), symbol):
        if known in roles():
            return known
    raise TexError(f"{symbol} cannot be drawn")


def _until_end(stream: Iterator[Node]) -> list[list[list[Node]]]:
    """A table's rows, as lists of cells."""
    rows: list[list[list[Node]]] = [[[]]]
    depth = 0
    for node in stream:
        depth += (node.head == r"\begin") - (node.head == r"\end")
        if depth < 0:
            break
        if node.head == ROW_END and not depth:
            rows.append([[]])
        elif node.head == "&" and not depth:
            rows[-1].append([])
        else:
            rows[-1][-1].append(node)
    return rows


def _add_table(tokens: list[str], begin: Node, nodes: list[list[list[Node]]], alphabet: str) -> None:
    name = "".join(letter.head for letter in begin.arguments[0])
    if name == "array":
        del nodes[0][0][:1]  # Its columns' alignment.
    rows = [cells for row in nodes if any(cells := [_sequence(cell, alphabet) for cell in row])]
    opening, closing = (
        ([mark] for mark in table()["matrices"][name].split()) if name in table()["matrices"] else ([], [])
    )
    bracketed = bool(opening) or roles().get("".join(tokens[-1:])) in ("opening", "fence")
    if len(rows) < 2 and name != "cases" and not (bracketed and rows and len(rows[0]) > 1):
        tokens += [*opening, *(token for row in rows for cell in row for token in cell), *closing]
        return

    kind = CASES if name == "cases" else MATRIX if bracketed else ALIGNED
    if not opening and tokens[-1:] == [r"\{"]:
        tokens.pop()
        kind = CASES
    used = [at for at in range(max(map(len, rows), default=0)) if any(any(row[at : at + 1]) for row in rows)]
    lines = [_joined("&", [row[at] for at in used if at < len(row)]) for row in rows]
    tokens += [*opening, kind, *_joined(ROW_END, lines), END, *closing]


def _joined(separator: str, parts: list[list[str]]) -> list[str]:
    return [token for part in parts for token in (separator, *part)][1:]
