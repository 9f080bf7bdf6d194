"""Quiet sound for each kind of scene, made from filtered noise and a few tones."""

from collections.abc import Callable

import numpy as np

from shotseek.engine.deferring import deferred_imports
from shotseek.engine.demo.script import Scene

with deferred_imports():
    from scipy import fft

SAMPLE_RATE = 22_050
_LOUDNESS = 0.05  # RMS of full scale, at a level of 1
_FADE_SECONDS = 0.02  # keeps a cut from clicking

Sound = Callable[[Scene, np.ndarray, np.random.Generator], np.ndarray]  # takes each sample's time in seconds


def synthesise(sound: Sound, scene: Scene, samples: int) -> np.ndarray:
    """(samples,) float32"""
    random = np.random.default_rng(scene.seed)
    times = np.arange(samples) / SAMPLE_RATE
    fade = np.minimum(np.minimum(times, times[::-1]) / _FADE_SECONDS, 1)
    return (_LOUDNESS * fade * sound(scene, times, random)).astype(np.float32)


def _noise(times: np.ndarray, hertz: float, random: np.random.Generator) -> np.ndarray:
    """Of unit RMS, and dull above `hertz`."""
    length = fft.next_fast_len(len(times), real=True)
    response = 1 / (1 + (fft.rfftfreq(length, 1 / SAMPLE_RATE) / hertz) ** 2)
    noise = fft.irfft(fft.rfft(random.standard_normal(length)) * response, length)[: len(times)]
    return noise / noise.std()


def _tone(hertz: np.ndarray) -> np.ndarray:
    return np.sin(2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE)


def _course(times: np.ndarray, *levels: float) -> np.ndarray:
    """A line through levels that are evenly spaced over the scene."""
    return np.interp(times, np.linspace(0, times[-1], len(levels)), levels)


def _jet(times: np.ndarray, power: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return power * (_noise(times, 420, random) + 0.06 * _tone(1500 + 1100 * power))


def wind(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return _noise(times, 300, random) * _course(times, *random.uniform(0.1, 0.3, 5))


def full_thrust(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return _jet(times, _course(times, 0.45, 0.85, 1.2, 1.1, 0.7), random)


def touchdown(scene: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    squeal = np.exp(-(((times - scene.moment * scene.seconds - 0.06) / 0.06) ** 2)) * _noise(times, 2500, random)
    return _jet(times, _course(times, 0.4, 0.5, 0.4, 0.9, 0.6), random) + squeal


def idling(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return _jet(times, _course(times, 0.3, 0.4, 0.3), random)


def going_by(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return _noise(times, 520, random) * _course(times, 0.2, 0.45, 0.8, 0.5, 0.2)


def clatter(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    joints = sum(np.exp(-35 * ((times + delay) % 0.6)) for delay in (0, 0.13))
    return _noise(times, 350, random) * (0.45 + 1.2 * joints)


def waves(_: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return _noise(times, 1100, random) * (0.25 + 0.15 * np.sin(2.2 * times))


def birdsong(scene: Scene, times: np.ndarray, random: np.random.Generator) -> np.ndarray:
    call = np.minimum(times % 0.7 / 0.16, 1)
    return wind(scene, times, random) + 0.25 * np.sin(np.pi * call) * _tone(2700 - 900 * call)
