"""Training a library's concepts, and reading back what was trained."""

import hashlib
import time
from dataclasses import asdict, dataclass, field
from functools import lru_cache

from shotseek.engine.concepts import packing
from shotseek.engine.concepts.detector import Concept, Detector
from shotseek.engine.concepts.evidence import Evidence
from shotseek.engine.concepts.settings import ConceptSettings
from shotseek.engine.concepts.training import train
from shotseek.engine.concepts.training_set import Labels, TrainingSet
from shotseek.engine.errors import ShotseekError
from shotseek.engine.library import detectors
from shotseek.engine.library.labels import load_labels
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.networks import IMAGE
from shotseek.engine.phrases import counted
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class ConceptReport:
    """What the last training found."""

    settings: ConceptSettings
    concepts: list[Concept]
    systems: dict[str, float]  # the check set's mean AP under each system that took part
    notices: list[str]
    seconds: float
    _labels: str = field(repr=False)  # their digest
    _image_model: str = field(default="", repr=False)  # the fingerprint of the one whose embeddings it needs
    _id: int = field(default=0, repr=False)

    @property
    def mean_average_precision(self) -> float | None:
        known = [each.average_precision for each in self.concepts if each.average_precision is not None]
        return sum(known) / len(known) if known else None

    def summary(self) -> str:
        mean = self.mean_average_precision
        trained = (
            f"Trained {counted(len(self.concepts), 'concept')} with {self.settings.system} in {self.seconds:.1f} s."
        )
        return trained if mean is None else f"{trained} Mean AP on the check set is {mean:.3f}."


def is_from(report: ConceptReport, labels: Labels) -> bool:
    return report._labels == _digest(labels)


def train_concepts(library: StoredLibrary, settings: ConceptSettings, progress: Progress) -> ConceptReport:
    """The system trained before stays until this one is whole."""
    started = time.monotonic()
    progress.report("Reading the labelled shots", 0)
    library.database.require_writable()
    catalogue = library.catalogue()
    labels = {span: names for span, names in load_labels(library).items() if catalogue.holds(span)}
    trained = train(TrainingSet.of(Evidence(library, catalogue), labels), settings, progress)
    seconds = time.monotonic() - started
    needs = _digest(labels), catalogue.networks[IMAGE].fingerprint if "appearance" in trained.detector.members else ""
    report = ConceptReport(settings, trained.concepts, trained.systems, trained.notices, seconds, *needs)
    progress.check()
    detectors.save_detector(library, packing.VERSION, asdict(report), packing.pack(trained.detector))
    return require_report(library)


def load_report(library: StoredLibrary) -> ConceptReport | None:
    if not (found := detectors.load_report(library, packing.VERSION)):
        return None
    detector_id, values = found
    values["settings"] = ConceptSettings(**values["settings"])
    values["concepts"] = [Concept(**each) for each in values["concepts"]]
    values["_id"] = detector_id
    return ConceptReport(**values)


def require_report(library: StoredLibrary) -> ConceptReport:
    if report := load_report(library):
        return report
    if detectors.has_detector(library):
        raise ShotseekError("The concepts were trained by another version of Shotseek. Run `shotseek concepts train`.")
    raise ShotseekError("No concepts are trained yet. Label some shots, then run `shotseek concepts train`.")


def load_detector(library: StoredLibrary, report: ConceptReport) -> Detector:
    return _unpacked(library, report._id)


@lru_cache(maxsize=1)
def _unpacked(library: StoredLibrary, detector_id: int) -> Detector:
    if packed := detectors.load_parameters(library, detector_id):
        return packing.unpack(packed)
    raise ShotseekError("The concepts were trained again meanwhile. Search once more.")


def _digest(labels: Labels) -> str:
    rows = sorted((span.video_id, span.start, span.end, sorted(names)) for span, names in labels.items())
    return hashlib.blake2b(ascii(rows).encode(), digest_size=16).hexdigest()
