"""A few seconds of video as a vector of unit length, by an X-CLIP model."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from transformers import XCLIPModel
from transformers.utils.constants import OPENAI_CLIP_MEAN, OPENAI_CLIP_STD

from shotseek.engine.neural.hosted.devices import side_by_side
from shotseek.engine.neural.hosted.quickening import quickened


def embed(folder: Path, windows: list[list[np.ndarray]]) -> np.ndarray:
    """(windows, dimensions), from evenly spaced RGB frames."""
    model = _loaded(folder)
    side, count = model.config.vision_config.image_size, model.config.vision_config.num_frames

    @torch.no_grad()
    def one(frames: list[np.ndarray]) -> np.ndarray:
        chosen = np.stack([_square(frames[place * len(frames) // count], side) for place in range(count)])
        pixels = torch.from_numpy(((_in_good_light(chosen) - _MEAN) / _SPREAD).transpose(0, 3, 1, 2))
        each = model.visual_projection(model.vision_model(pixels.to(model.device, model.dtype)).pooler_output)
        return torch.nn.functional.normalize(model.mit(each[None])[1].float(), dim=-1).cpu().numpy()

    return np.vstack(side_by_side(one, windows))


_MEAN, _SPREAD = np.array([OPENAI_CLIP_MEAN, OPENAI_CLIP_STD], np.float32)
_ENOUGH_CONTRAST, _MOST_GAIN = 0.65, 16.0


def _in_good_light(frames: np.ndarray) -> np.ndarray:
    """From 0 to 1. In dim or hazy frames the model sees the dimness and little else, so their contrast is raised."""
    levels = frames / np.float32(255)
    low, high = np.quantile(levels[:, ::4, ::4], [0.01, 0.99]).tolist()
    gain = min(max(_ENOUGH_CONTRAST / (high - low + 1e-6), 1), _MOST_GAIN)
    return np.clip((levels - low) * gain + min(low, 1 - gain * (high - low)), 0, 1)


def _square(picture: np.ndarray, side: int) -> np.ndarray:
    """It is squeezed as far as 4:3, and cropped beyond that, so little of a wide picture is lost."""
    height, width = picture.shape[:2]
    across, down = max(0, width - 4 * height // 3) // 2, max(0, height - 4 * width // 3) // 2
    return cv2.resize(
        picture[down : height - down, across : width - across], (side, side), interpolation=cv2.INTER_AREA
    )


@lru_cache(maxsize=1)
def _loaded(folder: Path) -> Any:
    model: Any = XCLIPModel.from_pretrained(folder, dtype=torch.float32, use_safetensors=True)
    model.text_model = model.prompts_generator = None  # weights are read from the disk only when touched
    return quickened(model)
