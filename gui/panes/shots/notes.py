"""What the lists say about themselves: where an order comes from, or why there is nothing in it."""

from shotseek.engine.phrases import counted
from shotseek.gui.state.listing import Listing
from shotseek.gui.state.session import Session


def why_no_shots(session: Session) -> str:
    if session.catalogue and len(session.catalogue.shots):
        return "The filters leave no shots."
    if session.indexing.busy:
        return "Indexing. Shots appear here as each video is finished."
    return "This library is empty.\n\nDrop videos or folders here, or choose Add Footage."


def why_no_results(session: Session) -> str:
    if not session.query:
        return "Nothing is marked as wanted yet.\n\nUnder All shots, find one that shows what you want, and press +."
    if session.awaits_training:
        step = "Training is under way." if session.concepts.training.busy else "Press Train (Ctrl+T)."
        return f"“{session.search.subject.concept}” is not trained yet.\n\n{step}"
    if session.awaits_embeddings:
        return "Results appear as soon as the first keyframes are embedded."
    if session.ranking.busy:
        return "Ranking…"
    if session.ranked is None:
        return "Press Enter to rank."
    if session.search.subject.said and not len(session.ranked.rows):
        filtered = ", among the shots that the filters leave" * session.settings.filters
        return f"Nobody says that in the transcripts{filtered}."
    return "The filters leave no shots."


def about_page(session: Session, listing: Listing | None, picked: int, *, teaching: bool) -> str:
    if picked:
        return f"{picked:,} selected. Ctrl+E exports; Ctrl+Shift+A deselects."
    if not listing or (ranked := listing.ranked) is None:
        return (
            "+ marks a shot as an example. For part of one, set I and O first." if listing and len(listing.rows) else ""
        )
    if session.out_of_date:
        return "This is from before your last change. Enter ranks again."
    if teaching:
        return "Marking these helps most. Press + or −, then ↓ for the next."
    if listing.held:
        return "The rows that you had passed keep their places. Enter sorts them all."
    count = len(ranked.examples.positives) + len(ranked.examples.negatives)
    basis = ", with ".join(filter(None, (str(session.search.subject), counted(count, "mark") if count else "")))
    adjusted = ", as you adjusted it" if session.settings.weights else ""
    choices = f"{adjusted}: {ranked.choices}" if ranked.choices else ""
    newer = session.query.text and session.neural.lane.busy and ranked.notice
    return f"From {basis}{choices}. {ranked.notice}{' Enter ranks again.' if newer else ''}".rstrip()
