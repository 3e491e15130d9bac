"""A picture file as a reader of the post sees it: upright, opaque and still."""

import struct
from io import BytesIO

from PIL import Image, ImageOps, ImageStat
from PIL.GifImagePlugin import GifImageFile

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_MOST_FRAMES = 4  # Some tools save a still picture as a few equal frames.


class BadPicture(ValueError):
    """The bytes are no picture, or too large a one."""


class Animated(BadPicture):
    """One formula cannot stand for several frames."""


def decode(data: bytes, max_pixels: int) -> Image.Image:
    """The picture in RGB. Its size is checked before its pixels are read."""
    if not data:
        raise BadPicture("it is empty")
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as file:
            if file.width * file.height > max_pixels:
                raise Image.DecompressionBombError
            first = _opaque(ImageOps.exif_transpose(file))
            # The further frames of a JPEG are a camera's previews.
            if file.format != "MPO" and _moves(file, first):
                raise Animated("it is animated")
            return first
    except Image.DecompressionBombError as error:
        raise BadPicture(f"it has more than {max_pixels:,} pixels") from error
    except Image.UnidentifiedImageError as error:
        raise BadPicture(f"it is not a {', '.join(_FORMATS[:-1])} or {_FORMATS[-1]} picture") from error
    except BadPicture:
        raise
    except (OSError, ValueError, SyntaxError, IndexError, struct.error) as error:
        raise BadPicture(f"it is damaged ({error})") from error


def _moves(file: Image.Image, first: Image.Image) -> bool:
    if isinstance(file, GifImageFile):  # A later frame may claim any size, and seeking to it takes that memory.
        return file.is_animated
    for frame in range(1, _MOST_FRAMES + 1):
        try:
            file.seek(frame)
        except EOFError:
            return False
        if file.size != first.size or _opaque(file).tobytes() != first.tobytes():
            break
    return True


def _opaque(picture: Image.Image) -> Image.Image:
    """On white, unless all that it shows is nearly white too."""
    if picture.mode.startswith("I"):  # Converting would clip 16-bit greys.
        picture = picture.convert("I").point(lambda value: value / 257).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    darkest = ImageStat.Stat(picture.convert("L"), picture.getchannel("A")).extrema[0][0]
    paper = Image.new("RGBA", picture.size, "black" if darkest > 180 else "white")
    return Image.alpha_composite(paper, picture).convert("RGB")
