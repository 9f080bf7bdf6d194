import numpy as np
import pytest
from footage import action, movement_of, scenery
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from shotseek.engine.progress import Progress
from shotseek.engine.streams.local import vectors
from shotseek.engine.streams.local.codebook import halves, rejoined
from shotseek.engine.streams.local.learning import learn_vocabulary
from shotseek.engine.streams.local.points import MIRRORS, find_points
from shotseek.engine.streams.local.vectors import VECTOR_PARTS
from shotseek.engine.streams.local.vocabulary import STEP_SIZE, Vocabulary, step_edges


def frames(kind, seed):
    return list(action(kind, seed, frames=18))


@pytest.fixture(scope="module")
def vocabulary():
    sample = [find_points(movement_of(*frames(kind, seed))) for kind in ("rise", "sink", "back") for seed in (1, 2)]
    return learn_vocabulary(sample, Progress())


def encode(vocabulary, movement):
    return vocabulary.encode(find_points(movement), movement, first_step=0)


def cosines(vocabulary, first, second):
    parts = [
        [vector[part] for part in VECTOR_PARTS.values()]
        for vector in (encode(vocabulary, movement_of(*each)).vector * 1.0 for each in (first, second))
    ]
    return {
        name: one @ other / np.linalg.norm(one) / np.linalg.norm(other)
        for name, one, other in zip(VECTOR_PARTS, *parts, strict=True)
    }


def test_a_mirror_image_differs_in_direction_alone(vocabulary):
    found = cosines(vocabulary, frames("rise", 5), [frame[:, ::-1].copy() for frame in frames("rise", 5)])
    assert found.pop("direction") < -0.6
    assert min(found.values()) > 0.7


@pytest.mark.parametrize(
    "spoil",
    [lambda frame, _: frame // 6, lambda frame, step: np.roll(frame, (step % 3, 2 * (step % 2)), axis=(0, 1))],
    ids=["dark", "shaken"],
)
def test_spoiled_footage_stays_nearer_to_its_own_action_than_to_another(vocabulary, spoil):
    spoiled = [spoil(frame, step) for step, frame in enumerate(frames("rise", 5))]
    own, other = (cosines(vocabulary, spoiled, frames(kind, 6))["motion"] for kind in ("rise", "sink"))
    assert own > other + 0.1


def test_the_points_credits_add_up_to_the_score(vocabulary):
    points = find_points(movement_of(*frames("rise", 5)))
    vector = vectors.piece_vector(points, vocabulary.books, np.zeros((1, 4))).astype(float)
    direction = vector + np.random.default_rng(0).normal(0, 10, len(vector))
    direction[VECTOR_PARTS["scene"].start :] = 0
    assert_allclose(vectors.point_credits(points, vocabulary.books, direction).sum(), vector @ direction, rtol=0.01)


@pytest.mark.parametrize(
    "pictures", [[scenery(0) * 0], [scenery(0, (32, 900))] * 2, frames("rise", 0)], ids=["black", "tall", "usual"]
)
def test_a_vocabulary_from_any_one_piece_encodes_any_other(pictures):
    learned = learn_vocabulary([find_points(movement_of(*pictures)).compact()], Progress())
    movement = movement_of(*frames("sink", 3))
    encoded, again = encode(learned, movement), encode(Vocabulary.from_bytes(learned.to_bytes()), movement)
    assert encoded.steps.shape == (9, STEP_SIZE)
    assert np.abs(encoded.steps).max() < 1e3 and encoded.vector.any()
    assert np.array_equal(encoded.vector, again.vector) and np.array_equal(encoded.steps, again.steps)


def test_codes_give_the_vectors_products_within_the_samples_span(vocabulary):
    encoded = [encode(vocabulary, movement_of(*frames(kind, 1))) for kind in ("rise", "sink", "back")]
    direction = encoded[0].vector - encoded[1].vector.astype(float)
    exact = np.array([each.vector @ direction for each in encoded])
    brief = np.array([each.code @ vocabulary.code_direction(direction) for each in encoded])
    assert_allclose(brief - brief.mean(), exact - exact.mean(), atol=0.02 * np.ptp(exact))


def test_mirroring_twice_changes_nothing_and_halves_rejoin():
    assert all(np.array_equal(mirror[mirror], np.arange(len(mirror))) for mirror in MIRRORS.values())
    random = np.random.default_rng(0)
    values, parity = random.normal(size=(32, 5)), random.choice([-1, 1], 5)
    assert_allclose(rejoined(*halves(values, parity), parity), values)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=6))
def test_however_a_video_is_cut_its_steps_fill_its_timeline(lengths):
    firsts = np.cumsum([0, *lengths])
    counts = [len(step_edges(first, length)) - 1 for first, length in zip(firsts, lengths, strict=False)]
    assert np.cumsum(counts).tolist() == [(end + 1) // 2 for end in firsts[1:]]
