"""What the desk's pages show. Reasons, digests, PINs and codes are only for the arbiter."""

import json
import re
from sqlite3 import Row

from slapref.link import ticket
from slapref.protocol import desk_views as view
from slapref.protocol.messages import News
from slapref.tournament import rounds
from slapref.tournament.desk import Desk
from slapref.tournament.event import Event, EventGame, EventMatch
from slapref.tournament.scoring import game_points, going_through
from slapref.tournament.standings import TIE_BREAKS, standings
from slapref.tournament.sync import match_id

MOST_MATCHES = 1000  # in one view; a longer event is shown a round at a time


def game_view(
    event: Event, match: EventMatch, game: EventGame, private: bool
) -> view.EventGameView:
    shown = view.EventGameView(
        title=event.title(match, game),
        name=event.game_name(match, game),
        players=event.names(game.players),
        places=game.places,
    )
    if private:
        shown |= {"id": game.id, "hands": game.hands, "digest": game.digest, "reason": game.reason}
    return shown


def feed_view(event: Event, source: EventMatch, place: int) -> view.FeedView:
    name = event.names(source.order)[place] if source.places else ""
    return {"match": source.number, "place": place + 1, "name": name}


def match_view(event: Event, match: EventMatch, private: bool) -> view.EventMatchView:
    through = match.order[: going_through(event, match)] if match.places else []
    return {
        "number": match.number,
        "round": match.round,
        "table": match.table,
        "players": event.names(match.players),
        "feeds": [feed_view(event, event.match(number), place) for number, place in match.feeds],
        "gone": event.names(match.gone),
        "places": match.places,
        "through": event.names(through),
        "points": [round(total, 2) for total in game_points(event.plan.points, match).values()],
        "games": [game_view(event, match, game, private) for game in match.games],
        "by_hand": bool(match.reason),
        "reason": match.reason if private else "",
    }


def standings_view(event: Event) -> list[view.StandingView]:
    return [
        {
            "rank": row.rank,
            "name": event.players[row.player].name,
            "club": event.players[row.player].club,
            "withdrawn": event.players[row.player].withdrawn,
            "played": row.played,
            "points": round(row.points, 2),
            "reached": row.reached,
            "tie_breaks": [round(row.tie_breaks[name], 2) for name in event.plan.tie_breaks],
        }
        for row in (standings(event) if event.started else [])
    ]


def event_view(event: Event, private: bool = False, only_round: int = 0) -> view.EventView:
    matches, rows = event.matches, standings_view(event)
    if len(matches) > MOST_MATCHES:
        shown = (only_round, event.last_round)
        matches = tuple(match for match in matches if match.round in shown or match.is_open)
    playing = min((match.round for match in event.matches if match.is_open), default=0)
    return {
        "id": event.id,
        "plan": event.plan,
        "started": event.started,
        "over": event.over,
        "hold": event.hold,
        "round": playing or event.last_round,
        "round_due": not event.over and rounds.is_between_rounds(event),
        "rounds": [event.round_name(number + 1) for number in range(event.last_round)],
        "champions": [row["name"] for row in rows if event.over and row["rank"] == 1],
        "tie_breaks": [TIE_BREAKS[name] for name in event.plan.tie_breaks],
        "standings": rows,
        "matches": [match_view(event, match, private) for match in matches],
        "players": event.players if private else (),
    }


def result_view(row: Row) -> view.ResultView:
    return {
        "game": row["game"],
        "event": row["event"],
        "title": row["title"],
        "digest": row["digest"],
        "fate": row["fate"],
        "at": row["at"],
        "table": row["box"],
        "players": json.loads(row["players"] or "[]"),
        "places": json.loads(row["body"])["places"],
    }


def scores(desk: Desk) -> list[view.ScoreView]:
    """Return each busy table's game, with its score if that is of a game that is due there."""
    event = desk.event
    shown: list[view.ScoreView] = []
    for table, match in sorted(event.at_tables.items()):
        score = desk.news.get(table, News()).score if table in desk.heard else None
        due = [game for game in match.games if not game.places]
        game = next((game for game in due if score and game.id == score.game), due[0])
        live = score if score and score.game == game.id else None
        totals = game_points(event.plan.points, match)
        quiet = "waiting" if table in desk.heard else "paper" if table in event.paper else "silent"
        shown.append(
            {
                "table": table,
                "match": match.number,
                "title": event.title(match, game),
                "players": event.names(game.players),
                "points": [round(totals[player], 2) for player in game.players],
                "phase": live.phase if live else quiet,
                "hands": live.hands if live and len(live.hands) == len(game.players) else (),
                "left_s": live.left_s if live else None,
            }
        )
    return shown


def plain_address(address: str) -> str:
    """Return a table's address if it is plain http, since the page makes a link of it."""
    plain = re.fullmatch(r"(http://[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]{1,5})?)/?", address)
    return plain[1] if plain else ""


def arbiters_view(desk: Desk, codes: dict[int, str], trouble: str = "") -> view.ArbitersView:
    event, news = desk.event, desk.news
    playing = {match_id(event, match) for match in event.at_tables.values()}
    numbers = {*codes, *news, *event.paper, *event.closed, *event.at_tables}
    return {
        "arbiter_pin": event.arbiter_pin,
        "paper": event.paper,
        "closed": event.closed,
        "tables": [
            {
                "table": table,
                "heard": table in desk.heard,
                "code": codes.get(table, ""),
                "steward_pin": event.steward_pins[table - 1],
                "address": plain_address(news[table].address) if table in news else "",
                "troubles": news[table].troubles if table in desk.heard else (),
            }
            for table in sorted(numbers)
        ],
        "challenges": [
            view.WaitingChallenge(table=dispute.table, **dict(dispute.challenge))
            for dispute in event.disputes
            if not dispute.challenge.ruling and dispute.challenge.match in playing
        ],
        "trouble": desk.trouble or trouble,
        "is_table": ticket.path().exists(),
    }
