"""Laying another program's observations on the library's videos."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding.observations import Code, CodingFile, Event, Observation
from shotseek.engine.formats.coding.timing import Showing, Timer, Timing, timing_as
from shotseek.engine.formats.reading.places import snapped
from shotseek.engine.library.catalogue import Catalogue
from shotseek.engine.library.coding_rules import one_frame
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.names import folded
from shotseek.engine.library.records import Video
from shotseek.engine.library.stretches import outside
from shotseek.engine.phrases import counted, listed
from shotseek.engine.timeline import Span, clock

MOST_BEHAVIOURS = 2000
_MACHINES = "that the machine made"


class NeedsOptionError(ShotseekError):
    """Only `cause` is for the window, which has boxes for the flags and a list of the observations."""

    def __init__(self, cause: str, *more: str) -> None:
        super().__init__("\n".join(filter(None, [cause, *more])))
        self.cause = cause


@dataclass(frozen=True)
class ImportOptions:
    video: Video | None = None  # picks the observations of one video, or says which one they are of
    only: Collection[str] = ()  # observations or tiers, by name
    fully_coded: bool = False
    modifiers: bool = False  # each is a behaviour of its own
    machine: bool = False  # take segments that were exported as the machine's


@dataclass
class Placed:
    """What a file says, on the library's videos."""

    bouts: list[tuple[Span, str]] = field(default_factory=list)
    behaviours: dict[str, Behaviour] = field(default_factory=dict)
    observed: list[Span] = field(default_factory=list)  # the time that may be called fully coded
    taken: list[tuple[str, Video]] = field(default_factory=list)  # with the observation's name
    left_out: list[tuple[str, str]] = field(default_factory=list)  # the observation's name, and the cause
    notes: list[str] = field(default_factory=list)
    has_modifiers: bool = False


def place(catalogue: Catalogue, file: CodingFile, options: ImportOptions) -> Placed:
    placer = _Placer(catalogue, file, options)
    for observation, timing in _timed(catalogue, file, _chosen(file, options.only, placer.placed), options.video):
        if timing.showings:
            placer.take(observation, timing)
        elif timing.troubles:
            placer.placed.left_out.append((observation.name, timing.troubles[0]))
    return placer.finish()


def _chosen(file: CodingFile, only: Collection[str], placed: Placed) -> list[Observation]:
    """A name that is not spelt exactly may be in another letter case."""
    names, asked, chosen = list(dict.fromkeys(each.name for each in file.observations)), set[str](), []
    for name in only:
        fitting = [name] if name in names else [each for each in names if folded(each) == folded(name.strip())]
        if not fitting:
            raise ShotseekError(f'{file.path} has no {file.part} called "{name}". It has:{listed(names, 30)}')
        asked.update(fitting)
    for each in (each for each in file.observations if each.name in asked or not asked):
        if each.doubt and not (asked and each.events):
            placed.left_out.append((each.name, each.doubt))
        elif not each.events and not each.unpaired and not asked:
            placed.left_out.append((each.name, "it has no events"))  # it may be waiting to be coded
        else:
            chosen.append(each)
    return chosen


def _timed(
    catalogue: Catalogue, file: CodingFile, chosen: list[Observation], video: Video | None
) -> list[tuple[Observation, Timing]]:
    timer = Timer(catalogue, file)
    timed = [(each, timer.timing(each, video)) for each in chosen]
    if not video or any(timing.showings for _, timing in timed):
        return timed
    if len({each.players[0][0].names or each.name for each in chosen}) > 1:
        cause = f"No {file.part} in {file.path.name} names {video.path.name}. Choose the one that is of it."
        raise NeedsOptionError(cause, f"Give --only with one of these:{listed([each.name for each in chosen], 30)}")
    return [(each, timing_as(each, video)) for each in chosen]


