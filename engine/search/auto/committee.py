"""Many marks are dealt among several SVMs, whose mean is the model. So time and memory grow only as the marks do."""

import numpy as np

MOST_AT_ONCE = 1024  # marks. A kernel grows with their square.


def dealt(wanted: int, unwanted: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each SVM, the places of its wanted and of its unwanted marks. A kind that is scarce goes whole to each."""
    room = min(wanted, max(MOST_AT_ONCE // 2, MOST_AT_ONCE - unwanted))
    rooms = room, max(1, MOST_AT_ONCE - room)
    turns = [max(1, -(-count // own)) for count, own in zip((wanted, unwanted), rooms, strict=True)]
    return [
        (np.arange(place % turns[0], wanted, turns[0]), np.arange(place % turns[1], unwanted, turns[1]))
        for place in range(max(turns))
    ]
