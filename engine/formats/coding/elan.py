"""ELAN's tiers. A value is a behaviour, the participant its subject, and the tier its group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from shotseek.engine.errors import ShotseekError
from shotseek.engine.formats.coding.bouts import Bouts, Take
from shotseek.engine.formats.coding.observations import Code, CodingFile, Event, Medium, Observation, read_bytes
from shotseek.engine.formats.writing.elan import Annotation, Document
from shotseek.engine.formats.writing.excerpts import one_line
from shotseek.engine.formats.writing.markup import child
from shotseek.engine.library.ethogram import Behaviour
from shotseek.engine.library.labels import LONGEST_CONCEPT, tidy_name
from shotseek.engine.media.text import Decoding, decoded
from shotseek.engine.phrases import counted

LARGEST_BYTES = 64 << 20  # about 200,000 annotations

_FEW_VALUES, _MANY_VALUES = 20, 200  # in between, a tier is free text if most of its values are new
_PLAIN = "behaviour"  # the tier of behaviours that have no subject or group
_STATE, _POINT = "state event", "point event"  # our tier types begin so
_MACHINE = " [machine]"
_ENDING = re.compile(rf"(?:{re.escape(_MACHINE)})?(?: \(\d+\))?$")

Times = tuple[float, float]  # seconds


@dataclass
class _Tier:
    """With any that only take what overflows from it, or the machine's part."""

    name: str
    participant: str
    point: bool
    vocabulary: str
    values: list[tuple[str, Times, bool]] = field(default_factory=list)  # with whether each is the machine's
    untimed: int = 0

    @property
    def doubt(self) -> str:
        values = Counter(value for value, *_ in self.values if value)
        novel = len(values) > _MANY_VALUES or (len(values) > _FEW_VALUES and 2 * len(values) > values.total())
        if any(len(value) > LONGEST_CONCEPT for value in values) or (novel and not self.vocabulary):
            return "it looks like free text"
        return "its annotations have no times of their own" if self.untimed > len(self.values) else ""


class _Builder(TreeBuilder):
    def doctype(self, *_: object) -> None:
        """Entities are declared there, and can swell a small file or bring in another."""
        raise ParseError("it has a DOCTYPE, which ELAN never writes")


def read(paths: Sequence[Path], encoding: str | None = None) -> list[CodingFile]:
    """Documents are read together, so that a tier's labels are the same in all of them."""
    documents = [(path, *_document(path, encoding)) for path in paths]
    apart = {name for *_, tiers in documents for name in _told_apart([tier for tier in tiers if not tier.doubt])}
    files = []
    for path, players, tiers in documents:
        files.append(file := CodingFile(path, "tier", []))
        for tier in tiers:
            events, doubt = _events(tier, tier.name in apart), tier.doubt
            file.observations.append(Observation(tier.name, players, events, doubt=doubt))
            if (lost := tier.untimed + len(tier.values) - len(events)) and not doubt:
                what = f'{counted(lost, "annotation")} of "{tier.name}" in {path.name}'
                file.notes.append(f"Left out {what} with no value, or no time of its own.")
    return files


def _document(path: Path, encoding: str | None) -> tuple[list[list[Medium]], list[_Tier]]:
    try:
        parser = XMLParser(target=_Builder())
        data = read_bytes(path, LARGEST_BYTES)  # a document names its own encoding
        parser.feed(decoded(path, data, Decoding(encoding)).lstrip() if encoding else data.lstrip())
        root = parser.close()
        if root.tag != "ANNOTATION_DOCUMENT":
            raise ParseError("it is XML of another kind")
        if any(each.get("TIME_UNITS", "milliseconds") != "milliseconds" for each in root.iterfind("HEADER")):
            raise ShotseekError(f"{path} counts its times in frames. Only milliseconds are read.")
        return _players(root, path), _tiers(root)
    except (ParseError, LookupError, ValueError, OverflowError) as error:
        raise ShotseekError(f"{path} is not an ELAN document, or is damaged: {str(error)[:200]}.") from error


def _players(root: Element, path: Path) -> list[list[Medium]]:
    """The videos first, as a sound file may be all that is linked, and is then likely named after its video."""
    players = []
    for media in sorted(
        root.iterfind("HEADER/MEDIA_DESCRIPTOR"), key=lambda each: "audio" in each.get("MIME_TYPE", "")
    ):
        addresses = [media.get(name, "").removeprefix("file:") for name in ("RELATIVE_MEDIA_URL", "MEDIA_URL")]
        names = dict.fromkeys(name for address in addresses if address for name in (address, unquote(address)))
        players.append([Medium(tuple(names), None, -int(media.get("TIME_ORIGIN", "0")) / 1000)])
    return players or [[Medium((path.name,))]]


def _tiers(root: Element) -> list[_Tier]:
    kinds = {each.get("LINGUISTIC_TYPE_ID"): each for each in root.iterfind("LINGUISTIC_TYPE")}
    times, tiers = _times(root), dict[tuple[str, str], _Tier]()
    for element in root.iterfind("TIER"):
        title, kind = element.attrib["TIER_ID"], element.get("LINGUISTIC_TYPE_REF", "")
        name = _ENDING.sub("", title) if kind.startswith((_STATE, _POINT)) else title
        vocabulary = kinds[kind].get("CONTROLLED_VOCABULARY_REF", "") if kind in kinds else ""
        participant = tidy_name(element.get("PARTICIPANT", ""))
        tier = tiers.setdefault((name, participant), _Tier(name, participant, kind.startswith(_POINT), vocabulary))
        for annotation in element.iterfind("ANNOTATION/*"):
            if found := times.get(annotation.attrib["ANNOTATION_ID"]):
                value = tidy_name(annotation.findtext("ANNOTATION_VALUE") or "")
                tier.values.append((value, found, _MACHINE in title.removeprefix(name)))
            else:
                tier.untimed += 1
    return list(tiers.values())


