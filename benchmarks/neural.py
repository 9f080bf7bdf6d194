"""What the neural extra costs in time, memory and disk, beside indexing without it and beside plain transformers.

FOOTAGE is a folder of videos, some with speech. The peer is what a script would do: the same models with their default
settings, on the same number of keyframes, and on all the sound. Its inputs are decoded off the clock.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from indexing import measure

from shotseek.engine.api import Library
from shotseek.engine.library.embedding_rows import EmbeddingRows
from shotseek.engine.library.library import StoredLibrary
from shotseek.engine.library.transcripts import with_written_text
from shotseek.engine.media.sound import sound
from shotseek.engine.neural.models import IMAGE_MODEL, SPEECH_MODEL
from shotseek.engine.neural.utterances import RATE


def shotseek(*arguments):
    return measure(sys.executable, "-m", "shotseek.main", *arguments)


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def timed(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def peer(keyframes, sounds):
    """Seconds to embed and to transcribe. Like ours, each includes importing the libraries and loading its model."""
    began = time.perf_counter()
    import torch
    from transformers import AutoImageProcessor, AutoModel, pipeline

    importing = time.perf_counter() - began

    def embed():
        model, processor = AutoModel.from_pretrained(IMAGE_MODEL), AutoImageProcessor.from_pretrained(IMAGE_MODEL)
        for batch in np.array_split(np.zeros((keyframes, 224, 224, 3), np.uint8), -(-keyframes // 16)):
            with torch.no_grad():
                model.get_image_features(**processor(list(batch), return_tensors="pt"))

    def transcribe():
        recognise = pipeline("automatic-speech-recognition", SPEECH_MODEL)
        for samples in sounds:
            recognise(samples, return_timestamps=True, generate_kwargs={"num_beams": 1})

    return importing + timed(embed), importing + timed(transcribe)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("footage", type=Path)
    footage = parser.parse_args().footage
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "library")
        plain, size = shotseek("index", folder, footage), megabytes(folder)
        embedding = shotseek("index", folder, "--speech-model", "none")
        speech = shotseek("index", folder, "--speech-model", SPEECH_MODEL)
        added, searching = megabytes(folder) - size, shotseek("search", folder, "--text", "a car")
        with Library(folder) as library:
            library.search(text="a car")
            later = np.median([timed(library.search, text=text) for text in ("a dog", "two people", "snow at night")])
        with StoredLibrary(folder) as stored:
            catalogue = stored.catalogue()
            keyframes, hours = len(EmbeddingRows.in_use(catalogue).times), catalogue.seconds.sum() / 3600
            written = with_written_text(stored)
        blocks = [list(sound(each.path, 0, 1e6, RATE)) for each in catalogue.videos.values() if each.id not in written]
    sounds = [np.concatenate(each).mean(axis=1, dtype=np.float32) / np.float32(1 << 15) for each in blocks if each]
    peers = peer(keyframes, sounds)

    print(f"{60 * hours:.1f} minutes of footage, {keyframes} keyframes, {sum(map(len, sounds)) / RATE:.0f} s of sound.")
    print(f"Indexing without the extra: {plain[0]:.1f} s, {plain[1]:.0f} MB, and {size:.1f} MB of disk.")
    for name, (seconds, memory), theirs in zip(("Embedding", "Transcribing"), (embedding, speech), peers, strict=True):
        print(f"{name}: {seconds:.1f} s, {memory:.0f} MB. The peer: {theirs:.1f} s. Ratio: {seconds / theirs:.2f}")
    print(f"They add {added:.2f} MB of disk, or {added / hours:.1f} MB an hour.")
    print(f"A first description: {searching[0]:.1f} s, {searching[1]:.0f} MB. A later one: {later:.2f} s.")
    print(f"Indexing with the extra, over indexing without: {(plain[0] + embedding[0] + speech[0]) / plain[0]:.1f}")


if __name__ == "__main__":
    main()
