"""Downloading models from the Hugging Face Hub, into its own cache."""

import io
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import errors, snapshot_download
from tqdm import tqdm

from shotseek.engine.errors import ShotseekError
from shotseek.engine.progress import Progress

# No code, no pickles, and no copies of the weights for other runtimes.
_FILES: dict[str, Any] = {
    "allow_patterns": ["*.json", "*.txt", "*.model", "model*.safetensors"],
    "ignore_patterns": "*/*",
}


def fetch(name: str, progress: Progress) -> Path:
    """One that is in the cache needs no connection."""
    try:
        with suppress(errors.LocalEntryNotFoundError):
            return Path(snapshot_download(name, local_files_only=True, **_FILES))
        return _download(name, progress)
    except Exception as error:
        raise ShotseekError(_advice(name, error)) from None


def _download(name: str, progress: Progress) -> Path:
    progress.report(f"Looking for {name}")
    size = sum(file.file_size for file in snapshot_download(name, dry_run=True, **_FILES) if file.will_download)
    stage, done = f"Downloading {size / 1e6:,.0f} MB: {name}", 0

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            nonlocal done
            done = max(done, self.n if self.unit == "B" else 0)
            progress.report(stage, min(1, done / (size or 1)))

    return Path(snapshot_download(name, tqdm_class=Bar, **_FILES))


def _advice(name: str, error: BaseException) -> str:
    cause = error.__cause__ if isinstance(error, errors.DryRunError) else error
    status = cause.response.status_code if isinstance(cause, errors.HfHubHTTPError) else None
    if isinstance(cause, errors.HFValidationError) or status in (401, 403, 404):
        return f"{name} is neither a folder nor a model that the Hugging Face Hub offers you: check its name."
    if isinstance(cause, OSError) and cause.filename:
        return f"Cannot save {name} at {cause.filename} ({cause.strerror}): set HF_HOME to a folder with room."
    return f"Cannot download {name}: connect to the internet and try again, or name a folder that holds the model."
