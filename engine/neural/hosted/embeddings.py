"""Pictures and words as vectors of unit length."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

from shotseek.engine.errors import ShotseekError
from shotseek.engine.neural.hosted.devices import side_by_side
from shotseek.engine.neural.hosted.quickening import quickened

_PICTURES_A_CORE = 2  # at once; more spill out of its cache


def describe(folder: Path, name: str) -> tuple[int, bool]:
    """The size of an image model's vectors, and whether it has a text side."""
    if not any(folder.glob("*processor_config.json")) or "image" not in _loaded(folder)[0].input_modalities:
        raise ShotseekError(f"{name} is not a model that embeds pictures.")
    reads_words = hasattr(_loaded(folder)[0], "get_text_features")
    return of_pictures(folder, [np.zeros((64, 64, 3), np.uint8)]).shape[1], reads_words


def of_pictures(folder: Path, pictures: list[np.ndarray]) -> np.ndarray:
    """(pictures, dimensions), from RGB."""
    (model, pools), processor = _for_pictures(folder), _processor(folder)

    @torch.no_grad()
    def embed(batch: list[np.ndarray]) -> np.ndarray:
        inputs = processor(batch, input_data_format="channels_last", return_tensors="pt")
        output = getattr(model, "get_image_features", model)(**inputs.to(model.device, dtype=model.dtype))
        return _unit(output.pooler_output.flatten(1) if pools else output.last_hidden_state[:, 0]).cpu().numpy()

    if model.device.type != "cpu":
        return embed(pictures)
    batches = (pictures[first : first + _PICTURES_A_CORE] for first in range(0, len(pictures), _PICTURES_A_CORE))
    return np.vstack(side_by_side(embed, batches))


@torch.no_grad()
def of_words(folder: Path, text: str) -> tuple[np.ndarray, bool]:
    """It, and whether the words were few enough to be read to their end. "A photo of" before them ranks no better."""
    model, tokenizer, text = _loaded(folder)[0], _tokenizer(folder), text.lower()
    longest = model.config.text_config.max_position_embeddings
    # SigLIP reads its last place, so it must be padded as in training.
    inputs = tokenizer([text], padding="max_length", truncation=True, max_length=longest, return_tensors="pt")
    vector = _unit(model.get_text_features(**inputs).pooler_output)[0]
    return vector.numpy(), len(tokenizer(text).input_ids) <= longest


def _unit(vectors: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(vectors.float(), dim=-1)


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> tuple[Any, bool]:
    """It, and whether it has a trained pooler. A classifier's checkpoint has none, and would be given a random one."""
    model, found = AutoModel.from_pretrained(
        folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False, output_loading_info=True
    )
    if lacking := [key for key in found["missing_keys"] if "pooler" not in key and "num_batches" not in key]:
        raise ShotseekError(f"The weights in {folder} do not fit its config.json: {min(lacking)} is missing.")
    return model, not any("pooler" in key for key in found["missing_keys"])


@lru_cache(maxsize=1)
def _for_pictures(folder: Path) -> tuple[Any, bool]:
    model, pools = _loaded(folder)
    _loaded.cache_clear()
    model.text_model = None  # weights are read from the disk only when touched
    return quickened(model), pools


@lru_cache(maxsize=1)
def _processor(folder: Path) -> Any:
    return AutoImageProcessor.from_pretrained(folder, trust_remote_code=False)


@lru_cache(maxsize=1)
def _tokenizer(folder: Path) -> Any:
    return AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