class _Placer:
    def __init__(self, catalogue: Catalogue, file: CodingFile, options: ImportOptions) -> None:
        self.placed = Placed()
        self._catalogue, self._file, self._options = catalogue, file, options
        self._behaviours: dict[tuple[Code, str], Behaviour] = {}  # by code and modifiers
        self._skipped = Counter[str]()  # events, by what they are
        self._unpaired: list[str] = []
        self._doubtful: list[Span] = []  # time that may hold an event that was left out
        # By video and label: each observation's extent.
        self._coded = defaultdict[tuple[int, str], dict[str, Span]](dict)

    def take(self, observation: Observation, timing: Timing) -> None:
        placed, bouts, skipped = self.placed, list[tuple[Span, Behaviour]](), Counter[str]()
        for event in observation.events:
            if event.by_machine and not self._options.machine:
                skipped[_MACHINES] += 1
            elif spans := self._spans(event, timing.showings):
                behaviour = self._behaviour(event.code, event.modifiers if self._options.modifiers else "")
                bouts += [(span, behaviour) for span in spans]
            else:
                skipped["outside the videos' time"] += 1
        if other := self._coded_before(observation.name, bouts):
            placed.left_out.append((observation.name, f'it codes the same video as "{other}"'))
            return
        placed.bouts += [(span, self._keep(behaviour)) for span, behaviour in bouts]
        placed.taken += [(observation.name, each.video) for each in timing.showings]
        placed.notes += [f'Left out part of "{observation.name}": {each}.' for each in timing.troubles]
        placed.notes += [each.remark for each in timing.showings if each.remark]
        placed.has_modifiers |= any(event.modifiers for event in observation.events)
        self._skipped += skipped
        self._unpaired += [
            f'{each.code.name} at {clock(max(0, each.start))} in "{observation.name}"' for each in observation.unpaired
        ]
        placed.observed += timing.spans(*observation.interval or (-math.inf, math.inf))
        doubtful = -math.inf if skipped[_MACHINES] else min([math.inf, *(each.start for each in observation.unpaired)])
        self._doubtful += timing.spans(doubtful, math.inf)

    def finish(self) -> Placed:
        placed, subjects = self.placed, {each.subject for each in self.placed.behaviours.values()}
        placed.observed = outside(placed.observed, self._doubtful)
        for code in self._file.unused:
            self._keep(self._behaviour(code._replace(subject=min(subjects) if len(subjects) == 1 else ""), ""))
        placed.notes += [f"Left out {counted(count, 'event')} {what}." for what, count in self._skipped.items()]
        if self._skipped[_MACHINES] and self._options.fully_coded:
            placed.notes.append("Without those, their videos are not fully coded.")
        if self._unpaired:
            after = ", and nothing after them is fully coded" * self._options.fully_coded
            placed.notes.append(
                f"These starts or stops have no partner. They are left out{after}:{listed(self._unpaired)}"
            )
        for each in self._behaviours.values():
            if (kept := placed.behaviours.get(each.label, each)).title != each.title:
                placed.notes.append(f'Took "{each.title}" for "{kept.title}", as letter case does not count.')
        placed.notes = list(dict.fromkeys([*self._file.notes, *placed.notes]))
        return placed

    def _spans(self, event: Event, showings: list[Showing]) -> list[Span]:
        """A bout that runs from one file into the next is in both."""
        if event.code.point or event.start == event.end:
            inside = [each for each in showings if each.begins <= event.start <= each.ends][-1:]
            return [one_frame(each.video.track, each.span(event.start, event.end)) for each in inside]
        inside = [each for each in showings if each.begins < event.end and event.start < each.ends]
        return [snapped(self._catalogue, each.video.track, each.span(event.start, event.end)) for each in inside]

    def _coded_before(self, name: str, bouts: list[tuple[Span, Behaviour]]) -> str | None:
        """Two coders' work on one video would be mixed into one, unless the person has asked for both."""
        extents: dict[tuple[int, str], Span] = {}
        for span, behaviour in bouts:
            old = extents.get(key := (span.video_id, behaviour.label), span)
            extents[key] = Span(span.video_id, min(old.start, span.start), max(old.end, span.end))
        for key, own in extents.items() if not self._options.only else ():
            for other, theirs in self._coded[key].items():
                if own.start < theirs.end and theirs.start < own.end:
                    return other
        for key, own in extents.items():
            self._coded[key][name] = own
        return None

    def _behaviour(self, code: Code, modifiers: str) -> Behaviour:
        if (code, modifiers) not in self._behaviours:
            if len(self._behaviours) == MOST_BEHAVIOURS:
                raise ShotseekError(f"Nothing was imported. {self._file.path} has over {MOST_BEHAVIOURS:,} behaviours.")
            fields = code._replace(name=f"{code.name} ({modifiers})", key="") if modifiers else code
            try:
                self._behaviours[code, modifiers] = Behaviour(*fields)
            except ShotseekError as error:
                raise ShotseekError(
                    f'Nothing was imported. "{code.name[:40]}" in {self._file.path}: {error}'
                ) from error
        return self._behaviours[code, modifiers]

    def _keep(self, behaviour: Behaviour) -> str:
        self.placed.behaviours.setdefault(behaviour.label, behaviour)
        return behaviour.label
