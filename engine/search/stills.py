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
    return bool(examples.positives) and not moving(catalogue, examples).positives


def moving(catalogue: Catalogue, examples: Examples) -> Examples:
    """With only those wanted ones that can say how a moment goes, and how long it lasts."""
    kept = [span for span in examples.positives if not is_still(catalogue, span) and span not in examples.looks]
    left_out = set(examples.positives) - set(kept)
    return replace(examples, positives=kept, ranges=[span for span in examples.ranges if span not in left_out])


def for_looks(settings: Settings) -> Settings:
    """Unless the person has chosen the streams."""
    if settings.stream or settings.weights or settings.method != "auto":
        return settings
    return replace(settings, weights={name: 0 for name in settings.weighted if name not in LOOKS})
