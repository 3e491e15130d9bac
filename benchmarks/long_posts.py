"""Times long posts against short ones of the same make: python -m benchmarks.long_posts"""

import time

from bot.config import ScoringSettings
from bot.scoring.scorer import LocalScorer
from models.post import Post, site_named

UNITS = [
    *("word ", "i dont no. ", "teh ", "a", "我", "🙂", "a\n", "a\n\n", "\r\n", " ", "1,"),
    *("> ", "> - ", "1. ", "- a\n", "|a|b|\n", "[", "[a](", "[a](http://a.b/c) ", "*a ", "<a ", "<div> ", "'", "{"),
    *("`", "` ", "`a", "``` \n", "    a\n", "x = f(1);\n\nText here.\n\n", "foo_bar() ", "Error: a "),
    *("$", "$ ", "$x$ ", "$sin x$ ", "x^2 + ", "x^2, ", "sqrt(", "\\begin{a}"),
]
SHAPES = {repr(unit): lambda size, unit=unit: unit * (size // len(unit)) for unit in UNITS} | {
    "nested brackets": lambda size: "(" * (size // 2) + "x+1" + ")" * (size // 2),
    "nested fractions": lambda size: "$" + "\\frac{1}{" * (size // 9) + "$",
    "deepening quotes": lambda size: "".join(">" * depth + " a\n" for depth in range(int((2 * size) ** 0.5))),
    "growing backticks": lambda size: "".join("`" * run + " a " for run in range(int((2 * size) ** 0.5))),
    "distinct formulas": lambda size: "".join(f"x_{n} = y^{n}, so " for n in range(size))[:size],
    "definitions": lambda size: "".join(f"[a][{n}]\n\n[{n}]: http://a.b/{n}\n\n" for n in range(size))[:size],
}


def time_lengths():
    pipeline = LocalScorer(ScoringSettings(size="small"))
    site = site_named("datascience")  # It has both code and MathJax, so every model runs.

    def cost(body):
        began = time.process_time()
        pipeline.score([Post(site, body, "A title for the post")])
        return time.process_time() - began

    for name, make in SHAPES.items():
        short, long = (min(cost(make(size)) for _ in range(2)) for size in (3_000, 30_000))
        print(f"{name:34} {short * 1000:5.0f} ms at 3,000, {long * 1000:5.0f} ms at 30,000: {long / short:4.1f} times")


if __name__ == "__main__":
    time_lengths()
