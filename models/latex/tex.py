"""LaTeX as MathJax reads it: whether it parses, and what it says once style is set aside."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from models.latex.tables import commands, equivalences, known_commands

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.S)
MAX_DEPTH = 30
_SPACES = {r"\,", r"\;", r"\:", r"\!", "\\ ", "\\\n", "\\\r", r"\>", "~"}
_ESCAPES = _SPACES | {"\\" + mark for mark in "{}|\\%$&#_"}
_BRACKETS = {*"()[]|./<>", r"\{", r"\}", r"\|"}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_SIZED = re.compile(r"\\(?:left|right|middle|[Bb]igg?[lrm]?)")
_HAS_LIMITS = re.compile(
    r"\\(?:sum|(?:co)?prod|o?i+nt|big[a-z]{3,}|lim(?:sup|inf)?|max|min|sup|inf|mathop|operatorname)"
)
_ENVIRONMENT = re.compile(
    r"(?:align(?:at|ed|edat)?|array|[bBpvV]?matrix|cases|eqnarray|equation|gather(?:ed)?|multline|smallmatrix|split"
    r"|subarray)\*?"
)


class TexError(ValueError):
    """The formula would not typeset, or uses syntax that is not followed here."""


class Node(NamedTuple):
    """A symbol, or a command or script with its arguments. A bare group has the head "{"."""

    head: str
    arguments: tuple[list["Node"], ...] = ()


def parse(latex: str, macros: Collection[str] = ()) -> list[Node]:
    """The formula with no spacing or sizing, synonyms merged, and each subscript before its superscript."""
    return _Parser(latex, macros).sequence(None, 0)


def parses(latex: str, macros: Collection[str] = ()) -> bool:
    try:
        return bool(parse(latex, macros))
    except TexError:
        return False


def flatten(nodes: Sequence[Node]) -> Iterator[str]:
    """The tokens, with every argument in braces. Groups that change nothing lose theirs."""
    for at, (head, arguments) in enumerate(nodes):
        scripted = at + 1 < len(nodes) and nodes[at + 1].head in "^_"
        if head == "{" and not (scripted and len(arguments[0]) != 1):
            yield from flatten(arguments[0])
            continue
        if head != "{":
            yield head
        for number, argument in enumerate(arguments):
            index = head == r"\sqrt" and number < len(arguments) - 1
            yield "[" if index else "{"
            yield from flatten(argument)
            yield "]" if index else "}"


def canonical(latex: str) -> list[str]:
    """Tokens that are equal for two formulas that say the same in the same way."""
    return list(flatten(parse(latex)))


def join(pieces: Sequence[str]) -> str:
    """Pieces of LaTeX as one text, with a space wherever a command would otherwise swallow a letter or digit."""
    written: list[str] = []
    for piece in filter(None, pieces):
        if written and piece[0].isalnum() and re.search(r"\\[A-Za-z]+$", written[-1]):
            written.append(" ")
        written.append(piece)
    return "".join(written)


def argument_end(latex: str, opening: int, pair: str = "{}") -> int | None:
    """Just past the bracket that closes the one at `opening`."""
    depth = 0
    for token in TOKEN.finditer(latex, opening):
        depth += (token[0] == pair[0]) - (token[0] == pair[1])
        if depth == 0:
            return token.end()
    return None


class _Parser:
    def __init__(self, latex: str, macros: Collection[str]) -> None:
        self.tokens = TOKEN.findall(latex)[::-1]
        self.macros = macros

    def sequence(self, closer: str | None, depth: int, *, table: bool = False) -> list[Node]:
        if depth > MAX_DEPTH:
            raise TexError("nested too deeply")
        nodes: list[Node] = []
        scripts = ""  # Those that the latest base has.
        while self.tokens:
            token = self.tokens.pop()
            if token == closer:
                return _as_prefix(nodes)
            if token in ("^", "_"):
                if token in scripts:
                    raise TexError("double script")
                script = Node(token, (self._argument(depth),))
                nodes.insert(len(nodes) - (token == "_" and nodes[-1:] != [] and nodes[-1].head == "^"), script)
                scripts += token
            elif token == "'":
                if "^" in scripts:
                    raise TexError("a prime after a power")
                nodes.append(Node(token))
            elif token in (r"\limits", r"\nolimits"):
                base = next((node.head for node in reversed(nodes) if node.head not in "^_"), "")
                if not _HAS_LIMITS.fullmatch(base):
                    raise TexError("limits on something that is no operator")
            else:
                nodes += [Node(token)] if token == "&" and table else self._item(token, depth)
                scripts = ""
        if closer:
            raise TexError(f"missing {closer}")
        return _as_prefix(nodes)

    def _item(self, token: str, depth: int) -> list[Node]:
        if token == "{":
            return [Node("{", (self.sequence("}", depth + 1),))]
        if token in ("}", "&", "#", "%", "$", "\\", r"\right", r"\end"):
            raise TexError(f"misplaced {token}")
        if token == r"\left":
            return [*self._delimiter(), *self.sequence(r"\right", depth + 1), *self._delimiter()]
        if token == r"\begin":
            name = self._text()
            rows = self.sequence(r"\end", depth + 1, table=True)
            if name != self._text() or not _ENVIRONMENT.fullmatch("".join(node.head for node in name)):
                raise TexError("unknown or mismatched environment")
            return [Node(token, (name,)), *rows, Node(r"\end", (name,))]
        if token in _SPACES:
            return []
        if token[0] == "\\" and token not in _ESCAPES and token not in self.macros:
            return self._command(token, depth)
        return [Node(equivalences("same").get(token, token))]

    def _command(self, token: str, depth: int) -> list[Node]:
        if token not in known_commands():
            raise TexError(f"unknown command {token}")
        if _SIZED.fullmatch(token):
            return self._delimiter()
        if token in commands("cosmetic"):
            return []
        head = equivalences("same").get(token, token)
        if token == r"\mod":
            return [Node(head), *self._argument(depth)]

        arguments = []
        if token in commands("textual") and self.tokens[-1:] == ["*"]:
            self.tokens.pop()
        if token == r"\sqrt" and self.tokens[-1:] == ["["]:
            self.tokens.pop()
            arguments.append(self.sequence("]", depth + 1))
        if token in commands("textual"):
            arguments.append(self._text())
        else:
            count = (token in commands("one")) + 2 * (token in commands("two"))
            arguments += [self._argument(depth) for _ in range(count)]
        return [Node(head, tuple(arguments))]

    def _argument(self, depth: int) -> list[Node]:
        if depth > MAX_DEPTH or not self.tokens or self.tokens[-1] in ("^", "_", "'", r"\left", *_INFIX):
            raise TexError("missing argument")
        token = self.tokens.pop()
        return self.sequence("}", depth + 1) if token == "{" else self._item(token, depth + 1)

    def _text(self) -> list[Node]:
        nodes, depth = [], 0
        while self.tokens:
            token = self.tokens.pop()
            depth += (token == "{") - (token == "}")
            nodes += [Node(token)] * (token not in "{}")
            if depth <= 0:
                return nodes
        raise TexError("missing argument")

    def _delimiter(self) -> list[Node]:
        token = self.tokens.pop() if self.tokens else ""
        if token not in _BRACKETS and token not in commands("delimiters"):
            raise TexError("missing delimiter")
        angles = {"<": r"\langle", ">": r"\rangle"}
        return [] if token == "." else [Node(angles.get(token) or equivalences("same").get(token, token))]


def _as_prefix(nodes: list[Node]) -> list[Node]:
    r"""a \over b as \frac{a}{b}."""
    places = [at for at, node in enumerate(nodes) if node.head in _INFIX]
    if len(places) > 1:
        raise TexError(r"ambiguous use of \over")
    return [Node(_INFIX[nodes[at].head], (nodes[:at], nodes[at + 1 :])) for at in places] or nodes
