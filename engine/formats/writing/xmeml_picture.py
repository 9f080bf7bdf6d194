"""The shape of pictures in Final Cut Pro 7 XML, and how Premiere is told to fit them to the sequence."""

import math
from fractions import Fraction
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.markup import child, fill
from shotseek.engine.formats.writing.sources import Raster, SourceClip
from shotseek.engine.media.facts import BOTTOM_FIRST, TOP_FIRST

# The format has names in place of ratios. Wide SD is the narrow one's name, marked as anamorphic.
_ASPECTS = {
    Fraction(1): ("square", False),
    Fraction(10, 11): ("NTSC-601", False),
    Fraction(40, 33): ("NTSC-601", True),
    Fraction(12, 11): ("PAL-601", False),
    Fraction(16, 11): ("PAL-601", True),
    Fraction(4, 3): ("HD-(1440x1080)", False),
    Fraction(3, 2): ("HD-(1280x1080)", False),
}
_SAME_ASPECT = 0.03  # SD's ratios are stated for 704 or for 720 pixels
_SAME_SCALE = 0.2  # per cent; a displayed width is rounded
_FIELDS = {TOP_FIRST: "upper", BOTTOM_FIRST: "lower"}


def aspect_name(raster: Raster) -> tuple[str, bool] | None:
    """With whether it is anamorphic. None if the format has no name for it."""
    nearest = min(_ASPECTS, key=lambda each: abs(each - raster.pixel_aspect))
    if not math.isclose(nearest, raster.pixel_aspect, rel_tol=_SAME_ASPECT):
        return None
    return ("HD-(960x720)", False) if (nearest, raster.height) == (Fraction(4, 3), 720) else _ASPECTS[nearest]


def sequence_raster(raster: Raster) -> Raster:
    """With square pixels, if its own have no name."""
    if aspect_name(raster):
        return raster
    return raster._replace(width=2 * round(raster.width * raster.pixel_aspect / 2), pixel_aspect=Fraction(1))


def describe_picture(picture: Element, raster: Raster) -> None:
    name, anamorphic = aspect_name(raster) or _ASPECTS[Fraction(1)]
    fill(picture, width=raster.width, height=raster.height, anamorphic=str(anamorphic).upper(), pixelaspectratio=name)
    fill(picture, fielddominance=_FIELDS.get(raster.field_order, "none"))


def add_motion(item: Element, source: SourceClip, frame: Raster) -> None:
    """Premiere neither fits nor turns a clip that it imports. Resolve does both, and would do them twice."""
    track, rotation = source.video.track, source.facts.rotation
    scale = 100 * float(min(frame.width * frame.pixel_aspect / track.width, Fraction(frame.height, track.height)))
    if abs(scale - 100) < _SAME_SCALE and not rotation:
        return
    effect = fill(child(child(item, "filter"), "effect"), name="Basic Motion", effectid="basic")
    fill(effect, effectcategory="motion", effecttype="motion", mediatype="video")
    for name, least, most, value in (
        ("Scale", 0, max(1000, math.ceil(scale)), f"{scale:.6g}"),
        ("Rotation", -8640, 8640, -90 if rotation == 270 else rotation),
    ):
        parameter = child(effect, "parameter", authoringApp="PremierePro")
        fill(parameter, parameterid=name.lower(), name=name, valuemin=least, valuemax=most, value=value)
