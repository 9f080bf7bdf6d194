"""The compiled loops: direction histograms of a piece, and patches of them followed through time."""

import numpy as np

from shotseek.engine.compiled import compiled

CELL = 4  # pixels; the flow has one vector for every 2×2
DIRECTIONS = 8
FLOW, FLOW_X_EDGES, FLOW_Y_EDGES, EDGES = range(4)  # the kinds of histogram
_BINS = 4 * DIRECTIONS


@compiled(inline="always", fastmath=True)
def _vote(histogram: np.ndarray, kind: int, x: np.float32, y: np.float32) -> None:
    """Split a vector between the axis and the diagonal on either side of it. 0 is right, and 2 is down."""
    across, down = abs(x), abs(y)
    axis = (0 if x > 0 else 4) if across > down else (2 if y > 0 else 6)
    diagonal = (1 if x > 0 else 3) if y > 0 else (7 if x > 0 else 5)
    histogram[kind * DIRECTIONS + axis] += abs(across - down)
    histogram[kind * DIRECTIONS + diagonal] += min(across, down) * np.float32(np.sqrt(2))


@compiled("uint8[:,:,:], float32[:,:,:,:]", fastmath=True)
def summed_histograms(grey: np.ndarray, flow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Summed-area tables (steps, rows + 1, columns + 1, 32) of cells, and each cell's squared flow gradient."""
    steps, height, width, _ = flow.shape
    tables = np.zeros((steps, height // 2 + 1, width // 2 + 1, _BINS), np.float32)
    energy = np.zeros((steps, height // 2, width // 2), np.float32)
    for step in range(steps):
        field, picture, table = flow[step], grey[step], tables[step]
        for y in range(height):
            above, below = max(y - 1, 0), min(y + 1, height - 1)
            for x in range(width):
                left, right = max(x - 1, 0), min(x + 1, width - 1)
                cell = table[y // 2 + 1, x // 2 + 1]
                _vote(cell, FLOW, field[y, x, 0], field[y, x, 1])
                for part in range(2):
                    across = field[y, right, part] - field[y, left, part]
                    down = field[below, x, part] - field[above, x, part]
                    _vote(cell, FLOW_X_EDGES + part, across, down)
                    energy[step, y // 2, x // 2] += across * across + down * down
        for y in range(1, 2 * height - 1):
            for x in range(1, 2 * width - 1):
                across = np.float32(picture[y, x + 1]) - np.float32(picture[y, x - 1])
                down = np.float32(picture[y + 1, x]) - np.float32(picture[y - 1, x])
                _vote(table[y // CELL + 1, x // CELL + 1], EDGES, across, down)
        for y in range(1, table.shape[0]):
            for x in range(1, table.shape[1]):
                for index in range(_BINS):
                    table[y, x, index] += table[y, x - 1, index]
            for x in range(1, table.shape[1]):
                for index in range(_BINS):
                    table[y, x, index] += table[y - 1, x, index]
    return tables, energy


@compiled("float32[:,:,:,:], int64[:], float32[:,:], int64", fastmath=True)
def follow(flow: np.ndarray, steps: np.ndarray, places: np.ndarray, length: int) -> np.ndarray:
    """(points, length, 2): where the flow carries each point, in cells, over steps centred on its own."""
    count, height, width, _ = flow.shape
    tracks = np.empty((len(steps), length, 2), np.float32)
    middle = length // 2
    for point in range(len(steps)):
        for way in (1, -1):
            x, y = places[point, 0], places[point, 1]
            for slot in range(middle, length if way > 0 else -1, way):
                tracks[point, slot, 0], tracks[point, slot, 1] = x, y
                field = flow[min(max(steps[point] + slot - middle + min(way, 0), 0), count - 1)]
                from_x, from_y = x, y
                for _ in range(1 if way > 0 else 2):  # going back, the flow that counts is where we land
                    row, column = min(max(int(2 * y), 0), height - 1), min(max(int(2 * x), 0), width - 1)
                    x, y = from_x + way * field[row, column, 0] / CELL, from_y + way * field[row, column, 1] / CELL
    return tracks


@compiled("float32[:,:,:,:], int64[:], float32[:,:,:], int64[:], int64", fastmath=True)
def pool(tables: np.ndarray, steps: np.ndarray, tracks: np.ndarray, sides: np.ndarray, group: int) -> np.ndarray:
    """(points, length / group, 2, 2, 32): histograms of the four squares around each track, `group` steps at a time."""
    count, rows, columns, _ = tables.shape
    points, length, _ = tracks.shape
    pooled = np.zeros((points, length // group, 2, 2, _BINS), np.float32)
    for point in range(points):
        side = sides[point]
        rounding = 0.495 + 0.01 * (point % 2)  # half the ties go each way, so that a mirror image reads the same
        for slot in range(length):
            step = steps[point] + slot - length // 2
            if not 0 <= step < count:
                continue
            table = tables[step]
            x, y = int(np.floor(tracks[point, slot, 0] + rounding)), int(np.floor(tracks[point, slot, 1] + rounding))
            for row in range(2):
                top, bottom = min(max(y + (row - 1) * side, 0), rows - 1), min(max(y + row * side, 0), rows - 1)
                for column in range(2):
                    left = min(max(x + (column - 1) * side, 0), columns - 1)
                    right = min(max(x + column * side, 0), columns - 1)
                    square = pooled[point, slot // group, row, column]
                    for index in range(_BINS):
                        inside = table[bottom, right, index] - table[top, right, index]
                        square[index] += max(inside - table[bottom, left, index] + table[top, left, index], 0)
    return pooled
