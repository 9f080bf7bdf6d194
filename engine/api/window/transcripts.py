"""What is said in a video, and where a search's words are in it."""

from dataclasses import replace

from shotseek.engine.api.library import Library
from shotseek.engine.library.transcripts import Cue, load_transcript, load_versions
from shotseek.engine.search.highlights import Places, find_words

__all__ = ["Places", "transcript_with"]


def transcript_with(library: Library, video_id: int, said: str) -> tuple[list[Cue], list[Places]]:
    """Cues of one line each, and the words' places in them. Of several transcripts, the one that has the words most."""
    stored, found = library._stored, []
    for cues in (said and load_versions(stored, video_id)) or [load_transcript(stored, video_id)]:
        lines = [replace(cue, text=" ".join(cue.text.split())) for cue in cues]
        found.append((lines, find_words(said, [line.text for line in lines])))
    return max(found, key=lambda version: sum(map(len, version[1])))
