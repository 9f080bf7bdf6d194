"""Turning the neural extra on or off for a library, and choosing its models."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from shotseek.engine.errors import CancelledError, ShotseekError
from shotseek.engine.library.networks import CLOSEUPS, IMAGE, SPEECH, VIDEO, Network
from shotseek.engine.neural import models
from shotseek.engine.neural.host import Host
from shotseek.engine.progress import Progress


@dataclass(frozen=True)
class NeuralChoice:
    """What is None stays as the library had it. Naming a model or a language turns the extra on."""

    on: bool | None = None
    image_model: str | None = None
    speech_model: str | None = None
    video_model: str | None = None
    speech_language: str | None = None

    def __post_init__(self) -> None:
        if {self.image_model, self.speech_model, self.video_model, self.speech_language} != {None}:
            if self.on is False:
                raise ShotseekError("Name a model or turn the neural extra off, not both.")
            object.__setattr__(self, "on", True)

    def networks(self, chosen: Mapping[str, Network], progress: Progress) -> list[Network]:
        """For a library that had `chosen` before. The image and video models are downloaded and checked."""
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
                shape = host.call(progress, "shapes.of_image_model", folder, name)
                found = [Network(IMAGE, name, fingerprint, *shape)]
            found += [replace(found[0], kind=CLOSEUPS, id=0), *self._video(chosen, host, progress)]
            name = speech if self.speech_model is None else models.full_name(self.speech_model)
            if name.lower() == models.NO_MODEL:
                if self._language(""):
                    raise ShotseekError("A speech language needs a speech model, and this library has none.")
                return found
            before = models.language_of(chosen.get(SPEECH))
            language = self._language(before)
            # The usual one is downloaded only when there is sound to transcribe.
            if name != speech or language not in ("", before):
                folder = models.fetch_whisper(host, name, progress)
                language = language and host.call(progress, "speech.language_code", folder, language)
            return [*found, models.speech_network(name, language)]

    def _language(self, otherwise: str) -> str:
        language = otherwise if self.speech_language is None else self.speech_language.strip().lower()
        return "" if language == models.ANY_LANGUAGE else language

    def _video(self, chosen: Mapping[str, Network], host: Host, progress: Progress) -> list[Network]:
        """The usual one is done without where it cannot be had, as the extra has always worked offline once set up."""
        name = models.full_name(self.video_model) if self.video_model is not None else video_model_name(chosen)
        if name.lower() == models.NO_MODEL:
            return []
        try:
            folder, fingerprint = models.fetch(host, name, progress)
        except CancelledError:
            raise
        except ShotseekError:
            if self.video_model is None and VIDEO not in chosen:
                return []
            raise
        return [Network(VIDEO, name, fingerprint, host.call(progress, "shapes.of_video_model", folder, name))]


def language_name(chosen: Mapping[str, Network]) -> str:
    return models.language_of(chosen.get(SPEECH)) or models.ANY_LANGUAGE


def video_model_name(chosen: Mapping[str, Network]) -> str:
    """A library that has close-ups and no video model has turned that down."""
    return chosen[VIDEO].name if VIDEO in chosen else models.NO_MODEL if CLOSEUPS in chosen else models.VIDEO_MODEL


def model_names(chosen: Mapping[str, Network]) -> tuple[str, str]:
    """Of the image and the speech model that turning the extra on would use."""
    if not chosen:
        return models.IMAGE_MODEL, models.SPEECH_MODEL
    return chosen[IMAGE].name, chosen[SPEECH].name if SPEECH in chosen else models.NO_MODEL
