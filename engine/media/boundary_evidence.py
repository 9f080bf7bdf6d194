"""How tiny pictures differ, before and after allowing for motion and light."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

UNRELATED = 0.7  # the usual `Match.unlike` of two different scenes
_MIDDLE = np.s_[8:-8, 10:-10]  # clear of bars and corner logos
_LEAST_CONTRAST = 12.0  # grey levels; below this, noise would pass for change
_BLACK, _WHITE = 14, 235  # grey levels
_FLAT, _FAINT = 2.0, 7.0  # the contrast of a blank picture: of any colour, and of a black or white one
_BAR_LEVEL = 20  # grey levels; a row or column no brighter is a black bar
_LEAST_SIDE = 20  # pixels left between bars, for the flow to work on
_NOISE = 3.0  # grey levels of detail that mean nothing
_SURROUNDINGS = (7, 7)  # pixels over which light is taken to be even
_MID_GREY, _TEXTURE_GAIN = 128, 50  # put texture into bytes
_FULL_TEXTURE = 25  # its spread in bytes; two pictures that both have less cannot be told apart by it
_COMPARED = 10  # glimpses on each side, at most, in the search for a scene that returns
_CLOSER = 0.85  # of a change; a pair that differs by more is no sign of a return
_SAME_SCENE, _SAME_SCENE_SLOPE = 0.8, 0.4  # the closer a pair's colours, the less its texture need agree
_FLOW_RANGE = 2  # pixels; a longer shift of the whole picture is taken out before the flow


class Glimpse:
    def __init__(self, start: int, seconds: float, picture: np.ndarray, previous: "Glimpse | None") -> None:
        self.start, self.seconds, self.picture = start, seconds, picture
        level, self.contrast = (sum(each.ravel().tolist()) / 3 for each in cv2.meanStdDev(picture[_MIDDLE]))
        self.blank = self.contrast < (_FLAT if _BLACK < level < _WHITE else _FAINT)
        self.step = change(previous, self) if previous else 0.0


def distance(first: Glimpse, second: Glimpse) -> float:
    """In grey levels."""
    return cv2.norm(first.picture, second.picture, cv2.NORM_L1) / first.picture.size


def change(first: Glimpse, second: Glimpse) -> float:
    """As a share of the pictures' contrast: about 0.5 for unrelated ones."""
    return distance(first, second) / (first.contrast + second.contrast + 2 * _LEAST_CONTRAST)


def detail(glimpse: Glimpse) -> float:
    """The energy of the edges. An even mix of two pictures has half of their mean."""
    middle = glimpse.picture[_MIDDLE]
    return cv2.norm(middle[1:, 1:], middle[:-1, :-1], cv2.NORM_L2SQR) + middle.size


def correlation(first: Glimpse, second: Glimpse) -> float:
    """Near 1 if only the light has changed."""
    return float(cv2.matchTemplate(first.picture[_MIDDLE], second.picture[_MIDDLE], cv2.TM_CCOEFF_NORMED)[0, 0])


def patchwork(early: Glimpse, middle: Glimpse, late: Glimpse) -> float:
    """1 if every pixel of `middle` is that of one end or the other, as in a wipe; about 0 for a mix or motion."""
    nearer = cv2.min(cv2.absdiff(middle.picture, early.picture), cv2.absdiff(middle.picture, late.picture))
    return 1 - 2 * cv2.norm(nearer, cv2.NORM_L1) / (cv2.norm(early.picture, late.picture, cv2.NORM_L1) + 1)


@dataclass(frozen=True)
class Match:
    unlike: float  # 0 if the texture is the same once motion and light are allowed for
    left: float  # grey levels of difference that motion does not explain


@dataclass(frozen=True)
class Candidate:
    glimpse: Glimpse
    strength: float  # 1 is enough at the usual sensitivity
    half_span: float = 0.0  # seconds


