"""What reading a picture yields. Importing this loads no model."""

from typing import NamedTuple


class CheckedLatex(NamedTuple):
    """One reading of a picture, after it was drawn again and compared."""

    latex: str
    confidence: float  # The calibrated chance that it is exactly right.
    similarity: float  # The paper's likeness of its drawing to the picture, from 0 to 1.
    confirmed: bool = False  # Whether it is within all the check's limits.


class Transcript(NamedTuple):
    """All that came of reading one picture: its readings, or why it has none."""

    readings: tuple[CheckedLatex, ...] = ()  # Best first.
    refusal: str = ""  # Why the picture is not to be replaced, whatever it says.
    reader: str = ""  # The one that gave the best reading.

    def offer(self, threshold: float) -> CheckedLatex | None:
        """A reading that the check could not confirm is never offered, however low the threshold."""
        best = next(iter(self.readings), None)
        return best if best and best.confirmed and best.confidence > 0 and best.confidence >= threshold else None

    def wants_second_reader(self, threshold: float) -> bool:
        return not self.refusal and self.offer(threshold) is None
