"""The ethogram figure: every segment as a bar on its video's time line. Sizes are inches."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.writing.excerpts import one_line
from shotseek.engine.library.records import Video
from shotseek.engine.progress import Progress
from shotseek.engine.study.lettering import POINTS, lettering_for
from shotseek.engine.study.segmentation import Segmentation
from shotseek.engine.timeline import Span

MOST_ROWS, MOST_PANELS = 1000, 24

# Paul Tol's muted scheme and black, which people with any common colour blindness can tell apart.
_COLOURS = (
    "#332288",
    "#cc6677",
    "#117733",
    "#ddcc77",
    "#88ccee",
    "#882255",
    "#44aa99",
    "#999933",
    "#aa4499",
    "#000000",
)
_UNOBSERVED, _INK, _RULE = "#e4e4e4", "#444444", "#b0b0b0"
_THICKNESS = {True: 0.86, False: 0.42}  # of a row, by whether it is a person's. Unlike a tint, it survives grey print.
_FEW_VIDEOS, _FEW_LANES = 4, 48  # up to either, each label has a lane of its own
_ROW, _WIDTH, _LEAST_WIDTH, _GAP = 0.17, 7.0, 3.5, 0.35
_HAIRLINE, _TICK = 0.004, 0.014  # the least width of a bar, so that a second among hours shows; and that of a point
_LONGEST_NAME = 48  # characters
_MOST_PIXELS, _LONGEST_SIDE = 30e6, 30_000


@dataclass(frozen=True)
class _Row:
    name: str
    video: Video
    labels: Sequence[str]


@dataclass(frozen=True)
class Drawing:
    data: bytes
    notes: list[str]


def draw_ethogram(segments: Segmentation, kind: str, dots_per_inch: float, progress: Progress) -> Drawing:
    """`kind` is "svg" or "png". A very large picture gets fewer dots."""
    if not segments.videos or not segments.labels:
        raise ShotseekError("An ethogram needs a video and a label.")
    progress.report("Drawing the ethogram")
    drawer, data = _Drawer(segments, progress), BytesIO()
    with lettering_for(drawer.text) as missing:
        figure = drawer.draw()
        width, height = figure.get_size_inches()
        dots = min(dots_per_inch, math.sqrt(_MOST_PIXELS / width / height), _LONGEST_SIDE / max(width, height))
        undated = {"Date": None} if kind == "svg" else None
        figure.savefig(data, format=kind, dpi=dots, bbox_inches="tight", metadata=undated)
    lacking = f"No installed font has {' '.join(sorted(missing)[:8])}, so the PNG shows boxes. The SVG keeps the text."
    return Drawing(data.getvalue(), [lacking] if missing and kind == "png" else [])


class _Drawer:
    """Few videos each get a panel, with a named lane for each label. Many get a row each, in a panel for each group."""

    def __init__(self, segments: Segmentation, progress: Progress) -> None:
        self._segments, self._progress, self._figure = segments, progress, Figure()
        self._titles = {label: _shortened(segments.coding.behaviour(label).title) for label in segments.labels}
        self._names = {video_id: _shortened(name) for video_id, name in segments.names.items()}
        self._sets = _row_sets(segments)
        self._colours = _colours(segments, self._sets)
        longest = max(video.track.seconds(video.track.duration) for video in segments.videos)
        self._unit, self._unit_seconds = (
            ("s", 1) if longest <= 300 else ("min", 60) if longest <= 18_000 else ("h", 3600)
        )
        self._length = longest / self._unit_seconds
        self._keys: set[str] = set()  # the entries of the key that the figure has use for

    @property
    def text(self) -> str:
        return "".join([*self._titles.values(), *self._names.values(), *(title for title, _ in self._sets)])

    def draw(self) -> Figure:
        videos, labels = self._segments.videos, self._segments.labels
        in_lanes = len(labels) > 1 and (len(videos) <= _FEW_VIDEOS or len(videos) * len(labels) <= _FEW_LANES)
        if len(videos) * (len(labels) if in_lanes else 1) > MOST_ROWS or (
            not in_lanes and len(self._sets) > MOST_PANELS
        ):
            raise ShotseekError(
                f"An ethogram can have {MOST_ROWS:,} rows and {MOST_PANELS} groups at most."
                " Choose fewer videos or labels."
            )
        self._add_key(self._stack_videos() if in_lanes else self._line_up_groups())
        return self._figure

    def _stack_videos(self) -> Axes:
        videos, height = self._segments.videos, _ROW * len(self._titles)
        self._figure.set_size_inches(_WIDTH, (height + _GAP) * len(videos))
        for place, video in enumerate(videos):
            rows = [_Row(title, video, [label]) for label, title in self._titles.items()]
            axes = self._panel(rows, 0, (height + _GAP) * (len(videos) - 1 - place), _WIDTH)
            axes.set_title(self._names[video.id], loc="left", fontsize=POINTS + 1, pad=3)
            if video is not videos[-1]:
                axes.set_xlabel("")
                axes.tick_params(labelbottom=False)
        return axes

    def _line_up_groups(self) -> Axes:
        videos, width = self._segments.videos, max(_WIDTH / len(self._sets), _LEAST_WIDTH)
        self._figure.set_size_inches((width + _GAP) * len(self._sets), _ROW * len(videos))
        for place, (title, labels) in enumerate(self._sets):
            rows = [_Row("" if place else self._names[each.id], each, labels) for each in videos]
            axes = self._panel(rows, (width + _GAP) * place, 0, width)
            axes.tick_params(top=True, labeltop=True)
            names = [self._titles[label] for label in labels]
            axes.legend(
                [Patch(color=self._colours[label]) for label in labels],
                names,
                title=title or None,
                title_fontsize=POINTS + 1,
                ncols=max(1, int(width / (0.5 + 0.075 * max(map(len, names))))),
                loc="lower left",
                bbox_to_anchor=(0, 1 + 0.25 / (_ROW * len(videos))),
                alignment="left",
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                handlelength=1.2,
                columnspacing=1.2,
            )
        return self._figure.axes[0]

    def _panel(self, rows: Sequence[_Row], left: float, bottom: float, width: float) -> Axes:
        across, down = self._figure.get_size_inches()
        axes = self._figure.add_axes((left / across, bottom / down, width / across, _ROW * len(rows) / down))
        axes.set(xlim=(0, self._length), ylim=(len(rows) - 0.5, -0.5), xlabel=f"Time ({self._unit})")
        named = {place: row.name for place, row in enumerate(rows) if row.name}
        axes.set_yticks(list(named), list(named.values()))
        axes.tick_params(axis="y", length=0)
        axes.spines[["left", "right", "top"]].set_visible(False)
        ends = [self._time(row.video, row.video.track.duration) for row in rows]
        axes.hlines(range(len(rows)), 0, ends, colors=_RULE, linewidths=0.4, zorder=0)
        for colour, bars in self._bars(rows, self._length / width).items():
            depth = 1 if colour == _UNOBSERVED else 2
            axes.add_collection(PolyCollection(bars, facecolors=colour, linewidths=0, zorder=depth, snap=False), False)
        return axes

    def _bars(self, rows: Sequence[_Row], inch: float) -> dict[str, list[list[tuple[float, float]]]]:
        """Their corners, by colour."""
        bars = defaultdict(list)
        for place, row in enumerate(rows):
            self._progress.check()
            for span, colour, thickness, least in self._marks(row):
                start, top, bottom = self._time(row.video, span.start), place - thickness / 2, place + thickness / 2
                end = max(self._time(row.video, span.end), start + least * inch)
                bars[colour].append([(start, top), (end, top), (end, bottom), (start, bottom)])
        return bars

    def _marks(self, row: _Row) -> Iterator[tuple[Span, str, float, float]]:
        """Each with its colour, thickness and least width."""
        for span in self._segments.unknown_in(row.video, row.labels):
            self._keys.add("Not observed")
            yield span, _UNOBSERVED, _THICKNESS[True], 0
        for each in self._segments.found.in_videos[row.video.id]:
            if each.label in row.labels:
                self._keys.add("Person" if each.by_person else "Machine")
                least = _TICK if self._segments.labels[each.label].point else _HAIRLINE
                yield each.span, self._colours[each.label], _THICKNESS[each.by_person], least

    def _add_key(self, above: Axes) -> None:
        """It is drawn as the bars are, since a legend's swatches all have one height."""
        entries = (("Person", _INK, True), ("Machine", _INK, False), ("Not observed", _UNOBSERVED, True))
        across, down = self._figure.get_size_inches()
        axes = self._figure.add_axes((0, above.get_position().y0 - 0.65 / down, _LEAST_WIDTH / across, _ROW / down))
        axes.set(xlim=(0, _LEAST_WIDTH), ylim=(-0.5, 0.5))
        axes.set_axis_off()
        for place, (name, colour, thick) in enumerate(each for each in entries if each[0] in self._keys):
            axes.add_patch(Rectangle((place, -_THICKNESS[thick] / 2), 0.25, _THICKNESS[thick], color=colour, lw=0))
            axes.text(place + 0.32, 0, name, va="center")

    def _time(self, video: Video, ticks: int) -> float:
        return video.track.seconds(ticks) / self._unit_seconds


def _row_sets(segments: Segmentation) -> list[tuple[str, list[str]]]:
    """Labels that can share a row, with a title: those of a group, or a subject's point events. Ten at most."""
    sets = defaultdict(list)
    for label, group in segments.labels.items():
        subject = segments.coding.behaviour(label).subject
        events = f"{subject}: point events" if subject else "Point events"
        sets[group.point, events if group.point else group.name].append(label)
    size = len(_COLOURS)
    return [
        (_shortened(title), own[first : first + size])
        for (_, title), own in sets.items()
        for first in range(0, len(own), size)
    ]


def _colours(segments: Segmentation, sets: Sequence[tuple[str, list[str]]]) -> dict[str, str]:
    """A behaviour has its own, whoever the subject, if there are enough. None is used twice in a set."""
    names = {label: segments.coding.behaviour(label).name for label in segments.labels}
    by_name = dict(zip(dict.fromkeys(names.values()), _COLOURS, strict=False))
    if by_name.keys() >= set(names.values()):
        return {label: by_name[name] for label, name in names.items()}
    return {label: _COLOURS[place] for _, own in sets for place, label in enumerate(own)}


def _shortened(name: str) -> str:
    name, half = one_line(name), _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[1 - half :]}"
