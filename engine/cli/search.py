"""Rank a library's shots by examples, a label, a description, a concept, or what is said."""

import math
from argparse import ArgumentParser, Namespace
from itertools import starmap

from shotseek.engine.api import Hit, Library, Ranking, ShotseekError, Table
from shotseek.engine.api.options import TopicName
from shotseek.engine.api.wording import clock, listed
from shotseek.engine.cli import terminal
from shotseek.engine.cli.queries import add_query_flags, add_threshold_flag, read_queries


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("library", metavar="LIB", help="the library's folder")
    add_query_flags(parser)
    output = parser.add_argument_group("output")
    output.add_argument("--top", metavar="N", type=int, default=20, help="shots to list, or 0 for all (default: 20)")
    output.add_argument("--json", action="store_true", help="print one JSON object a line")
    output.add_argument("--teach", action="store_true", help="list the shots whose marks would help most instead")
    output.add_argument("--per-video", action="store_true", help="list each video's matches and their duration instead")
    output.add_argument("--fold", action="store_true", help="leave out copies and near duplicates of better hits")
    add_threshold_flag(output, "the score from which a hit is a match, unless it is marked or labelled")


def run(options: Namespace) -> int:
    if options.top < 0:
        raise ShotseekError("--top must be 0 or more.")
    if options.teach and options.per_video:
        raise ShotseekError("Give --teach or --per-video, not both.")
    with Library(options.library) as library:
        topics, settings = read_queries(options, library)
        for topic, query in topics.items():
            with terminal.progress_bar() as progress:
                ranking = library.rank(query, settings, progress=progress)
            _print(ranking, topic, topics.places.get(topic, ""), options)
    return terminal.DONE


def _print(ranking: Ranking, topic: TopicName, place: str, options: Namespace) -> None:
    """`place` begins each message."""
    if ranking.notice:
        terminal.say(place + ranking.notice)
    if options.per_video:
        matches = ranking.matching(options.threshold)
        _print_counts(ranking.per_video(matches.threshold), topic, matches.threshold, as_json=options.json)
        terminal.say(place + matches.summary)
        return
    count = options.top or len(ranking)
    copies = ranking.copies() if options.fold else {}
    folded = {rank for ranks in copies.values() for rank in ranks}
    hits = ranking.to_teach(count) if options.teach else ranking[: count + len(folded)]
    if hits := [hit for hit in hits if hit.rank not in folded][:count]:
        _print_hits(ranking, hits, topic, copies, options)
    else:
        terminal.say(place + _why_nothing(ranking))
    if (ranking.counts_moments or options.threshold is not None) and not options.teach:
        terminal.say(place + _counts_in_brief(ranking, options.threshold))
    elif ranking.has_line and hits and not options.teach and not options.json:
        terminal.say(place + ranking.matching().outlook)


def _print_hits(
    ranking: Ranking, hits: list[Hit], topic: TopicName, copies: dict[int, list[int]], options: Namespace
) -> None:
    threshold = ranking.threshold if options.threshold is None else options.threshold
    if options.json:
        terminal.print_records(
            {
                "topic": topic,
                "rank": hit.rank,
                **terminal.shot_record(hit.shot),
                "score": hit.score,
                "opens_at": round(hit.opens_at, 6),
                "mark": hit.mark,
                "match": hit.reaches(threshold),
                **({"box": hit.box} if hit.box else {}),
                **({"copies": len(copies.get(hit.rank, ()))} if options.fold else {}),
            }
            for hit in hits
        )
        return
    if ranking.choices:
        terminal.say(f"Ranked by {ranking.choices}.")
    named = _named(topic)
    extras = {
        "mark": [hit.mark or "" for hit in hits],
        "match": ["yes" if hit.reaches(threshold) else "no" for hit in hits] if ranking.has_line else [],
        "box": [",".join(map(str, hit.box or ())) for hit in hits],
        "copies": [str(len(copies.get(hit.rank, ())) or "") for hit in hits],
    }
    extras = {name: values for name, values in extras.items() if any(values)}

    def cells(number: int, hit: Hit) -> tuple[str, ...]:
        *place, video = terminal.shot_cells(hit.shot)
        own = [values[number] or "–" for values in extras.values()]
        return *named.values(), str(hit.rank), f"{hit.score:+.3f}", *place, clock(hit.opens_at), *own, video

    *place, video = terminal.SHOT_HEADINGS
    terminal.print_table((*named, "rank", "score", *place, "opens_at", *extras, video), starmap(cells, enumerate(hits)))


def _print_counts(counts: Table, topic: TopicName, threshold: float, *, as_json: bool) -> None:
    if as_json:
        used = {"threshold": threshold if math.isfinite(threshold) else None}
        terminal.print_records({"topic": topic, **row, "seconds": round(row["seconds"], 6), **used} for row in counts)
    else:
        named = _named(topic)
        rows = (
            (*named.values(), str(row["count"]), clock(row["seconds"]), str(row["confirmed"]), row["video"])
            for row in counts
        )
        terminal.print_table((*named, "count", "duration", "confirmed", "video"), rows)


def _counts_in_brief(ranking: Ranking, threshold: float | None) -> str:
    matches, videos = ranking.matching(threshold), ranking.catalogue.videos
    lines = [
        f"{videos[each].path.name}: {own.count:,}, {clock(own.seconds)} in all"
        for each, own in matches.tallies().items()
    ]
    return matches.summary + listed(lines)


def _named(topic: TopicName) -> dict[str, str]:
    return {} if topic is None else {"topic": repr(topic).strip("'")}


def _why_nothing(ranking: Ranking) -> str:
    if ranking:
        return "There is nothing new to ask about."
    if not ranking.catalogue.footage:
        return "The library has no shots."
    if not ranking.query.said:
        return "No shot passes the filters."
    return f"No shot {'that passes the filters ' if ranking.settings.filters else ''}has those words."
