"""What a model gives. For the usual kinds it is read from their files, as importing torch takes seconds."""

import json
from pathlib import Path

from safetensors import safe_open

from shotseek.engine.errors import ShotseekError


def of_image_model(folder: Path, name: str) -> tuple[int, bool]:
    """The size of its vectors, and whether it has a text side. One of another kind is tried."""
    if _kind(folder) == "siglip" and any(folder.glob("*processor_config.json")):
        shapes = _shapes(folder)
        if {"vision_model.head.probe", "text_model.head.weight"} <= shapes.keys():
            return shapes["vision_model.head.probe"][-1], True
    from shotseek.engine.neural.hosted.embeddings import describe

    return describe(folder, name)


def of_video_model(folder: Path, name: str) -> int:
    """The size of its vectors."""
    if _kind(folder) != "xclip" or not (shape := _shapes(folder).get("visual_projection.weight")):
        raise ShotseekError(f"{name} is not an X-CLIP model, the only kind of video model that Shotseek runs.")
    return shape[0]


def _kind(folder: Path) -> str | None:
    return json.loads((folder / "config.json").read_bytes()).get("model_type")


def _shapes(folder: Path) -> dict[str, list[int]]:
    shapes: dict[str, list[int]] = {}
    for path in folder.glob("model*.safetensors"):
        with safe_open(path, "numpy") as weights:
            shapes |= {key: weights.get_slice(key).get_shape() for key in weights.keys()}  # noqa: SIM118 (no mapping)
    return shapes
