"""Teaches a tagger to answer as another does, on posts that have no labels."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from models.code.formatter import CodeFormatter
from models.corrector.features import Reader, Source, Window, with_source
from models.corrector.network import Batch, collate
from models.corrector.small import SmallTagger
from models.pipeline import SUSPECTED
from models.post import Post
from training.corrector.corpus import Corpus

_WEIGHT_OF_CARELESS = 6  # Such posts show more of what the tagger does.
_PIECES_PER_BATCH = 1024
_BARED_SHARE = 0.3  # Of posts, these lose their backticks, so that there is code to find.
_BACKTICKED = re.compile(r"(?<!`)`([^`\n]+)`(?!`)")


class Unlabelled:
    """A corpus's posts, as the pipeline would show them to the corrector."""

    def __init__(self, corpus: Corpus) -> None:
        self._posts, self._formatter = corpus.careless * _WEIGHT_OF_CARELESS + corpus.clean, CodeFormatter("cpu")

    def draw(self, random: Random) -> Post:
        post = replace(random.choice(self._posts))  # A copy, so that the corpus keeps no layouts.
        if random.random() < _BARED_SHARE:
            post = replace(post, body=_BACKTICKED.sub(r"\1", post.body))
        return post.expecting(change for change in self._formatter.propose([post])[0] if change.confidence >= SUSPECTED)

    def batch(self, reader: Reader, random: Random) -> Batch:
        windows: list[Window] = []
        while True:
            for window in windows_to_imitate(reader, self.draw(random)):
                if sum(len(each.pieces) for each in (*windows, window)) > _PIECES_PER_BATCH:
                    return collate(windows)
                windows.append(window)


def windows_to_imitate(reader: Reader, post: Post, most_tokens: int | None = None) -> list[Window]:
    """Readers with different pieces cut these differently, but give the same tokens in the same order."""
    body, title = (reader.read(post, field, Source.COMPLETE) for field in ("body", "title"))
    titles = reader.windows(title)
    bodies = reader.windows(body, range(len(body.tokens))[:most_tokens])
    return [*bodies, *titles, *(with_source(window, Source.EDITOR) for window in titles)]


def with_states(network: SmallTagger, batch: Batch) -> tuple[tuple[Tensor, ...], list[Tensor]]:
    """The heads' logits, and the states after each layer."""
    states: list[Tensor] = []
    hooks = [layer.register_forward_hook(lambda _, __, out: states.append(out)) for layer in network.layers]
    logits = network(batch)
    for hook in hooks:
        hook.remove()
    return logits, states


def divergence(logits: Sequence[Tensor], wanted: Sequence[Tensor]) -> Tensor:
    """Kullback-Leibler, summed over heads and tokens."""
    heads = ((own.log_softmax(1), other.log_softmax(1)) for own, other in zip(logits, wanted, strict=True))
    return torch.stack([functional.kl_div(*head, log_target=True, reduction="sum") for head in heads]).sum()