def _times(root: Element) -> dict[str, Times]:
    """By annotation. One that refers to another has that one's times, unless several on its tier share them out."""
    slots = {
        slot.get("TIME_SLOT_ID"): int(value) / 1000
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT")
        if (value := slot.get("TIME_VALUE"))
    }
    times, heirs = {}, defaultdict(list)
    for tier in root.iterfind("TIER"):
        for each in tier.iterfind("ANNOTATION/ALIGNABLE_ANNOTATION"):
            start, end = slots.get(each.get("TIME_SLOT_REF1")), slots.get(each.get("TIME_SLOT_REF2"))
            if start is not None and end is not None and start <= end:
                times[each.attrib["ANNOTATION_ID"]] = start, end
        referring = tier.findall("ANNOTATION/REF_ANNOTATION")
        shares = Counter(each.get("ANNOTATION_REF") for each in referring)
        for each in referring:
            if shares[each.get("ANNOTATION_REF")] == 1:
                heirs[each.get("ANNOTATION_REF")].append(each.attrib["ANNOTATION_ID"])
    waiting = list(times)
    while waiting:
        for heir in heirs.pop(parent := waiting.pop(), []):
            times[heir] = times[parent]
            waiting.append(heir)
    return times


def _told_apart(tiers: list[_Tier]) -> set[str]:
    """The tiers that must be their own subjects, as those of two hands are, or their labels would be the same."""
    users = defaultdict(set)
    for tier in tiers:
        for value in {value.lower() for value, *_ in tier.values} - {""}:
            users[tier.participant.lower(), "value", value].add(tier.name)
        if tier.vocabulary:
            users[tier.participant.lower(), "vocabulary", tier.vocabulary].add(tier.name)
    return {name for names in users.values() if len(names) > 1 for name in names}


def _events(tier: _Tier, apart: bool) -> list[Event]:
    """A tier with no values at all is one behaviour, by its name."""
    own = tier.name.removeprefix(f"{tier.participant}: ")
    named = any(value for value, *_ in tier.values)
    subject, group = (tier.name, "") if apart else (tier.participant, own)
    group = "" if group in (_PLAIN, tier.participant) or tier.point or not named else group
    return [
        Event(Code(value or own, subject, group, tier.point), *times, by_machine=by_machine)
        for value, times, by_machine in tier.values
        if value or not named
    ]


class _Home(NamedTuple):
    """The tier that a behaviour belongs on."""

    name: str
    participant: str
    point: bool

    @classmethod
    def of(cls, behaviour: Behaviour) -> "_Home":
        own = f"{behaviour.name} (point)" if behaviour.point else behaviour.group
        return cls(": ".join(filter(None, [behaviour.subject, own])) or _PLAIN, behaviour.subject, behaviour.point)


def write(bouts: Bouts, take: Take, path: Path) -> None:
    """Each group's behaviours are a controlled vocabulary, so that coding can go on in ELAN."""
    document, names = Document(take.video.path, path.parent), defaultdict[_Home, list[str]](list)
    for behaviour in bouts.behaviours.values():
        names[_Home.of(behaviour)].append(behaviour.name)
    kinds = {home: f"{_POINT if home.point else _STATE} {number}" for number, home in enumerate(names, 1)}
    uses = Counter[str]()
    for (home, by_machine), lanes in sorted(_lanes(take, names).items()):
        about = {"PARTICIPANT": home.participant, "ANNOTATOR": "Shotseek" * by_machine}
        for lane in lanes:
            uses[name := home.name + _MACHINE * by_machine] += 1
            title = name if uses[name] == 1 else f"{name} ({uses[name]})"
            document.add_tier(title, kinds[home], lane, **{key: text for key, text in about.items() if text})
    for kind in kinds.values():
        about = {"LINGUISTIC_TYPE_ID": kind, "TIME_ALIGNABLE": "true", "CONTROLLED_VOCABULARY_REF": kind}
        child(document.root, "LINGUISTIC_TYPE", **about)
    child(document.root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    for home, kind in kinds.items():
        vocabulary = child(document.root, "CONTROLLED_VOCABULARY", CV_ID=kind)
        for number, name in enumerate(names[home]):
            entry = child(vocabulary, "CV_ENTRY_ML", CVE_ID=f"cveid{number}")
            child(entry, "CVE_VALUE", LANG_REF="und").text = one_line(name)
    document.write(path)


def _lanes(take: Take, homes: Iterable[_Home]) -> dict[tuple[_Home, bool], list[list[Annotation]]]:
    """By home, and by whether they are the machine's. The annotations of one tier must not overlap."""
    lanes: dict[tuple[_Home, bool], list[list[Annotation]]] = {(home, False): [[]] for home in homes}
    for bout in take.bouts:
        own = lanes.setdefault((_Home.of(bout.behaviour), bout.confidence is not None), [[]])
        free = next((lane for lane in own if not lane or lane[-1][1] <= bout.start), None)
        if free is None:
            own.append(free := [])
        free.append((bout.start, bout.end, bout.behaviour.name))
    return lanes
