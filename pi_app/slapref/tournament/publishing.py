"""Fills in results.html: an event's results as one file, with no script and nothing fetched."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from slapref.protocol.desk_views import DivisionView, EventMatchView, StandingView
from slapref.rules.games import game_called
from slapref.tournament.event import Event
from slapref.tournament.public_names import for_the_public
from slapref.tournament.views import event_view

BRACKET_ROWS = 8  # earlier rounds of a knockout are only listed


@dataclass(frozen=True)
class Section:
    """One division's part of the file."""

    division: DivisionView
    standings: list[StandingView]
    matches: list[EventMatchView]

    @property
    def rounds(self) -> list[tuple[str, list[EventMatchView]]]:
        ordered = sorted(self.matches, key=lambda match: (match["round"], match["third_place"]))
        return [(name, [*own]) for name, own in groupby(ordered, lambda match: match["round_name"])]

    @property
    def bracket(self) -> list[tuple[str, list[EventMatchView]]]:
        return [
            (name, own)
            for name, own in self.rounds
            if own[0]["stage"] == "knockout" and len(own) <= BRACKET_ROWS
        ]


def ordinal(place: int) -> str:
    ending = place // 10 % 10 != 1 and {1: "st", 2: "nd", 3: "rd"}.get(place % 10)
    return f"{place}{ending or 'th'}"


def page(event: Event, full_names: bool = False) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters.update(ordinal=ordinal, number="{:g}".format)
    shown = event_view(for_the_public(event, full_names), whole=True)
    sections = [
        Section(
            division,
            [row for row in shown["standings"] if row["division"] == division["name"]],
            [match for match in shown["matches"] if match["division"] == division["name"]],
        )
        for division in shown["divisions"]
    ]
    return templates.get_template("results.html").render(
        event=shown,
        plan=event.plan,
        game=game_called(event.plan.game).title,
        sections=sections,
        anchors={row["name"]: f"player-{n}" for n, row in enumerate(shown["standings"], 1)},
        round_names={match["number"]: match["round_name"] for match in shown["matches"]},
    )
