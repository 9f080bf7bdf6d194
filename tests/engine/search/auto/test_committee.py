import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shotseek.engine.api import Library
from shotseek.engine.search.auto import committee, shot_model


@given(st.integers(1, 5000), st.integers(0, 5000))
def test_every_mark_is_dealt_and_no_svm_has_too_many(wanted, unwanted):
    members = committee.dealt(wanted, unwanted)
    assert all(len(own) and len(own) + len(others) <= committee.MOST_AT_ONCE for own, others in members)
    for count, places in zip((wanted, unwanted), zip(*members, strict=True), strict=True):
        assert np.array_equal(np.unique(np.concatenate(places)), np.arange(count))
    assert len(members) <= 1 + 2 * (wanted + unwanted) // committee.MOST_AT_ONCE
    assert len(members) == 1 or wanted + unwanted > committee.MOST_AT_ONCE


def test_a_committee_learns_from_every_mark(library, monkeypatch):
    sizes, fit = set(), shot_model._fit_svm
    monkeypatch.setattr(committee, "MOST_AT_ONCE", 4)
    monkeypatch.setattr(shot_model, "_fit_svm", lambda *own: (sizes.add(len(own[1].marked_vectors)), fit(*own))[1])
    unlike = [f"{kind}{number}.mp4" for kind in ("sink", "back") for number in range(3)]
    with Library(library.folder) as opened:
        names = [hit.shot.video.stem[:4] for hit in opened.search(["rise0.mp4", "rise1.mp4"], unlike)]
    rises = names.count("rise")
    assert max(sizes) == 4 and rises > 2 and names[:rises] == ["rise"] * rises
