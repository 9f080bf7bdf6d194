"""Turning the neural extra on or off for a library, and choosing its models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.networks import IMAGE, SPEECH, Network
from shotseek.engine.neural import models
from shotseek.engine.neural.host import Host
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class NeuralChoice:
    """What is None stays as the library had it. Naming a model turns the extra on."""

    on: bool | None = None
    image_model: str | None = None
    speech_model: str | None = None

    def __post_init__(self) -> None:
        if self.image_model is not None or self.speech_model is not None:
            if self.on is False:
                raise ShotseekError("Name a model or turn the neural extra off, not both.")
            object.__setattr__(self, "on", True)

    def networks(self, chosen: Mapping[str, Network], progress: Progress) -> list[Network]:
        """For a library that had `chosen` before. The image model is downloaded and tried."""
        if not self.on:
            return []
        image, speech = model_names(chosen)
        with Host() as host:
            name = image if self.image_model is None else models.full_name(self.image_model)
            folder, fingerprint = models.fetch(host, name, progress)
            if IMAGE in chosen and chosen[IMAGE].fingerprint == fingerprint:
                found = [replace(chosen[IMAGE], name=name)]
            else:
                progress.report(f"Loading {name}")
                found = [Network(IMAGE, name, fingerprint, *host.call(progress, "embeddings.describe", folder, name))]
            name = speech if self.speech_model is None else models.full_name(self.speech_model)
            if name.lower() == models.NO_MODEL:
                return found
            if name != speech:  # the usual one is downloaded only when there is sound to transcribe
                models.fetch_whisper(host, name, progress)
            return [*found, Network(SPEECH, name, name)]


def model_names(chosen: Mapping[str, Network]) -> tuple[str, str]:
    """Of the image and the speech model that turning the extra on would use."""
    if not chosen:
        return models.IMAGE_MODEL, models.SPEECH_MODEL
    return chosen[IMAGE].name, chosen[SPEECH].name if SPEECH in chosen else models.NO_MODEL
