"""What is heard: each step's timbre, how that wavers, and its pitch. A video with no sound track has no rows."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.streams.material import SOUND_RATE, Material
from shotseek.engine.streams.stream import Part, Rate, Share, Source, Stream
from shotseek.engine.timeline import STEPS_PER_SECOND

with deferred_imports():
    from scipy.fft import dct, irfft, rfft

_FRAME, _HOP = 512, 160  # samples
_STRIDE = Rate.LONG_STEP.stride * SOUND_RATE // STEPS_PER_SECOND // _HOP  # frames from one step to the next
_PATCH = 2 * _STRIDE
_BANDS, _CEPSTRA, _WAVERING = 40, 19, 10
_RANGE = 1e-4  # of power, below a patch's loudest band. Less is the recording's noise.
_RATES = (1, 2, 3, 5, 8, 13)  # where each band of modulation begins, in cycles a patch
_OCTAVES = (0, 32, 64, 128)  # bins
_PITCHES = slice(16, 200)  # periods, in samples
_GROUPS = 5  # of bands, for modulation
_TONE = 2 + len(_OCTAVES) + 1
_DESCRIBED = _CEPSTRA + _TONE + _WAVERING + _GROUPS * len(_RATES)
LEVEL, PEAK = _DESCRIBED, _DESCRIBED + 1  # columns: decibels below full scale, and the largest sample
_BARELY_HEARD = -52.0  # decibels
_STEADY, _HUM = 2.5, 25.0  # decibels. A sound that wavers by less must be this much louder, or it is the room's hum.
_FOREGROUND = 20.0  # decibels below a piece's loudest step
UNIT = 24  # of a summary, in its bytes
SUMMARIES = Part("sound-summaries", Rate.PIECE, (_DESCRIBED + _CEPSTRA + _TONE + 4,), np.dtype("i1"))


def _mel_filters() -> np.ndarray:
    """(bins, bands)"""
    edges = 700 * np.expm1(np.linspace(np.log1p(50 / 700), np.log1p(7800 / 700), _BANDS + 2))
    hertz = np.fft.rfftfreq(_FRAME, 1 / SOUND_RATE)
    return np.column_stack([np.interp(hertz, own, [0, 1, 0]) for own in sliding_window_view(edges, 3)]).astype("f4")


_FILTERS = _mel_filters()


def compute(material: Material) -> dict[str, np.ndarray]:
    if material.sound is None:
        return {}
    piece = material.piece
    firsts = np.array(Rate.LONG_STEP.steps_in(piece), int)
    rows = _rows(material.sound, firsts if len(firsts) else np.zeros(1, int))
    return {"sound": rows[: len(firsts)], SUMMARIES.name: np.clip(np.rint(UNIT * _summary(rows)), -127, 127)[None]}


def _rows(samples: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """Each is of a patch around its step, and has values of about unit spread. Nothing beyond the piece is heard."""
    padded = np.pad(samples, (_PATCH // 4 * _HOP + _FRAME // 2, _PATCH * _HOP), "reflect")
    frames, starts = sliding_window_view(padded, _FRAME)[::_HOP], steps * _STRIDE // Rate.LONG_STEP.stride
    power = np.square(np.abs(rfft(frames * (np.hanning(_FRAME) / 128).astype(np.float32))))

    def in_patches(values: np.ndarray) -> np.ndarray:
        return sliding_window_view(values, _PATCH, axis=0)[starts]

    bands = in_patches(power @ _FILTERS)  # (steps, bands, frames)
    totals = bands.sum(axis=1) + 1e-10
    cepstra = dct(np.log(bands + _RANGE * bands.max(axis=(1, 2), keepdims=True) + 1e-10), axis=1, norm="ortho")
    timbre = cepstra[:, 1 : _CEPSTRA + 1].mean(axis=2) * np.arange(1, _CEPSTRA + 1) ** 0.65 / 4
    wavering = 3 * np.log(cepstra[:, :_WAVERING].std(axis=2) + 0.1)

    loudness = np.sqrt(np.sqrt(bands))
    loudness = (loudness - loudness.mean(axis=2, keepdims=True)) / (loudness.mean(axis=(1, 2), keepdims=True) + 1e-6)
    rates = np.add.reduceat(np.abs(rfft(loudness * np.hanning(_PATCH))), _RATES, axis=2)
    modulation = 1.3 * np.log(rates.reshape(len(steps), _GROUPS, -1, len(_RATES)).mean(axis=2) + 0.05)

    spectra = np.log(power + 1e-5 * power.max(axis=1, keepdims=True) + 1e-12)
    pitched = in_patches(irfft(spectra)[:, _PITCHES].max(axis=1))
    combed = np.add.reduceat(np.abs(np.diff(in_patches(spectra)[..., 14:26].mean(axis=2))), _OCTAVES, axis=1)
    sudden = totals.max(axis=1) / totals.mean(axis=1)
    tone = np.log(
        np.column_stack(
            [5 * pitched.mean(axis=1) + 0.05, 3 * pitched.max(axis=1) + 0.03, combed / 20 + 0.05, sudden / 4 + 0.25]
        )
    )

    peaks = np.maximum.reduceat(np.abs(samples), np.minimum(starts * _HOP, len(samples) - 1))
    level = 10 * np.log10(totals.mean(axis=1))
    return np.column_stack([timbre, 2 * tone, wavering, modulation.reshape(len(steps), -1), level, peaks])


def _summary(rows: np.ndarray) -> np.ndarray:
    """Of the steps that stand out from a piece's quiet: their mean and spread, and how the level comes and goes.

    The last value is how well it is heard.
    """
    below = np.maximum(rows[:, LEVEL] - rows[:, LEVEL].max(), -2 * _FOREGROUND)
    weights = 1 / (1 + 10 ** (-(below + _FOREGROUND) / 10))
    mean = np.average(rows[:, :_DESCRIBED], axis=0, weights=weights)
    spread = np.sqrt(np.average(np.square(rows[:, :_DESCRIBED] - mean), axis=0, weights=weights))
    jumps = np.abs(np.diff(below)).sum() / max(len(below) - 1, 1)
    level = rows[:, LEVEL].max() - _HUM * np.exp(-np.square(np.quantile(below, 0.2) / _STEADY))
    envelope = 3 * weights.mean(), below.std() / 5, np.log(jumps + 0.3), _heard(level)
    return np.concatenate([mean, 2 * np.log(2 * spread[: _CEPSTRA + _TONE] + 0.2), envelope])


def _heard(level: np.ndarray) -> np.ndarray:
    return 1 / (1 + 10 ** ((_BARELY_HEARD - level) / 10))


def as_heard(rows: np.ndarray) -> np.ndarray:
    """What is too quiet to hear is all alike."""
    return np.column_stack([rows[:, :_DESCRIBED], (rows[:, LEVEL] - _BARELY_HEARD) / 4]) * _heard(rows[:, [LEVEL]])


def summarised(stored: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From stored summaries to their values, and how much each counts."""
    values = stored / np.float32(UNIT)
    return values[:, :-1], values[:, -1]


STREAM = Stream(
    name="sound",
    version=1,
    source=Source.SOUND,
    rate=Rate.LONG_STEP,
    shape=(_DESCRIBED + 2,),
    compute=compute,
    companions=(SUMMARIES,),
    shares=(Share("sound", 0.5, "what is heard", in_takes=0.4),),
    seen=as_heard,
    least_spread=3.0,
    incidental=True,
)
