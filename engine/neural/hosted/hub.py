"""Downloading models from the Hugging Face Hub, into its own cache."""

import io
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import errors, hf_hub_download, model_info
from tqdm import tqdm

from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

# No code, no pickles, and no copies of the weights for other runtimes. The weights come last.
_FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")


def fetch(name: str, progress: Progress) -> Path:
    """One that is in the cache needs no connection."""
    try:
        with suppress(errors.LocalEntryNotFoundError):
            if _is_whole(folder := Path(hf_hub_download(name, "config.json", local_files_only=True)).parent):
                return folder
        return _download(name, progress)
    except Exception as error:
        raise ShotseekError(_advice(name, error)) from None


def _is_whole(folder: Path) -> bool:
    shards = [path.stem.split("-") for path in folder.glob("model-*-of-*.safetensors")]
    return (folder / "model.safetensors").exists() or any(int(each[-1]) == len(shards) for each in shards)


def _download(name: str, progress: Progress) -> Path:
    """File by file, since some mirrors cannot list a snapshot."""
    progress.report(f"Looking for {name}")
    listed = sorted(each.rfilename for each in model_info(name).siblings or () if "/" not in each.rfilename)

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if (size := self.total or 0) > 1e7:
                progress.report(f"Downloading {size / 1e6:,.0f} MB: {name}", min(1, self.n / size))

    for file in (file for pattern in _FILES for file in listed if fnmatch(file, pattern)):
        hf_hub_download(name, file, tqdm_class=Bar)
    return Path(hf_hub_download(name, "config.json", local_files_only=True)).parent


def _advice(name: str, cause: BaseException) -> str:
    status = cause.response.status_code if isinstance(cause, errors.HfHubHTTPError) else None
    if isinstance(cause, errors.HFValidationError) or status in (401, 403, 404):
        return f"{name} is neither a folder nor a model that the Hugging Face Hub offers you: check its name."
    if isinstance(cause, OSError) and cause.filename:
        return f"Cannot save {name} at {cause.filename} ({cause.strerror}): set HF_HOME to a folder with room."
    return f"Cannot download {name}: connect to the internet and try again, or name a folder that holds the model."
