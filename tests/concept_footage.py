"""Pictures and words with known concepts in them."""

import cv2
import numpy as np
from footage import scenery, write_video

from shotseek.engine.evaluation.measures import average_precision

LABELLED, UNLABELLED = range(36), range(36, 54)  # the stills, by number
REEL = [{"sun"}, {"water"}, set(), {"fence"}]
SEEN = ("fence", "sun", "water")
HEARD = "finance"  # nothing in the picture tells it

_MONEY = ["shares", "bank", "market", "profit", "trade"]
_OTHER = ["morning", "people", "village", "story", "children", "road", "evening", "music"]


def picture(concepts, seed):
    """A fence fills the left third, the sun is at the top right, and water is at the bottom right."""
    random = np.random.default_rng(seed)
    drawn = scenery(seed, contrast=0.5)
    if "water" in concepts:
        ripples = 35 * np.sin(np.arange(48) * random.uniform(0.8, 1) + seed)
        drawn[72:, 69:] = np.add.outer(ripples, random.normal((190, 110, 50), 3))[:, None]
    if "fence" in concepts:
        drawn[:, :46] = np.where((np.arange(46) + seed) // 4 % 2, 235, 30)[:, None]
    if "sun" in concepts:
        cv2.circle(drawn, (int(random.integers(120, 132)), 24), 27, (30, 220, 250), -1)
    return drawn


def shown(number):
    """The concepts of a still. In any nine running, each is in three, and none tells anything about another."""
    first, second = divmod(number, 3)
    digits = (first, second, first + second, first + 2 * second + 1)
    return {name for name, digit in zip((*SEEN, HEARD), digits, strict=True) if digit % 3 == 0}


def words(concepts, seed):
    random = np.random.default_rng(seed)
    return " ".join([*random.choice(_OTHER, 4), *random.choice(_MONEY if HEARD in concepts else _OTHER, 3)])


def write_still(path, concepts, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture(concepts, seed))
    return path


def write_reel(path, shots, seed):
    """A second for each set of concepts."""
    return write_video(
        path, (picture(each, seed + place) for place, each in enumerate(shots) for _ in range(10)), rate=10
    )


def still_name(number):
    return f"still{number:02}.png"


def with_concept(concept, numbers):
    return [still_name(number) for number in numbers if concept in shown(number)]


def precision_on_unlabelled(library, concept):
    """The AP of a search through the API, over the stills that are never labelled."""
    names = [hit.shot.video.name for hit in library.search(concept=concept)]
    wanted, pool = with_concept(concept, UNLABELLED), set(map(still_name, UNLABELLED))
    return average_precision(np.array([name in wanted for name in names if name in pool]), len(wanted))
