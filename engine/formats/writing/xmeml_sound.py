"""Sound in Final Cut Pro 7 XML, where each channel has a track. Premiere makes one stereo track of a marked pair."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from shotseek.engine.formats.writing.markup import child, fill
from shotseek.engine.formats.writing.sources import SourceClip

_DEPTH, _RATE = 16, 48_000  # bits and samples a second, as Premiere states them for a sequence


class Channel(NamedTuple):
    number: int  # in its file, from 1, through all the streams
    track: int  # of the sequence's sound tracks, from 0
    pair: int  # which of the file's stereo streams it is in, from 1, or 0 if in none


class SoundTracks:
    """Stereo streams lie on pairs of tracks. Below them, every channel of any other stream has a mono track."""

    def __init__(self, audio: Element, sources: Sequence[SourceClip]) -> None:
        paired = [2 * sum(each.channels == 2 for each in source.facts.sound) for source in sources]
        self._paired = max(paired)
        single = max(source.channels - own for source, own in zip(sources, paired, strict=True))
        fill(audio, numOutputChannels=2)
        fill(child(child(audio, "format"), "samplecharacteristics"), depth=_DEPTH, samplerate=_RATE)
        outputs = child(audio, "outputs")
        for index in (1, 2):
            fill(child(fill(child(outputs, "group"), index=index, numchannels=1, downmix=0), "channel"), index=index)
        self.tracks = [
            child(audio, "track", currentExplodedTrackIndex=side, totalExplodedTrackCount=count, premiereTrackType=kind)
            for kind, count, number in (("Stereo", 2, self._paired // 2), ("Mono", 1, single))
            for side in [*range(count)] * number
        ]

    def channels(self, source: SourceClip) -> Iterator[Channel]:
        before, pairs, singles = 0, 0, 0
        for stream in source.facts.sound:
            if stream.channels == 2:
                yield from (Channel(before + side + 1, 2 * pairs + side, pairs + 1) for side in (0, 1))
                pairs += 1
            else:
                first = self._paired + singles
                yield from (Channel(before + each + 1, first + each, 0) for each in range(stream.channels))
                singles += stream.channels
            before += stream.channels

    def close(self) -> None:
        """A track's settings follow its clips."""
        for number, track in enumerate(self.tracks):
            fill(track, enabled="TRUE", locked="FALSE")
            if number < self._paired:
                fill(track, outputchannelindex=number % 2 + 1)


def describe_sound(media: Element, source: SourceClip) -> None:
    before = 0
    for stream in source.facts.sound:
        if not stream.channels:
            continue
        audio = child(media, "audio")
        fill(child(audio, "samplecharacteristics"), depth=_DEPTH, samplerate=stream.rate or _RATE)
        fill(audio, channelcount=stream.channels)
        if stream.channels <= 2:
            fill(audio, layout="stereo" if stream.channels == 2 else "mono")
        for label in ("left", "right") if stream.channels == 2 else ["discrete"] * stream.channels:
            before += 1
            fill(child(audio, "audiochannel"), sourcechannel=before, channellabel=label)
