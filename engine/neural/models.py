"""Models by name or by folder: finding them, and telling that they are still the same."""

import hashlib
import re
from pathlib import Path

from shotseek.engine.errors import ShotseekError
from shotseek.engine.library.networks import SPEECH, Network
from shotseek.engine.library.records import SourceFile
from shotseek.engine.neural.host import AnyHost
from shotseek.engine.progress import Progress

IMAGE_MODEL = "google/siglip-base-patch16-224"
VIDEO_MODEL = "microsoft/xclip-base-patch32"
SPEECH_MODEL = "openai/whisper-base"
NO_MODEL = "none"
ANY_LANGUAGE = "auto"


def full_name(name: str) -> str:
    """A folder's absolute path, or else a name on the Hugging Face Hub, which may be typed as its page's address."""
    name = name.strip()
    if not name:
        raise ShotseekError(f"A model's name is empty. One looks like {IMAGE_MODEL}.")
    folder = Path(name).expanduser()
    if folder.is_dir() or folder.is_absolute() or name.startswith("."):
        return str(folder.resolve())
    return re.sub(r"^https?://[^/]+/", "", name).rstrip("/")


def fetch(host: AnyHost, name: str, progress: Progress) -> tuple[Path, str]:
    """A model's folder, downloaded if need be, and a fingerprint of its weights."""
    folder = Path(name)
    if not folder.is_absolute():
        folder = host.call(progress, "hub.fetch", name, reports=True)
    elif not (folder / "config.json").is_file():
        raise ShotseekError(f"There is no model in {folder}: name the folder that holds its config.json.")
    weights = [SourceFile.of(path).fingerprint for path in sorted(folder.glob("model*.safetensors"))]
    if not weights:
        raise ShotseekError(f"{name} has no model.safetensors, the only kind of weights that Shotseek loads.")
    return folder, hashlib.blake2b(" ".join(weights).encode(), digest_size=16).hexdigest()


def fetch_same(host: AnyHost, network: Network, progress: Progress) -> Path:
    """The embeddings of one set of weights mean nothing to another."""
    folder, fingerprint = fetch(host, network.name, progress)
    if fingerprint != network.fingerprint:
        raise ShotseekError(
            f"{network.name} has changed since this library used it: `shotseek index LIB --neural` embeds afresh."
        )
    return folder


def speech_network(name: str, language: str) -> Network:
    """Its fingerprint names its transcripts, so another language makes them again, as another model does."""
    return Network(SPEECH, name, f"{name} ({language})" if language else name)


def language_of(network: Network | None) -> str:
    """A speech model's code for it, or nothing where it is detected."""
    return network.fingerprint.removeprefix(network.name).strip(" ()") if network else ""


def fetch_whisper(host: AnyHost, name: str, progress: Progress) -> Path:
    folder = fetch(host, name, progress)[0]
    if b'"whisper"' not in (folder / "config.json").read_bytes():
        raise ShotseekError(f"{name} is not a Whisper model, such as {SPEECH_MODEL}.")
    return folder
