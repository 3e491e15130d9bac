"""Pictures as ink: float32 arrays that are 0 on the paper and about 1 on a stroke, whatever their colours."""

import numpy as np
from PIL import Image
from scipy import ndimage

EIGHT_WAYS = np.ones((3, 3), bool)


def cropped(ink: np.ndarray, margin: int = 0, level: float = 0.25) -> np.ndarray:
    rows, columns = (np.flatnonzero((ink > level).any(axis)) for axis in (1, 0))
    if not len(rows):
        return ink
    top, left = max(rows[0] - margin, 0), max(columns[0] - margin, 0)
    return ink[top : rows[-1] + 1 + margin, left : columns[-1] + 1 + margin]


def resized(ink: np.ndarray, width: float, height: float) -> np.ndarray:
    size = max(round(width), 1), max(round(height), 1)
    return np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BICUBIC))


def scaled(ink: np.ndarray, factor: float) -> np.ndarray:
    return resized(ink, ink.shape[1] * factor, ink.shape[0] * factor)


def blobs(ink: np.ndarray, level: float = 0.3) -> tuple[np.ndarray, np.ndarray]:
    """A number for each connected piece of ink, pixel by pixel, and each piece's height and width."""
    labels, _ = ndimage.label(ink > level, EIGHT_WAYS)
    sizes = [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in ndimage.find_objects(labels)]
    return labels, np.array(sizes, int).reshape(-1, 2)


def guess_em(sizes: np.ndarray) -> float:
    """The type size in pixels, to within a quarter or so, from the sizes of the blobs. Bars and dots don't count."""
    heights, widths = sizes.T
    letters = heights[(widths < 3 * heights) & (heights > 0.18 * _quantile(heights, 0.9))]
    if not len(letters):
        return float(heights.max())
    letters = letters[letters < 2.6 * _quantile(letters, 0.5)]
    return float(np.exp(np.log(letters).mean()) / 0.64)


def full_strength(ink: np.ndarray) -> np.ndarray:
    """Faint ink made as dark as any."""
    strokes = ink[ink > 0.3 * ink.max()]
    return np.minimum(ink / _quantile(strokes, 0.95), 1.2).astype(np.float32) if len(strokes) else ink


def _quantile(values: np.ndarray, share: float) -> float:
    """NumPy's own takes ten times as long on so few, which was a fifth of drawing a picture to train on."""
    return float(np.sort(values)[int(share * len(values))])
