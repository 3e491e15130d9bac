"""Runs the tagger over posts and turns its tags into changes."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import torch

from models.network.device import autocast, to_device
from models.post import Change, Field, Post
from models.post.change import FIELDS
from models.sentence.backticks import code_drafts
from models.sentence.drafts import Draft
from models.sentence.features import Reader, Reading, Source, Window
from models.sentence.model import Model
from models.sentence.network import collate
from models.sentence.noise import pleasantry_drafts, title_tag_drafts
from models.sentence.wording import Wording

_PIECES_PER_PASS = {"cpu": 768, "cuda": 16_384}  # On a CPU, the states should fit the core's cache.
SOURCES = {"title": Source.EDITOR, "body": Source.COMPLETE}


class Corrector:
    def __init__(self, model: Model, device: torch.device) -> None:
        self._model, self._device = model, device
        self._reader = Reader(model.lexicon, model.pieces)
        model.network.to(device)

    def propose(self, posts: Sequence[Post]) -> list[list[Change]]:
        return [
            [draft.to_change(post.text(field), field, self._model.calibration) for field, draft in drafts]
            for post, drafts in zip(posts, self.draft(posts), strict=True)
        ]

    def draft(self, posts: Sequence[Post]) -> list[list[tuple[Field, Draft]]]:
        readings = [{field: self._reader.read(post, field, SOURCES[field]) for field in FIELDS} for post in posts]
        predictions = self._predict([w for fields in readings for reading in fields.values() for w in reading.windows])
        return [
            [
                (field, draft)
                for field, reading in fields.items()
                if reading.windows
                for draft in self._decode(
                    post, field, reading, np.concatenate([next(predictions) for _ in reading.windows])
                )
            ]
            for post, fields in zip(posts, readings, strict=True)
        ]

    def _predict(self, windows: list[Window]) -> Iterator[np.ndarray]:
        """For each window, its tokens' probabilities, with the heads side by side."""
        for group in _groups(windows, _PIECES_PER_PASS[self._device.type]):
            with torch.inference_mode(), autocast(self._device):
                heads = self._model.network(to_device(collate(group), self._device))
            chances = torch.cat([logits.softmax(1) for logits in heads], dim=1).numpy(force=True)
            yield from np.split(chances, list(accumulate(len(window.starts) for window in group[:-1])))

    def _decode(self, post: Post, field: Field, reading: Reading, prediction: np.ndarray) -> Iterator[Draft]:
        heads = self._model.tags.heads
        ends = list(accumulate(map(len, heads.values())))
        chances = {
            head: prediction[:, end - len(tags) : end] for (head, tags), end in zip(heads.items(), ends, strict=True)
        }
        yield from Wording(reading, chances, self._model.tags, self._model.lexicon).drafts()
        if field == "title":
            yield from title_tag_drafts(reading, chances["word"][:, heads["word"].index("delete")], post.tags)
            return
        yield from pleasantry_drafts(reading, chances["word"][:, heads["word"].index("noise")])
        if post.site.programming:
            yield from code_drafts(reading, chances["code"])


def _groups(windows: list[Window], most_pieces: int) -> Iterator[list[Window]]:
    group: list[Window] = []
    pieces = 0
    for window in windows:
        group.append(window)
        pieces += len(window.pieces)
        if pieces >= most_pieces:
            yield group
            group, pieces = [], 0
    if group:
        yield group
