import pytest
from pympi import Eaf

from shotseek.engine.api import ShotseekError


def document(media="file:///Volumes/old/rise0.mp4", origin=None, **tiers):
    """A tier is a list of annotations, and perhaps before them its participant."""
    eaf = Eaf()
    eaf.remove_tier("default")
    if media:
        eaf.add_linked_file(media, mimetype="video/mp4", time_origin=origin)
    for name, annotations in tiers.items():
        eaf.add_tier(name, part=annotations[0] if isinstance(annotations[0], str) else None)
        for annotation in annotations[isinstance(annotations[0], str) :]:
            eaf.add_annotation(name, *annotation)
    return eaf


def bring(coder, eaf, *arguments, name="take.eaf", **options):
    eaf.to_file(str(path := coder.folder / name))
    return coder.library.import_labels(path, *arguments, **options)


def test_tiers_become_groups_subjects_or_behaviours(coder):
    eaf = document(
        origin=100,
        Posture=["Ann", (0, 500, "Sit"), (500, 900, " Stand\n"), (900, 1000, "")],
        left=[(0, 300, "hold")],
        right=[(200, 400, "Hold")],
        Laughing=[(600, 700, "")],
    )
    outcome = bring(coder, eaf)
    assert coder.labels() == [
        ("rise0", 0.1, 0.4, "left: hold"),
        ("rise0", 0.1, 0.6, "ann: sit"),
        ("rise0", 0.3, 0.5, "right: hold"),
        ("rise0", 0.6, 1.0, "ann: stand"),
        ("rise0", 0.7, 0.8, "laughing"),
    ]
    assert ("Stand", "Ann", "Posture", False, "") in coder.ethogram() and '1 annotation of "Posture"' in str(outcome)


def test_free_text_is_left_out_but_a_tier_that_refers_to_it_has_its_times(coder):
    eaf = document(speech=[(40 * each, 40 * each + 40, f"word {each}") for each in range(30)])
    eaf.add_linguistic_type("symbolic", "Symbolic_Association", timealignable=False)
    eaf.add_tier("act", "symbolic", parent="speech")
    eaf.add_ref_annotation("act", "speech", 220, "Question")
    assert '"speech": it looks like free text' in str(bring(coder, eaf))
    assert coder.labels() == [("rise0", 0.2, 0.24, "question")]
    assert bring(coder, eaf, only="speech", name="again.eaf").summary.startswith("Imported 30 events")


@pytest.mark.parametrize(
    ("media", "name", "video"),
    [
        ("file:///C:/a%20b/rise%31.wav", "x.eaf", None),
        (None, "rise1.eaf", None),
        ("file:///gone.mp4", "x.eaf", "rise1"),
    ],
)
def test_the_video_is_found_by_its_sound_file_the_documents_name_or_the_caller(coder, media, name, video):
    bring(coder, document(media, one=[(0, 500, "a")], two=[(0, 400, "b")]), video, name=name)
    assert coder.labels() == [("rise1", 0, 0.4, "b"), ("rise1", 0, 0.5, "a")]


def test_a_tier_is_the_same_subject_throughout_a_folder(coder):
    (folder := coder.folder / "coded").mkdir()
    document("rise0.mp4", left=[(0, 300, "hold")], right=[(0, 200, "hold")]).to_file(str(folder / "a.eaf"))
    document("rise1.mp4", left=[(0, 300, "hold")]).to_file(str(folder / "b.eaf"))
    (folder / "animals.csv").write_text("name,weight\nAda,3\n")
    assert "animals.csv" in str(coder.library.import_labels(folder))
    assert [each[3] for each in coder.labels()] == ["right: hold", "left: hold", "left: hold"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "bb">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "has a DOCTYPE"),
        ("<ANNOTATION_DOCUMENT><TIER", "is damaged"),
        ("<xmeml/>", "XML of another kind"),
        ('<ANNOTATION_DOCUMENT><HEADER TIME_UNITS="PAL-frames"/></ANNOTATION_DOCUMENT>', "Only milliseconds"),
        ('<?xml version="1.0" encoding="none"?><a/>', "is damaged"),
        (
            (
                '<ANNOTATION_DOCUMENT><TIER TIER_ID="t"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a" '
                'ANNOTATION_REF="a"/></ANNOTATION></TIER></ANNOTATION_DOCUMENT>'
            ),
            "no times of their own",
        ),
    ],
    ids=range(6),
)
def test_a_bad_document_is_refused_with_its_cause(coder, text, cause):
    with pytest.raises(ShotseekError, match=cause):
        coder.bring("rise0.eaf", text)
