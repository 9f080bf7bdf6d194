"""Takes in which a square does one thing after another before a still backdrop."""

import numpy as np
from footage import scenery

RATE = 10


def acted(script, seed=0, *, left=0):
    """`script` is of (ways, seconds). Each letter is one way of shaking, and a dash is rest.

    A capital does the same `left` pixels further to the left.
    """
    backdrop, square = scenery(seed, contrast=0.6), scenery(1000, (36, 36), contrast=2)
    for ways, seconds in script:
        for way in ways:
            for turn in np.linspace(0, 2 * np.pi, RATE * seconds // len(ways), endpoint=False):
                swing = round(12 * np.sin(turn))
                x, y = {"-": (0, 0), "a": (swing, 0), "d": (0, swing), "z": (swing, swing)}[way.lower()]
                x -= left * way.isupper()
                picture = backdrop.copy()
                picture[42 + y : 78 + y, 62 + x : 98 + x] = square
                yield picture
