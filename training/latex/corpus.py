"""Gathers a job's examples: synthetic ones from every dump's posts, and real ones from dumps with revisions."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from models.latex import check, tex
from models.latex.atoms import Unclear
from models.latex.context import Context
from models.latex.reading import read
from models.latex.tables import words
from models.latex.transformer import REPAIR
from models.post import Post
from training.dump import Dump
from training.latex.mining import mined_examples
from training.latex.synthesis import Example, Pair, examples_from
from training.markdown import html_to_markdown, latest_posts
from training.pairs import Split, split_of
from training.progress import say

_OTHER_SITES = 0.02  # The most posts that a site without much mathematics gives, as a share of the limit.


@dataclass
class Corpus:
    examples: list[Example] = field(default_factory=list)
    real: int = 0  # How many of them come from real edits.

    @property
    def pairs(self) -> list[Pair]:
        """The distinct pairs in which something changes, as the transformer sees no others."""
        pairs = (pair for example in self.examples for pair in example.pairs)
        return [pair for pair in dict.fromkeys(pairs) if pair.typed.replace(" ", "") != pair.latex.replace(" ", "")]


def posts_in(dump: Dump, split: Split, every: int = 1) -> Iterator[Post]:
    """The posts of one split. Only those are converted from HTML, which is most of the cost."""
    if dump.has_histories:
        yield from islice((post for number, post in latest_posts(dump) if split_of(number) == split), 0, None, every)
        return
    for post in islice((post for post in dump.posts() if split_of(post.id) == split), 0, None, every):
        yield Post(dump.site, html_to_markdown(post.html), post.title, post.tags)


def gather(dumps: list[Dump], split: Split, seed: int, most_posts: int, every: int = 1) -> Corpus:
    corpus, random = Corpus(), Random(seed)
    for dump in dumps:
        limit = most_posts if dump.site.name in words("mathematical_sites") else round(most_posts * _OTHER_SITES)
        made = [e for post in islice(posts_in(dump, split, every), limit) for e in examples_from(post, random)]
        mined = list(mined_examples(dump, split))
        say(f"{dump.name}: {len(made)} synthetic sentences, {len(mined)} from real edits")
        corpus.examples += [example for example in made + mined if example.tokens]
        corpus.real += len(mined)
    return corpus


def teachable(pair: Pair) -> Pair | None:
    """The pair with its LaTeX in canonical form, unless the typing lost something or breaks the conventions."""
    try:
        if pair.typed.startswith(REPAIR):
            faithful = check.keeps_symbols(pair.typed.removeprefix(REPAIR), pair.latex)
        else:
            faithful = check.match(read(pair.typed, Context()), pair.latex) is not None
        return Pair(pair.typed, check.write(tex.canonical(pair.latex))) if faithful else None
    except (Unclear, tex.TexError):
        return None
