"""Every stream, by name. A new one needs its module and its place in this table."""

from shotseek.engine.streams import activity, appearance, blocks, camera, colour, motion, place, pose, sound
from shotseek.engine.streams.actors import described as actors
from shotseek.engine.streams.local import local_motion
from shotseek.engine.streams.stream import Rate, Share, Source, Stream

_MODULES = local_motion, motion, colour, camera, place, pose, blocks, actors, sound, appearance, activity
STREAMS = {module.STREAM.name: module.STREAM for module in _MODULES}


def decoded_streams() -> list[Stream]:
    """Those that are computed as a video is decoded."""
    return [stream for stream in STREAMS.values() if stream.source is not Source.NETWORK]


def single_streams() -> list[str]:
    """Those that a search can be kept to, by any method."""
    return [name for name, stream in STREAMS.items() if stream.rate is Rate.STEP]


def shares() -> dict[str, Share]:
    """By name. The HMM's comes last."""
    found = [share for stream in STREAMS.values() for share in stream.shares]
    return {share.name: share for share in sorted(found, key=lambda share: share is local_motion.ORDER)}


def stream_of(share: str) -> Stream:
    return next(stream for stream in STREAMS.values() if any(each.name == share for each in stream.shares))