class RecentGlimpses:
    """The last few seconds of glimpses, by time."""

    def __init__(self) -> None:
        self.glimpses: list[Glimpse] = []
        self._seconds: list[float] = []
        self._matches: dict[tuple[int, int], Match] = {}
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setPatchStride(6)
        self._flow.setGradientDescentIterations(8)

    def add(self, start: int, seconds: float, picture: np.ndarray) -> None:
        self.glimpses.append(Glimpse(start, seconds, picture, self.glimpses[-1] if self.glimpses else None))
        self._seconds.append(seconds)

    def forget(self, before: float) -> int:
        """Returns how many glimpses were dropped."""
        count = self.index(before)
        del self.glimpses[:count], self._seconds[:count]
        self._matches = {pair: match for pair, match in self._matches.items() if pair[0] >= self.glimpses[0].start}
        return count

    def index(self, seconds: float) -> int:
        """Of the glimpse on show then, or else of the first."""
        return max(0, bisect_right(self._seconds, seconds) - 1)

    def at(self, seconds: float) -> Glimpse:
        return self.glimpses[self.index(seconds)]

    def between(self, first: float, last: float) -> list[Glimpse]:
        return self.glimpses[bisect_left(self._seconds, first) : bisect_right(self._seconds, last)]

    def match(self, early: Glimpse, late: Glimpse) -> Match:
        """Far slower than `change`: for candidates only."""
        pair = early.start, late.start
        if pair not in self._matches:
            self._matches[pair] = self._match(*_without_bars(early.picture, late.picture))
        return self._matches[pair]

    def returns(self, before: list[Glimpse], after: list[Glimpse], apparent: float) -> bool:
        """Whether a scene comes back after an `apparent` change, as it does after a flash or a passer-by."""
        pairs = list(product(_spread(before), _spread(after)))
        if not pairs:
            return False
        closest = min(pairs, key=lambda pair: change(*pair))
        share = change(*closest) / apparent
        return share < _CLOSER and self.match(*closest).unlike < _SAME_SCENE - _SAME_SCENE_SLOPE * share

    def _match(self, early: np.ndarray, late: np.ndarray) -> Match:
        textures = _texture(early), _texture(late)
        best = self._follow(early, late, *textures)
        x, y = _shift(*textures)
        if max(abs(x), abs(y)) > _FLOW_RANGE:
            source, target = _overlap(early, -x, -y), _overlap(late, x, y)
            shifted = self._follow(source, target, _overlap(textures[0], -x, -y), _overlap(textures[1], x, y))
            best = min(best, shifted, key=lambda match: match.unlike)
        return best

    def _follow(self, early: np.ndarray, late: np.ndarray, source: np.ndarray, target: np.ndarray) -> Match:
        source, target = (cv2.convertScaleAbs(each, alpha=_TEXTURE_GAIN, beta=_MID_GREY) for each in (source, target))
        places: np.ndarray = cv2.blur(self._flow.calc(source, target, None), _SURROUNDINGS)  # type: ignore[call-overload]
        places[..., 0] += np.arange(source.shape[1], dtype=np.float32)
        places[..., 1] += np.arange(source.shape[0], dtype=np.float32)[:, None]
        target, late = (
            cv2.remap(each, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
            for each in (target, late)
        )
        spreads = [float(cv2.meanStdDev(each)[1][0, 0]) for each in (source, target)]
        apart = cv2.norm(source, target, cv2.NORM_L2SQR) / source.size - (spreads[0] - spreads[1]) ** 2
        trust = min(1, max(spreads) / _FULL_TEXTURE)
        return Match(trust * apart / (2 * spreads[0] * spreads[1] + 1), cv2.norm(early, late, cv2.NORM_L1) / early.size)


def _spread(glimpses: list[Glimpse]) -> list[Glimpse]:
    shown = [glimpse for glimpse in glimpses if not glimpse.blank]
    return shown[:: len(shown) // _COMPARED + 1]


def _without_bars(early: np.ndarray, late: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    lit = cv2.cvtColor(cv2.max(early, late), cv2.COLOR_BGR2GRAY) > _BAR_LEVEL
    x, y, width, height = cv2.boundingRect(lit.view(np.uint8))
    rows = slice(y + 1, y + height - 1) if height >= _LEAST_SIDE else slice(None)
    columns = slice(x + 1, x + width - 1) if width >= _LEAST_SIDE else slice(None)
    return early[rows, columns], late[rows, columns]


def _texture(picture: np.ndarray) -> np.ndarray:
    """Detail over local contrast, so that light does not matter and a logo counts only for its area."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    detail = cv2.GaussianBlur(grey, (3, 3), 0.6) - cv2.blur(grey, _SURROUNDINGS)
    return detail / np.sqrt(cv2.blur(detail * detail, _SURROUNDINGS) + _NOISE**2)


def _shift(early: np.ndarray, late: np.ndarray) -> tuple[int, int]:
    """The move of the whole picture that fits best, up to a third of its width and a quarter of its height."""
    height, width = early.shape
    down, across = height // 4, width // 3
    size = cv2.getOptimalDFTSize(height + down), cv2.getOptimalDFTSize(width + across)
    padded = np.zeros((2, *size), np.float32)
    padded[0, :height, :width], padded[1, down : down + height, across : across + width] = early, late
    spectrum = cv2.mulSpectrums(cv2.dft(padded[1]), cv2.dft(padded[0]), 0, conjB=True)
    x, y = cv2.minMaxLoc(cv2.idft(spectrum, flags=cv2.DFT_REAL_OUTPUT)[: 2 * down + 1, : 2 * across + 1])[3]
    return x - across, y - down


def _overlap(picture: np.ndarray, x: int, y: int) -> np.ndarray:
    return picture[max(y, 0) : len(picture) + min(y, 0), max(x, 0) : picture.shape[1] + min(x, 0)]
