"""Turning the neural extra on for a library, and keeping its embeddings and transcripts up with the footage."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from filelock import FileLock, Timeout

from shotseek.engine.errors import ShotseekError
from shotseek.engine.indexing.embedding import embed_keyframes
from shotseek.engine.indexing.report import IndexReport
from shotseek.engine.indexing.transcribing import transcribe_videos
from shotseek.engine.library import shot_cache
from shotseek.engine.library.library import StoredLibrary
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


def catch_up(
    library: StoredLibrary, report: IndexReport, progress: Progress, only: Collection[int] | None = None
) -> None:
    """It needs no `LibraryWriter`, and goes on where it was stopped. Where it cannot, `report.unfinished` says why.

    With `only`, it just embeds the videos that have those ids.
    """
    if not library.catalogue().networks:
        return
    left = "Embedding is unfinished."
    try:
        with FileLock(library.folder / "neural.lock", timeout=0), Host() as host:
            embed_keyframes(library, host, report, progress, only)
            left = f"Transcription is unfinished; to do without it, choose {models.NO_MODEL} as the speech model."
            if only is None:
                transcribe_videos(library, host, report, progress)
    except Timeout:
        report.unfinished = "Another Shotseek is embedding or transcribing this library, so that is left to it."
    except (ShotseekError, OSError) as error:
        report.unfinished = f"{left} {error}"
    catalogue = library.catalogue()
    shot_cache.save(library.folder, catalogue.revision, catalogue.shots)


def outcome_of(report: IndexReport, *, on: bool) -> str:
    """What to say where turning the extra on or off added nothing."""
    if not on:
        return (
            "The neural extra is off for this library. Its embeddings are kept, but nothing uses them until it is on."
        )
    return (
        "Nothing was embedded or transcribed." if report.problems() else "There was nothing new to embed or transcribe."
    )
