"""What the arbiter may change in an event. Each function gives a new event, or refuses."""

from collections.abc import Sequence
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.protocol.desk_setup import Player
from slapref.protocol.messages import MOST_TABLES
from slapref.tournament import bracket
from slapref.tournament.checks import check_room, checked_places, unused_name, within
from slapref.tournament.event import Event, EventGame, EventMatch
from slapref.tournament.scoring import going_through, new_game, seated, settled


def entered(event: Event, player: Player) -> Event:
    if event.over:
        raise BadInputError("this event is over. Make a new event.")
    check_room(event.players)
    player = replace(player, name=unused_name(player.name, event.players), late=event.started)
    event = replace(event, players=(*event.players, player))
    drawn = event.started and event.plan.system == "knockout"
    return bracket.with_late_entry(event) if drawn else event


def renamed(event: Event, old: str, new: str) -> Event:
    number = event.player(old)
    if any(number in match.players for match in event.at_tables.values()):
        raise BadInputError(f"{old} is at a table. Rename them after the match.")
    name = unused_name(new, [player for player in event.players if player.name != old])
    return event.with_player(number, replace(event.players[number], name=name))


def withdrawn(event: Event, name: str) -> Event:
    number = event.player(name)
    if not event.started:
        return replace(event, players=event.players[:number] + event.players[number + 1 :])
    event = event.with_player(number, replace(event.players[number], withdrawn=True))
    for match in event.matches:
        if match.is_open and number in match.players and number not in match.gone:
            event = event.with_match(settled(event, replace(match, gone=(*match.gone, number))))
    return event


def returned(event: Event, name: str) -> Event:
    number = event.player(name)
    return event.with_player(number, replace(event.players[number], withdrawn=False))


def found_game(event: Event, game_id: str) -> tuple[EventMatch, EventGame]:
    if not (found := event.game(game_id)):
        raise BadInputError("that game is no longer to be played. Open its match again.")
    return found


def with_game_result(event: Event, game_id: str, places: Sequence[int], reason: str) -> Event:
    match, game = found_game(event, game_id)
    if match.reason:
        raise BadInputError(
            f"match {match.number} was decided as a whole. Decide it again, or have it replayed."
        )
    game = replace(game, places=checked_places(places, len(game.players)), reason=reason)
    changed = settled(event, match.with_game(game))
    if match.places and not changed.places:
        changed = replace(changed, table=0)  # its old table may have other players by now
    return event.with_match(changed)


def playable(event: Event, number: int) -> EventMatch:
    match = event.match(number)
    if len(match.players) < 2:
        raise BadInputError(f"match {number} has nobody to play it. Choose another match.")
    return match


def decided(event: Event, number: int, places: Sequence[int], reason: str) -> Event:
    match = playable(event, number)
    places, cut = checked_places(places, len(match.players)), going_through(event, match)
    if 0 < cut < len(places) and sorted(places)[cut - 1] == sorted(places)[cut]:
        raise BadInputError("that does not say who goes through. Give them different places.")
    games = tuple(game for game in match.games if game.places)
    return event.with_match(replace(match, games=games, places=places, reason=reason, gone=()))


def replayed(event: Event, number: int) -> Event:
    match = playable(event, number)
    return event.with_match(seated(event, match, match.players))


def moved(event: Event, number: int, table: int) -> Event:
    """Move a match. Unplayed games get new ids, so that the old table's results cannot count."""
    match, taken = event.match(number), event.at_tables
    within("the table", table, 1, MOST_TABLES)
    if not match.is_open:
        raise BadInputError(f"match {number} is not being played. Choose another match.")
    if table in taken:
        raise BadInputError(f"table {table} has match {taken[table].number}. Choose a free table.")
    for other in taken.values():
        if other is not match and set(other.players) & set(match.players):
            raise BadInputError(f"a player is still in match {other.number}. Let that end first.")
    games = tuple(
        game if game.places else new_game(event, game.players, 0, game.sudden_death)
        for game in match.games
    )
    return event.with_match(settled(event, replace(match, table=table, games=games)))
