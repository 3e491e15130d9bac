"""A picture through the gate, the readers and the check."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import numpy as np
from PIL.Image import Image

from models.latex.tex import TexError
from models.screenshot.canonical import Tokens, canonical
from models.screenshot.checker import Checker
from models.screenshot.gate import NotAFormula, ink_of
from models.screenshot.granite import VIEWS
from models.screenshot.recogniser import FirstReader
from models.screenshot.transcript import Transcript

_LAYOUT = re.compile(
    r"\\begin\s*\{array\}\s*\{[^{}]*\}|\\(?:begin|end)\s*\{[^{}]*\}|\\\\|&|\\(?:left|right)\b(?:\s*\.)?"
)
_COMMAND = re.compile(r"\\[A-Za-z]+|[^ -~]")


class SecondReader(Protocol):
    def read(self, inks: Sequence[np.ndarray], view: float) -> list[str]: ...


class Transcriber:
    """Turns a picture of a formula into checked LaTeX.

    `weights` is a folder whose models take the place of the shipped ones. Threads may share it.
    """

    def __init__(self, device: str = "auto", weights: Path | None = None) -> None:
        self.reader = FirstReader.load(device, weights)
        self.checker = Checker.load(self.reader, weights)

    def read(self, picture: Image) -> Transcript:
        try:
            ink = ink_of(picture)
        except NotAFormula as refusal:
            return Transcript(refusal=str(refusal))
        return Transcript(self.checker.check(ink, self.reader.read(ink)), reader="first")

    def reread(
        self, asked: Sequence[tuple[Image, Transcript]], second: SecondReader, threshold: float
    ) -> list[Transcript]:
        """Pictures that passed the gate. Each is shown to the second reader in one view after another, until it has
        an offer. The readings so far are checked along with the new one, since their mistakes are seldom the same.
        """
        inks, transcripts = [ink_of(picture) for picture, _ in asked], [transcript for _, transcript in asked]
        for view in VIEWS:
            doubtful = [at for at, transcript in enumerate(transcripts) if transcript.wants_second_reader(threshold)]
            for at, latex in zip(
                doubtful, second.read([inks[at] for at in doubtful], view) if doubtful else (), strict=True
            ):
                if new := parsed([latex]):
                    earlier = parsed([reading.latex for reading in transcripts[at].readings[:1]])
                    if readings := self.checker.check(inks[at], new + earlier):
                        transcripts[at] = Transcript(readings, reader="second")
        return transcripts


def parsed(readings: Sequence[str]) -> list[Tokens]:
    """Each as it stands, and as one line without what cannot be drawn, since the rest may be worth refining."""
    found = []
    for latex in readings:
        line = _COMMAND.sub(lambda command: command[0] * _is_known(command[0]), _LAYOUT.sub(" ", latex))
        for form in (latex, line.lstrip("^_ ")):
            with suppress(TexError):
                found.append(canonical(form))
    return list(dict.fromkeys(found))


def _is_known(command: str) -> bool:
    with suppress(TexError):
        return bool(canonical(f"x {command} {{x}} {{x}}"))
    return False
