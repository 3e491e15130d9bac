"""Draws training batches from a mixture of real and synthetic pairs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
import torch

from models.post import Field, Post, Zone
from models.sentence.features import Reader, Source, Window
from models.sentence.network import Batch, collate
from models.sentence.tags import TagSet
from training.corrector.align import align
from training.corrector.corpus import Corpus, Pair, with_blocks_claimed
from training.corrector.labels import IGNORED, Labeller
from training.corrector.synthesis import ErrorModel
from training.errors import TrainingError
from training.loop import shuffled_index


class Example(NamedTuple):
    window: Window
    labels: np.ndarray


Labelled = tuple[Batch, torch.Tensor]


def to_batch(examples: list[Example]) -> Labelled:
    return collate([e.window for e in examples]), torch.from_numpy(np.concatenate([e.labels for e in examples]))


class Mixture:
    """Each step takes a set number of texts from each pool, going through every pool in shuffled passes."""

    def __init__(
        self, corpus: Corpus, reader: Reader, tags: TagSet, errors: ErrorModel, counts: Mapping[str, int], seed: int
    ) -> None:
        self._reader, self._errors, self._seed = reader, errors, seed
        self._labeller = Labeller(tags, reader.lexicon)
        self._code_head = list(tags.heads).index("code")
        with_code = [
            p
            for p in corpus.clean + corpus.others
            if p.site.programming and p.layout("body").spans_of(Zone.INLINE_CODE)
        ]
        pools: dict[str, tuple[list, Callable[..., list[Example]]]] = {
            "complete": ([pair for pair in corpus.complete if pair.field == "body"], self._complete),
            "complete_titles": ([pair for pair in corpus.complete if pair.field == "title"], self._complete),
            "edited": ([pair for pair in corpus.edited if pair.field == "body"], self._edited),
            "edited_titles": ([pair for pair in corpus.edited if pair.field == "title"], self._edited),
            "synthetic": (corpus.clean, self._synthetic),
            "stripped_code": (with_code, self._stripped_code),
        }
        self.sizes = {name: len(pool) for name, (pool, _) in pools.items()}
        self._pools = [(*pools[name], count) for name, count in counts.items() if count and self.sizes[name]]
        if not self._pools:
            raise TrainingError("These dumps hold no English edits or clean posts to learn from.")

    def batch_at(self, step: int, random: Random) -> Labelled:
        examples = []
        for pool, make, count in self._pools:
            for position in range(step * count, (step + 1) * count):
                windows = make(pool[shuffled_index(position, len(pool), self._seed)], random)
                examples += random.sample(windows, min(len(windows), 3))
        return to_batch(examples) if examples else self.batch_at(step + 1, random)

    def examples(self, pair: Pair, source: Source, claim_blocks: bool = True) -> list[Example]:
        reading = self._reader.read(with_blocks_claimed(pair) if claim_blocks else pair.source, pair.field, source)
        labels = self._labeller.label(reading, align(reading.tokens, *pair))
        return [Example(w, labels[w.first : w.first + len(w.starts)]) for w in reading.windows]

    def _complete(self, pair: Pair, random: Random) -> list[Example]:
        if random.random() < 0.5:  # So that a post seen several times is not learnt by heart.
            pair = pair._replace(source=self._errors.corrupt(pair.source, pair.field, random, gently=True))
        return self.examples(pair._replace(source=_sometimes_untagged(pair.source, random)), Source.COMPLETE)

    def _edited(self, pair: Pair, random: Random) -> list[Example]:
        examples = self.examples(pair, Source.EDITOR)
        return [example for example in examples if (example.labels > 1).any() or pair.field == "title"][:1]

    def _synthetic(self, post: Post, random: Random) -> list[Example]:
        field: Field = "body"
        source = _sometimes_untagged(self._errors.corrupt(post, field, random), random)
        examples = self.examples(Pair(source, post, field), Source.SYNTHETIC, claim_blocks=False)
        return random.sample(examples, min(len(examples), 1))

    def _stripped_code(self, post: Post, random: Random) -> list[Example]:
        """A real post without its backticks. Its prose may have faults, so only the code head learns from it."""
        body = post.body
        for span in reversed(post.layout("body").spans_of(Zone.INLINE_CODE)):
            body = body[: span.start] + body[span.start : span.end].strip("`").strip() + body[span.end :]
        examples = self.examples(Pair(replace(post, body=body), post, "body"), Source.AUTHOR, claim_blocks=False)
        for example in examples:
            example.labels[:, np.arange(example.labels.shape[1]) != self._code_head] = IGNORED
        return [example for example in examples if (example.labels > 0).any()][:1]


def _sometimes_untagged(post: Post, random: Random) -> Post:
    """Answers and drafts come without tags."""
    return replace(post, tags=()) if random.random() < 0.2 else post
