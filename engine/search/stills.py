"""Examples in which nothing moves are matched by their looks: stills, and boxes around things that keep still."""

from dataclasses import replace

from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.search.examples import Examples
from shotseek.engine.search.settings import Settings
from shotseek.engine.streams import appearance
from shotseek.engine.timeline import Span

LOOKS = ("scene", appearance.STREAM.name)  # shares


def is_still(catalogue: Catalogue, span: Span) -> bool:
    return catalogue.videos[span.video_id].track.is_one_frame


def by_looks_alone(catalogue: Catalogue, examples: Examples) -> bool:
    return bool(examples.positives) and all(
        is_still(catalogue, span) or span in examples.looks for span in examples.positives
    )


def for_looks(settings: Settings) -> Settings:
    """Unless the person has chosen the streams."""
    if settings.stream or settings.weights or settings.method != "auto":
        return settings
    return replace(settings, weights={name: 0 for name in settings.weighted if name not in LOOKS})
