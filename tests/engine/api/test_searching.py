import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM

from shotseek.engine import api


def test_shots_can_be_named_in_any_way_and_a_ranking_is_a_sequence(indexed):
    with api.Library(indexed) as library:
        shot = library.shots()[5]
        rankings = [
            library.search(name) for name in (shot, api.Hit(1, 0, shot), shot.id, shot.video, [shot.video.name])
        ]
    assert all(list(ranking) == rankings[0][:] for ranking in rankings)
    assert [hit.rank for hit in rankings[0]] == list(range(1, 19))
    assert rankings[0][-1].rank == 18
    assert all(isinstance(model, GMMHMM) for model in rankings[0].models())
    assert np.array_equal(rankings[0].align(shot).states, rankings[1].align(shot.id).states)


def test_a_baseline_has_no_alignment(indexed):
    with api.Library(indexed) as library, pytest.raises(api.ShotseekError, match="no HMM"):
        library.search(1, settings=api.Settings(method="rbf")).align(1)


def test_a_shot_from_another_library_is_refused(indexed, clips, tmp_path):
    with api.Library(tmp_path / "other", create=True) as other, api.Library(indexed) as library:
        other.index(clips / "rise0.mp4")
        with pytest.raises(api.ShotseekError, match="another library"):
            library.search(other.shots()[0])
