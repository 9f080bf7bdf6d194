"""Mending timestamps that follow the order of decoding, as those of a track copied out of an AVI do."""

from bisect import insort
from collections import deque
from collections.abc import Iterator

import av

_MOST_HELD = 17  # a run of B-frames, and the frame that ends it


class DisplayOrder:
    """Frames leave a decoder in the order of display, so their stamps, sorted, are their times.

    A frame waits only while the decoder holds a packet with an earlier stamp, so rightly stamped ones pass through.
    """

    def __init__(self) -> None:
        self.out_of_turn = False  # whether a packet has had an earlier stamp than the one before it
        self._latest: int | None = None
        self._decoding: set[int] = set()
        self._held: deque[av.VideoFrame] = deque()
        self._stamps: list[int] = []  # of the held frames, in order

    def expect(self, packet: av.Packet | None) -> None:
        if packet and packet.pts is not None:
            self.out_of_turn |= self._latest is not None and packet.pts < self._latest
            self._latest = packet.pts
            if not packet.is_discard:
                self._decoding.add(packet.pts)

    def due(self, frames: list[av.VideoFrame], *, all_of_them: bool) -> Iterator[av.VideoFrame]:
        for frame in frames:
            self._held.append(frame)
            if frame.pts is not None:
                self._decoding.discard(frame.pts)
                insort(self._stamps, frame.pts)
        while self._held:
            if self._held[0].pts is not None:
                awaited = {stamp for stamp in self._decoding if stamp < self._stamps[0]}
                if awaited and not all_of_them and len(self._held) <= _MOST_HELD:
                    return
                self._decoding -= awaited  # those gave no frame
                self._held[0].pts = self._stamps.pop(0)
            yield self._held.popleft()
