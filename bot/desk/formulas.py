"""A post's formulas as MathML, which browsers draw without scripts or a network."""

import re
from itertools import accumulate

import nh3
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML

from models.post import Layout, Zone

# math-core overflows the stack on deep nesting and expands macros without a bound on size, so neither may reach it.
MAX_LENGTH = 4000
MAX_DEPTH = 40
MAX_EXPANSIONS = 200

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d|.", re.DOTALL)
_DEFINES = re.compile(r"\\(?:(?:re)?new[a-z]+|providecommand|[gex]?def|let|Declare[A-Za-z]+)")
_DELIMITED = re.compile(r"(\$\$|\\\\?\[)(.*)(?:\$\$|\\\\?\])|(?:\\?\$|\\\\?\()(.*?)(?:\\?\$|\\\\?\))", re.DOTALL)
_PLAIN_DOLLARS = re.compile(r"\$(?!\$)(.*)\$", re.DOTALL)

# MathJax has these and math-core lacks them, or takes them in fewer places: name -> (arguments, meaning).
_MATHJAX_ONLY = {
    r"\mbox": (0, r"\text"),
    r"\hbox": (0, r"\text"),
    r"\Bbb": (0, r"\mathbb"),
    r"\space": (0, r"\ "),
    r"\cr": (0, r"\\"),
    r"\scr": (0, r"\mathscr"),
    r"\dotsc": (0, r"\ldots"),
    "\\\n": (0, r"\ "),
    "\\\r": (0, r"\ "),
    r"\require": (1, ""),
    r"\tag": (1, r"\qquad\text{(#1)}"),
    r"\label": (1, ""),
    r"\notag": (0, ""),
    r"\nonumber": (0, ""),
}
# MathJax numbers no equation unless asked to.
_ENVIRONMENT = re.compile(r"(\\(?:begin|end)\s*\{)(align|equation|gather|multline|eqnarray)\*?\}")

# The desk's policy forbids inline styles, so those that lay out a table of equations become classes.
_CLASSES = {
    "text-align: right": "to-right",
    "text-align: left": "to-left",
    "padding-right: 0": "tight-right",
    "padding-left: 0": "tight-left",
    "border-right": "rule-right",
    "border-left": "rule-left",
    "border-top": "rule-top",
    "border-bottom": "rule-bottom",
    "width: 100%": "whole",
    "width: 50%": "half",
}
_TAGS = {
    "math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom", "mprescripts",
    "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder",
    "munderover",
}  # fmt: skip
_ATTRIBUTES = {
    "accent", "accentunder", "class", "columnspan", "depth", "display", "displaystyle", "form", "height", "largeop",
    "linethickness", "lspace", "mathcolor", "mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace",
    "scriptlevel", "stretchy", "symmetric", "width",
}  # fmt: skip
_CLEANER = nh3.Cleaner(tags=_TAGS, attributes={"*": _ATTRIBUTES})


