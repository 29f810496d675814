"""What the desk's pages show. Reasons, digests, PINs and codes are only for the arbiter."""

import json
import re
from itertools import zip_longest
from sqlite3 import Row

from slapref.link import ticket
from slapref.protocol import desk_views as view
from slapref.protocol.messages import News
from slapref.tournament import bracket, cut, disputes, entries, forecast, rounds
from slapref.tournament.desk import Desk
from slapref.tournament.event import Division, Event, EventGame, EventMatch
from slapref.tournament.scoring import game_points, through
from slapref.tournament.standings import TIE_BREAKS, match_points, standings
from slapref.tournament.store import Store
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


def feed_view(event: Event, feed: bracket.Feed) -> view.FeedView:
    name = "".join(event.names(bracket.fed(event, feed)))
    return {"match": feed[0], "place": feed[1] + 1, "name": name}


def match_view(event: Event, match: EventMatch, private: bool) -> view.EventMatchView:
    knockout = event.is_knockout(match)
    return {
        "number": match.number,
        "round": match.round,
        "table": match.table,
        "players": event.names(match.players),
        "feeds": [feed_view(event, feed) for feed in match.feeds],
        "gone": event.names(match.gone),
        "places": match.places,
        "through": event.names(through(event, match)),
        "points": [round(total, 2) for total in game_points(event.plan.points, match).values()],
        "games": [game_view(event, match, game, private) for game in match.games],
        "by_hand": bool(match.reason),
        "reason": match.reason if private else "",
        "division": match.division,
        "stage": "knockout" if knockout else event.plan.system,
        "group": 0 if knockout else event.players[match.players[0]].group,
        "round_name": event.round_name(match),
        "third_place": match.third_place,
        "walkover": match.is_walkover,
        "bye": match.is_bye,
        "void": match.void,
        "begun": match.has_play,
    }


def player_rounds(event: Event, division: Division) -> dict[int, list[view.PlayerRoundView]]:
    """Return each player's rounds, with those that they missed before the cut."""
    missed = range(1, 1 + (0 if event.plan.system == "knockout" else division.opening_rounds))
    found: dict[int, dict[int, view.PlayerRoundView]] = {
        player: {
            n: {"round": n, "match": 0, "how": "missed", "opponents": (), "place": 0, "points": 0}
            for n in missed
        }
        for player in division.players
    }
    for match in division.matches:
        earned = match_points(event, match) if match.places else []
        for seat, player in enumerate(match.players):
            found[player][match.round] = {
                "round": match.round,
                "match": match.number,
                "how": event.how(match, player),
                "opponents": event.names(other for other in match.players if other != player),
                "place": match.places[seat] if earned else 0,
                "points": round(earned[seat], 2) if earned else 0,
            }
    return {player: [*own.values()] for player, own in found.items()}


def standings_view(event: Event, with_rounds: bool = False) -> list[view.StandingView]:
    """Return the standings of one division after another."""
    shown: list[view.StandingView] = []
    for division in event.divisions.values() if event.started else ():
        own_rounds = player_rounds(event, division) if with_rounds else {}
        reached = {p: event.round_name(m) for m in division.bracket for p in m.players}
        shown += (
            {
                "rank": row.rank,
                "name": event.players[row.player].name,
                "club": event.players[row.player].club,
                "withdrawn": event.players[row.player].withdrawn,
                "played": row.played,
                "points": round(row.points, 2),
                "reached": row.reached,
                "tie_breaks": [round(row.tie_breaks[name], 2) for name in event.plan.tie_breaks],
                "division": division.name,
                "opening_rank": row.opening_rank,
                "group": event.players[row.player].group,
                "group_rank": row.group_rank,
                "in_cut": bool(row.reached) and event.plan.system != "knockout",
                "reached_name": reached.get(row.player, ""),
                "rounds": own_rounds.get(row.player, []),
            }
            for row in standings(event, division)
        )
    return shown


def champions(event: Event, division: Division, rows: list[view.StandingView]) -> list[str]:
    if division.bracket:
        final = next(match for match in reversed(division.bracket) if not match.third_place)
        return [*event.names(through(event, final))]
    first = (row["name"] for row in rows if (row["division"], row["rank"]) == (division.name, 1))
    return [name for name in first if name not in event.names(event.no_shows)]


def division_view(
    event: Event, division: Division, rows: list[view.StandingView]
) -> view.DivisionView:
    over, tie = rounds.is_over(event, division), rounds.tie_at_cut(event, division)
    playing = min((match.round for match in division.matches if match.is_open), default=0)
    level: view.TieView | None = None
    if tie:
        level = {"names": event.names(tie.players), "places": tie.places, "group": tie.group}
    return {
        "name": division.name,
        "players": len(division.players),
        "stage": "knockout" if division.bracket else event.plan.system,
        "round": playing or division.last_round,
        "rounds": [division.round_name(number + 1) for number in range(division.last_round)],
        "planned_rounds": division.plan.rounds,
        "groups": division.plan.groups,
        "cut": division.plan.cut,
        "round_due": rounds.is_round_due(event, division),
        "over": over,
        "champions": champions(event, division, rows) if over else [],
        "tie_at_cut": level,
        "cut_outdated": cut.is_outdated(event, division),
    }


def round_names(divisions: list[view.DivisionView]) -> list[str]:
    """Return the name of each round, or its number where the divisions name it differently."""
    named = ({*names} - {None} for names in zip_longest(*(each["rounds"] for each in divisions)))
    return [f"Round {n}" if len(names) > 1 else names.pop() for n, names in enumerate(named, 1)]


def event_view(
    event: Event, private: bool = False, only_round: int = 0, whole: bool = False
) -> view.EventView:
    """Return an event. Unless it is asked for `whole`, a long one has only some of its rounds."""
    matches = event.matches
    whole = whole or len(matches) <= MOST_MATCHES
    if not whole:
        last = {name: division.last_round for name, division in event.divisions.items()}
        matches = tuple(
            m for m in matches if m.round in (only_round, last[m.division]) or m.is_open or m.in_cut
        )
    rows = standings_view(event, whole)
    divisions = [division_view(event, division, rows) for division in event.divisions.values()]
    playing = min((match.round for match in event.matches if match.is_open), default=0)
    return {
        "id": event.id,
        "plan": event.plan,
        "started": event.started,
        "over": event.over,
        "hold": event.hold,
        "round": playing or event.last_round,
        "round_due": any(division["round_due"] for division in divisions),
        "rounds": round_names(divisions),
        "champions": [name for each in divisions if event.over for name in each["champions"]],
        "tie_breaks": [TIE_BREAKS[name] for name in event.plan.tie_breaks],
        "standings": rows,
        "matches": [match_view(event, match, private) for match in matches],
        "players": event.players if private else (),
        "absent": event.absent if private else (),
        "divisions": divisions,
        "late_entry_warning": entries.late_entry_warning(event),
        "display": event.display,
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


def log_view(store: Store, event_id: str) -> view.LogView:
    notes = store.notes(event_id)
    return {
        "notes": [{"at": row["at"], "text": row["text"], "kind": row["kind"]} for row in notes],
        "uncounted": [result_view(row) for row in store.uncounted(event_id)],
    }


def scores(desk: Desk, event: Event | None = None) -> list[view.ScoreView]:
    """Return each busy table's game, with its score if that is of a game that is due there."""
    event = event or desk.event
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
                "division": match.division,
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
    ahead = forecast.forecast(event, desk.heard)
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
        "disputes": disputes.views(event, news, desk.heard),
        "undo": desk.to_undo,
        "warnings": forecast.warnings(event, ahead),
        "forecast": ahead,
    }
