"""Which pictures could be a formula and nothing else. Most are not, and end here at little cost."""

import numpy as np
from PIL import Image
from scipy import ndimage

from models.screenshot.ink import blobs, cropped, full_strength, guess_em

_MOST_PIXELS = 600_000  # A larger picture is shrunk first.
_MOST_BLOBS = 300
_MOST_LINES = 13  # The height in ems of a six-line derivation.
_SMALLEST_EM = 7
_THINNEST = 26  # Strokes to the em.


class NotAFormula(Exception):
    """Its text says what the picture is, or holds."""


def ink_of(picture: Image.Image) -> np.ndarray:
    """The ink of an RGB picture, dark on light or light on dark. Raises NotAFormula."""
    colours = _off_paper(_trimmed(picture))
    strongest = np.maximum(np.maximum(colours[0], colours[1]), colours[2])
    if strongest.max() < 50:
        raise NotAFormula("it is blank, or too faint")
    ink = full_strength(np.maximum(colours.mean(0), 0))
    if min(ink.shape) < 5 or (ink > 0.3).mean() > 0.45:
        raise NotAFormula("it is not a formula on plain paper")

    labels, sizes = blobs(ink)
    em = _check_layout(ink, labels, sizes)
    _check_one_ink(colours, strongest, labels, em)
    return cropped(ink, 2)


def _trimmed(picture: Image.Image) -> Image.Image:
    if (shrink := int(np.ceil((picture.width * picture.height / _MOST_PIXELS) ** 0.5))) > 1:
        return picture.reduce((min(shrink, picture.width), min(shrink, picture.height)))
    return picture


def _off_paper(picture: Image.Image) -> np.ndarray:
    """(3, rows, columns): how far each colour is from the paper's, in the direction of the ink."""
    colours = np.stack([np.asarray(band) for band in picture.split()])
    paper = np.median(colours[:, ::3, ::3].reshape(3, -1), 1).astype(np.float32)
    off = paper[:, None, None] - colours
    return off if off[:, ::2, ::2].sum() >= 0 else -off


def _check_layout(ink: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> float:
    """Returns the type size."""
    if len(sizes) > _MOST_BLOBS:
        raise NotAFormula("it holds too much for a formula")
    if len(sizes) < 3:
        raise NotAFormula("it holds too little for a formula")
    # A drawing's few large parts would pass for letters, were their strokes not so thin.
    outline = np.abs(np.diff(ink, axis=0)).sum() + np.abs(np.diff(ink, axis=1)).sum()
    em = min(guess_em(sizes), _THINNEST * 2 * float(ink.sum() / outline))
    rows, columns = cropped(ink).shape
    if em < _SMALLEST_EM:
        raise NotAFormula("its marks are too small to read")
    if rows > _MOST_LINES * em:
        raise NotAFormula("it is too tall for a formula")

    # Nothing in a formula is both wide and tall, but for a root, whose ink keeps to its top and left.
    for number, place in enumerate(ndimage.find_objects(labels), 1):
        height, width = sizes[number - 1]
        if width > 3 * em and height > 2.2 * em:
            lower_right = labels[place][height // 2 :, int(1.6 * em) :] == number
            if lower_right.any(0).sum() > 1.5 * em:
                raise NotAFormula("it holds a drawing or a frame")
    if len(sizes) * em * em < 0.085 * rows * columns:
        raise NotAFormula("its marks are scattered, as in a diagram")
    return em


def _check_one_ink(colours: np.ndarray, strongest: np.ndarray, labels: np.ndarray, em: float) -> None:
    """Highlighting and coloured marks are the author's own message, which a transcription would lose."""
    full = strongest.max()
    near_ink = ndimage.maximum_filter(strongest > 0.2 * full, 2 * int(0.1 * em + 1.5) + 1)
    # Compression leaves specks round strokes, but a wash or a pale stroke is unbroken.
    tinted = ndimage.minimum_filter(np.abs(colours).max(0) > 0.055 * full, 2)
    if (tinted & ~near_ink).sum() > 0.06 * em * em:
        raise NotAFormula("it has highlighting, shading or faint marks")

    # A screen's subpixels tint the two sides of a stroke oppositely, so whole symbols are compared.
    grown = ndimage.maximum_filter(labels, 3).ravel()
    totals = np.stack([np.bincount(grown, band.ravel())[1:] for band in colours], 1)
    amounts = np.abs(totals).sum(1, keepdims=True)
    hues = totals / np.maximum(amounts, 1) - totals.sum(0) / amounts.sum()
    if (np.abs(hues).max(1) > 0.065)[amounts[:, 0] > 0.04 * em * em * full].any():
        raise NotAFormula("it is in more than one colour")
