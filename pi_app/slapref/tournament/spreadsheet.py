"""Results and standings as CSV, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from slapref.tournament.event import Event, EventMatch
from slapref.tournament.standings import TIE_BREAKS, match_points
from slapref.tournament.views import match_view, standings_view

# Where the separator is a semicolon, a spreadsheet starts a new cell after one, quoted or not.
FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")
RESULTS = "Round,Match,Table,Game,Player,Place,Points,Cards,How,Reason,Game id,Digest"
# These come last, and only for an event that has such parts.
RESULTS_STAGES = ("Division", "Stage", "Group", "Round name")
STANDINGS_STAGES = ("Division", "Group", "Rank in group", "Rank at the cut", "Reached")

Rows = Iterable[Sequence[object]]


def safe(cell: object) -> object:
    if isinstance(cell, float):
        return f"{round(cell, 2):g}"
    return FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell


def written(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([safe(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def has_stages(event: Event) -> bool:
    parts = any(name or division.plan.cut for name, division in event.divisions.items())
    return parts or event.plan.groups > 1 or event.plan.third_place


def with_stages(event: Event, headings: list[str], stages: Sequence[str], rows: Rows) -> bytes:
    headings = [*headings, *stages] if has_stages(event) else headings
    return written([headings, *(row[: len(headings)] for row in rows)])


def standings_csv(event: Event) -> bytes:
    breaks = [TIE_BREAKS[name] for name in event.plan.tie_breaks]
    rows = (
        [
            *(row[name] for name in ("rank", "name", "club", "played", "points")),
            *row["tie_breaks"],
            "yes" if row["withdrawn"] else "",
            row["division"],
            *((row["group"], row["group_rank"]) if row["group"] else ("", "")),
            row["opening_rank"] if row["in_cut"] else "",
            row["reached_name"],
        ]
        for row in standings_view(event)
    )
    headings = ["Rank", "Name", "Club", "Played", "Points", *breaks, "Withdrawn"]
    return with_stages(event, headings, STANDINGS_STAGES, rows)


def how(event: Event, match: EventMatch, player: int) -> str:
    if match.reason:
        return "by hand"
    left = player in match.gone and event.players[player].withdrawn
    return "withdrew" if left else event.how(match, player)


def results_csv(event: Event) -> bytes:
    """Return a row for each player in each game, then one for each player in the match."""
    rows: list[Sequence[object]] = []
    for match in event.matches:
        start = (match.round, match.number, match.table or "")
        shown = match_view(event, match, private=False)
        stage = (match.division, shown["stage"], shown["group"] or "", shown["round_name"])
        for number, game in enumerate(match.games, 1):
            which = f"{number} (sudden death)" if game.sudden_death else number
            end = ("by hand" if game.reason else "box", game.reason, game.id, game.digest)
            for seat, place in enumerate(game.places):
                name, cards = event.names(game.players)[seat], game.hands[seat : seat + 1] or [""]
                rows.append((*start, which, name, place, "", *cards, *end, *stage))
        if match.places:
            earned = match_points(event, match)
            for player, place, points in zip(match.players, match.places, earned, strict=True):
                name = event.players[player].name
                end = (how(event, match, player), match.reason, "", "")
                rows.append((*start, "match", name, place, points, "", *end, *stage))
    return with_stages(event, RESULTS.split(","), RESULTS_STAGES, rows)
