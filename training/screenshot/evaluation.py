"""Each reader alone, re-ranked and checked, and the two together: how right they are, and how quick."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

import numpy as np

from models.doubts import LEAST_DOUBT
from models.latex.tex import TexError
from models.screenshot.canonical import Tokens, digits_of
from models.screenshot.decoding import BadPicture, decode
from models.screenshot.drawing import draw, likeness
from models.screenshot.fonts import faces
from models.screenshot.gate import NotAFormula, ink_of
from models.screenshot.granite import VIEWS, Granite
from models.screenshot.transcriber import Transcriber, parsed
from models.screenshot.transcript import Transcript
from models.screenshot.typeset import typeset
from training.errors import TrainingError
from training.metrics import bleu
from training.screenshot.renderers import LabelledPicture
from training.screenshot.samples import is_right

Result = TypeVar("Result")
_MOST_PIXELS = 16_000_000
_AT_ONCE = 16


def labelled_pictures(path: Path) -> list[LabelledPicture]:
    """From JSON Lines of {image, latex}, or a folder of pictures that are not formulas. `latex` may be null."""
    try:
        if path.is_dir():
            cases = [(file, None) for file in sorted(path.rglob("*")) if file.is_file()]
        else:
            lines = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
            cases = [(path.parent / line["image"], line["latex"]) for line in lines]
    except (ValueError, KeyError, TypeError) as error:
        raise TrainingError(f"{path} must hold one {{image, latex}} object on each line: {error!r}") from error
    pictures = []
    for file, latex in cases:
        with suppress(BadPicture):
            tokens = None if latex is None else next(iter(parsed([latex])), (latex,))
            pictures.append(LabelledPicture(decode(file.read_bytes(), _MOST_PIXELS), tokens, file.name))
    return pictures


def measure(
    pictures: Sequence[LabelledPicture], transcriber: Transcriber, second: Granite | None, threshold: float
) -> dict[str, Any]:
    """Times are CPU seconds for each picture that reaches the step."""
    gated = [_timed(lambda one=one: _ink(one)) for one in pictures]  # type: ignore[misc]
    passed = [(one, ink) for one, (ink, _) in zip(pictures, gated, strict=True) if ink is not None]
    inks, truths = [ink for _, ink in passed], [one.tokens for one, _ in passed]
    formulas = sum(one.tokens is not None for one in pictures)
    result: dict[str, Any] = {
        "formulas": formulas,
        "others": len(pictures) - formulas,
        "gate": {
            "formulas passed": len(truths) - truths.count(None),
            "others passed": truths.count(None),
            **_seconds([seconds for _, seconds in gated]),
        },
    }
    if not inks:
        return result

    def report(readings: list[list[Tokens]], transcripts: list[Transcript], **times: Any) -> dict[str, Any]:
        reranked = [
            sorted(some, key=lambda tokens: -_likeness(ink, tokens)) for ink, some in zip(inks, readings, strict=True)
        ]
        checked = [parsed([reading.latex for reading in one.readings[:1]]) for one in transcripts]
        ways = {"alone": readings, "re-ranked by likeness": reranked, "checked and mended": checked}
        scores = {way: _scores(inks, truths, found, formulas) for way, found in ways.items()}
        return scores | {"offered": _offers(truths, transcripts, threshold, formulas)} | times

    transcriber.checker.check(inks[0], transcriber.reader.read(inks[0]))  # The first use draws all the glyphs.
    beams, reading = zip(*(_timed(partial(transcriber.reader.read, ink)) for ink in inks), strict=True)
    checks = (_timed(partial(transcriber.checker.check, *both)) for both in zip(inks, beams, strict=True))
    checked, checking = zip(*checks, strict=True)
    firsts = [Transcript(one, reader="first") for one in checked]
    result["first reader"] = report(list(beams), firsts, reading=_seconds(reading), checking=_seconds(checking))
    if second:
        remembered = _CachedReader(second, inks)
        blank = [(one.picture, Transcript()) for one, _ in passed]
        readings = [parsed([remembered.read([ink], view)[0] for view in VIEWS]) for ink in inks]
        alone = transcriber.reread(blank, remembered, threshold)
        result["second reader"] = report(readings, alone, reading={"mean seconds": round(remembered.seconds, 2)})
        both = transcriber.reread(
            [(one.picture, first) for (one, _), first in zip(passed, firsts, strict=True)], remembered, threshold
        )
        result["both"] = _offers(truths, both, threshold, formulas)
    return result


class _CachedReader:
    """Reads each picture once in each view, however often it is asked."""

    def __init__(self, second: Granite, inks: list[np.ndarray]) -> None:
        self._outputs: dict[tuple[bytes, float], str] = {}
        start = time.process_time()
        for view in VIEWS:
            for first in range(0, len(inks), _AT_ONCE):
                some = inks[first : first + _AT_ONCE]
                self._outputs.update(zip([(ink.tobytes(), view) for ink in some], second.read(some, view), strict=True))
        self.seconds = (time.process_time() - start) / len(inks) / len(VIEWS)

    def read(self, inks: Sequence[np.ndarray], view: float) -> list[str]:
        return [self._outputs[ink.tobytes(), view] for ink in inks]


def _ink(labelled: LabelledPicture) -> np.ndarray | None:
    with suppress(NotAFormula):
        return ink_of(labelled.picture)
    return None


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def _seconds(times: Sequence[float]) -> dict[str, float]:
    return {"mean seconds": round(mean(times), 3), "most seconds": round(max(times), 3)}


def _likeness(ink: np.ndarray, tokens: Tokens) -> float:
    with suppress(TexError):
        return likeness(ink, draw(typeset(tokens, faces()[0]), 32)[0])
    return 0.0


def _scores(
    inks: list[np.ndarray], truths: list[Tokens | None], found: list[list[Tokens]], formulas: int
) -> dict[str, float]:
    cases = [(ink, truth, next(iter(some), ())) for ink, truth, some in zip(inks, truths, found, strict=True) if truth]
    if not cases:
        return {}
    return {
        "exact": round(sum(is_right(best, truth) for _, truth, best in cases) / formulas, 3),
        "bleu": bleu([(list(truth), list(best)) for _, truth, best in cases]),
        "likeness": round(100 * mean(_likeness(ink, best) for ink, _, best in cases), 1),
    }


def _offers(
    truths: list[Tokens | None], transcripts: Sequence[Transcript], threshold: float, formulas: int
) -> dict[str, float]:
    offers, doubts = [], []
    for truth, one in zip(truths, transcripts, strict=True):
        if offer := one.offer(threshold):
            offers.append((truth, parsed([offer.latex])[0]))
        elif one.readings and one.readings[0].confidence >= LEAST_DOUBT:
            doubts.append((truth, parsed([one.readings[0].latex])[0]))
    right, right_doubts = (sum(is_right(read, truth) for truth, read in some) for some in (offers, doubts))
    return {
        "offers": len(offers),
        "right": right,
        "precision": round(right / max(len(offers), 1), 3),
        "recall": round(right / max(formulas, 1), 3),
        "with a wrong digit": sum(truth is not None and digits_of(read) != digits_of(truth) for truth, read in offers),
        "doubts": len(doubts),
        "right doubts": right_doubts,
    }
