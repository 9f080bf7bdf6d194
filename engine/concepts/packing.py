"""A detector as NumPy's .npz: its arrays, and a JSON outline of the records that hold them. No pickle."""

import io
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from shotseek.engine.concepts.annotator import Annotator, SourceStream, TextStream
from shotseek.engine.concepts.classifiers import Embeddings, KernelRidge, MaximumEntropy, UnitView
from shotseek.engine.concepts.detector import Detector
from shotseek.engine.concepts.latent import LatentSpace
from shotseek.engine.concepts.stacking import Blend, Stack
from shotseek.engine.concepts.visual import BandMeans, Decorrelation
from shotseek.engine.hmm.model import MixtureHMM

VERSION = 2  # raise it with any change to these records, or to how they score
_RECORDS: dict[str, type] = {  # by the names that saved libraries know them by, whatever the classes are called
    "Annotator": Annotator,
    "SourceStream": SourceStream,
    "TextStream": TextStream,
    "MixtureHMM": MixtureHMM,
    "UnitView": UnitView,
    "Embeddings": Embeddings,
    "LatentSpace": LatentSpace,
    "Decorrelation": Decorrelation,
    "Layout": BandMeans,
    "Detector": Detector,
    "Blend": Blend,
    "Stack": Stack,
    "KernelRidge": KernelRidge,
    "MaximumEntropy": MaximumEntropy,
}
_NAMES = {record: name for name, record in _RECORDS.items()}


def pack(detector: Detector) -> bytes:
    arrays: dict[int, tuple[str, np.ndarray]] = {}  # by identity, so that a shared one is stored once

    def outline(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"array": arrays.setdefault(id(value), (f"array{len(arrays)}", value))[0]}
        if isinstance(value, Mapping):
            return {"items": {key: outline(each) for key, each in value.items()}}
        if is_dataclass(value):
            items = {field.name: getattr(value, field.name) for field in fields(value)}
            return {"record": _NAMES[type(value)], **outline(items)}
        return list(map(outline, value)) if isinstance(value, list) else value

    text, file = json.dumps(outline(detector)), io.BytesIO()
    np.savez(file, allow_pickle=False, outline=np.frombuffer(text.encode(), np.uint8), **dict(arrays.values()))
    return file.getvalue()


def unpack(packed: bytes) -> Detector:
    arrays = dict(np.load(io.BytesIO(packed)))

    def rebuilt(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(map(rebuilt, value)) if isinstance(value, list) else value
        if "array" in value:
            return arrays[value["array"]]
        items = {key: rebuilt(each) for key, each in value["items"].items()}
        return _RECORDS[value["record"]](**items) if "record" in value else items

    return rebuilt(json.loads(arrays["outline"].tobytes()))