class Formulas:
    """Draws the formulas of one post, in order, since each may use the macros of those before it."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
        self._macros = {name: (count, _TOKEN.findall(body)) for name, (count, body) in _MATHJAX_ONLY.items()}

    def draw(self, source: str) -> Markup:
        """A formula, given with its delimiters. One that cannot be drawn here may still be valid, so it is quoted."""
        latex, display = _without_delimiters(source)
        try:
            mathml = self._converter.convert_with_local_state(self._expanded(latex), displaystyle=display)
        except (LatexError, ValueError):
            return Markup('<code class="tex" title="Not drawn here. The site may draw it.">{}</code>').format(source)
        # Many fonts cannot stretch the line of \overline or \underline, which hides its reach, so CSS draws it.
        mathml = mathml.replace('<mo stretchy="true">\N{COMBINING LOW LINE}</mo>', '<mspace class="line"></mspace>')
        return Markup(_CLEANER.clean(re.sub(r' style="([^"<>]*)"', _style_as_attributes, mathml)))

    def draw_text(self, layout: Layout, start: int = 0, end: int | None = None) -> Markup:
        """A stretch of plain text, such as a title, with its formulas drawn."""
        end = len(layout.text) if end is None else end
        parts, cursor = [], start
        for span in layout.spans_in(start, end):
            if span.zone is Zone.MATH:
                parts += [escape(layout.text[cursor : span.start]), self.draw(layout.text[span.start : span.end])]
                cursor = span.end
        return Markup().join([*parts, layout.text[cursor:end]])

    def _expanded(self, latex: str) -> str:
        ahead, expansions = _TOKEN.findall(latex.replace(r"\tag*", r"\tag"))[::-1], 0
        done: list[str] = []
        if len(latex) > MAX_LENGTH or "\\" in ahead:  # A lone backslash in a macro could spell any command.
            raise ValueError("too long, or cut short")
        while ahead:
            token = ahead.pop()
            if _DEFINES.fullmatch(token):
                self._define(token, ahead)
            elif token in self._macros:
                count, body = self._macros[token]
                arguments = {f"#{number + 1}": _argument(ahead) for number in range(count)}
                size = sum(len(arguments.get(part, "?")) for part in body)
                expansions += 1
                if expansions > MAX_EXPANSIONS or len(done) + len(ahead) + size > MAX_LENGTH:
                    raise ValueError("expands too far")
                ahead += reversed([piece for part in body for piece in arguments.get(part, [part])])
            else:
                done.append(token)

        if max(accumulate((token == "{") - (token == "}") for token in done), default=0) > MAX_DEPTH:
            raise ValueError("too deep")
        # A letter from one macro must not lengthen a command from another.
        spaced = (
            f"{token} " if token[1:].isalpha() and following.isalpha() else token
            for token, following in zip(done, [*done[1:], ""], strict=False)
        )
        return _ENVIRONMENT.sub(lambda found: f"{found[1]}{found[2].replace('eqnarray', 'align')}*}}", "".join(spaced))

    def _define(self, command: str, ahead: list[str]) -> None:
        if ahead[-1:] == ["*"]:
            ahead.pop()
        name, count = "".join(_argument(ahead)).strip(), 0
        if not name.startswith("\\") or command.endswith("environment") or command == r"\let":
            raise ValueError("a definition that is not supported")
        while ahead and (ahead[-1] in "[] " or ahead[-1].lstrip("#").isdigit()):
            count = int(digit) if (digit := ahead.pop().lstrip("#")).isdigit() else count
        body = _argument(ahead)
        self._macros[name] = (count, [r"\operatorname", "{", *body, "}"] if "Operator" in command else body)


def _argument(ahead: list[str]) -> list[str]:
    """Take one token, or one group without its braces, from the end of a reversed list."""
    while ahead and ahead[-1].isspace():
        ahead.pop()
    taken, depth = [], 0
    while ahead:
        taken.append(ahead.pop())
        depth += (taken[-1] == "{") - (taken[-1] == "}")
        if depth <= 0:
            return taken[1:-1] if taken[0] == "{" else taken
    raise ValueError("a missing argument")


def _without_delimiters(source: str) -> tuple[str, bool]:
    """The LaTeX inside, and whether it stands on a line of its own. A bare environment does."""
    if found := _PLAIN_DOLLARS.fullmatch(source):
        return found[1], False
    if found := _DELIMITED.fullmatch(source):
        return (found[2], True) if found[1] else (found[3], False)
    return source, True


def _style_as_attributes(style: re.Match[str]) -> str:
    classes = " ".join(name for declaration, name in _CLASSES.items() if declaration in style[1])
    colour = re.search(r"(?<![-\w])color: ?(#\w+)", style[1])
    return (f' class="{classes}"' if classes else "") + (f' mathcolor="{colour[1]}"' if colour else "")
