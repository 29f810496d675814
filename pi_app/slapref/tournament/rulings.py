"""The arbiter's changes to matches. Each function gives a new event, or refuses."""

from collections.abc import Sequence
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.protocol.desk_commands import Slip
from slapref.protocol.messages import MOST_TABLES
from slapref.tournament import bracket, rounds
from slapref.tournament.checks import checked_places, within
from slapref.tournament.event import Division, Event, EventGame, EventMatch
from slapref.tournament.scoring import at_table, going_through, ranked, seated, settled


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
    if checked_places(places, len(game.players)) == game.places:
        return event
    game = replace(game, places=ranked(places), reason=reason)
    changed = settled(event, match.with_game(game))
    if match.places and not changed.places:
        changed = replace(changed, table=0)  # its old table may have other players by now
    return event.with_match(changed)


def with_slips(event: Event, slips: Sequence[Slip], reason: str) -> Event:
    """Enter slips. One that is in already is passed over, and none may overrule a result."""
    for slip, (match, game) in [(slip, found_game(event, slip.game)) for slip in slips]:
        try:
            if slip.absent:
                event = with_absent(event, match.number, slip.absent)
            if slip.places or not slip.absent:
                names = [name for name in event.names(game.players) if name not in slip.absent]
                places = dict(zip(names, checked_places(slip.places, len(names)), strict=True))
                event = with_slip(event, match.number, match.games.index(game), places, reason)
        except BadInputError as error:
            raise BadInputError(f"match {match.number}: {error}") from None
    return event


def with_slip(event: Event, number: int, turn: int, places: dict[str, int], reason: str) -> Event:
    """Enter a game by its turn and its players' names, since an absence reseats it."""
    games = event.match(number).games
    if turn >= len(games) or set(event.names(games[turn].players)) != set(places):
        raise BadInputError("the places are not of those who came. Check who was absent.")
    by_seat = [places[name] for name in event.names(games[turn].players)]
    changed = with_game_result(event, games[turn].id, by_seat, reason)
    if changed is not event and games[turn].places:
        raise BadInputError("that game has another result. Open the match to overrule it.")
    return changed


def with_absent(event: Event, number: int, names: Sequence[str]) -> Event:
    """Mark players as absent from one match. They stay in the event."""
    match, absent = event.match(number), {event.player(name) for name in names}
    if not absent or not absent <= set(match.players):
        raise BadInputError(f"that does not say who was absent. Choose players of match {number}.")
    if absent <= set(match.gone):
        return event
    if match.places and match.has_play:
        raise BadInputError(f"match {number} has a result. Have it played again first.")
    gone = tuple(player for player in match.players if player in absent or player in match.gone)
    games = tuple(game if game.places else replace(game, begun=False) for game in match.games)
    return event.with_match(settled(event, replace(match, gone=gone, games=games)))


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
    if match.reason and match.places == places:
        return event
    games = tuple(game for game in match.games if game.places)
    if match.is_open and match.gone:  # the others played on
        places = ranked([(p in match.gone, n) for p, n in zip(match.players, places, strict=True)])
        return event.with_match(replace(match, games=games, places=places, reason=reason))
    return event.with_match(replace(match, games=games, places=places, reason=reason, gone=()))


def replayed(event: Event, number: int) -> Event:
    match = playable(event, number)
    return event.with_match(seated(event, match, match.players))


def moved(event: Event, number: int, table: int) -> Event:
    match, taken = event.match(number), event.at_tables
    within("the table", table, 1, MOST_TABLES)
    if not match.is_open:
        raise BadInputError(f"match {number} is not being played. Choose another match.")
    if table in taken:
        raise BadInputError(f"table {table} has match {taken[table].number}. Choose a free table.")
    for other in taken.values():
        if other is not match and set(other.players) & set(match.players):
            raise BadInputError(f"a player is still in match {other.number}. Let that end first.")
    return event.with_match(at_table(event, match, table))


def check_not_begun(matches: Sequence[EventMatch]) -> None:
    for match in matches:
        if match.has_play:
            raise BadInputError(
                f"play has begun in match {match.number}. Have it played again first, or leave it."
            )


def with_tables_swapped(event: Event, first: int, second: int) -> Event:
    taken = event.at_tables
    if first == second or first not in taken or second not in taken:
        raise BadInputError(
            "a swap needs two tables that each have a match. Choose two, or move one."
        )
    check_not_begun([taken[first], taken[second]])
    event = event.with_match(at_table(event, taken[first], second))
    return event.with_match(at_table(event, taken[second], first))


def with_players_swapped(event: Event, first: str, second: str) -> Event:
    """Swap two players in the latest round that both are in. The matches keep their tables."""
    a, b = event.player(first), event.player(second)
    seats = [{m.round: m for m in event.division_of(a).matches if p in m.players} for p in (a, b)]
    number = max(seats[0].keys() & seats[1].keys(), default=0)
    if not number or event.players[a].group != event.players[b].group:
        raise BadInputError(
            f"{first} and {second} are not paired in one division, group and round. Choose others."
        )
    matches = seats[0][number], seats[1][number]
    if matches[0] is matches[1]:
        raise BadInputError(f"{first} and {second} are in the same match. Choose another player.")
    check_not_begun(matches)
    if not event.is_knockout(matches[0]) and number < event.division_of(a).last_round:
        raise BadInputError(f"round {number} is over. Choose two players of the latest round.")
    # In a bracket, the way into a match goes with the player.
    feeds = [f for m in matches for f in m.feeds if bracket.fed(event, f) in ([a], [b])]
    other_feed, other = dict(zip(feeds, reversed(feeds), strict=True)), {a: b, b: a}
    for match in matches:
        fresh = replace(match, feeds=tuple(other_feed.get(feed, feed) for feed in match.feeds))
        fresh = seated(event, fresh, [other.get(player, player) for player in match.players])
        keeps_table = match.is_open and fresh.is_open
        event = event.with_match(replace(fresh, table=match.table if keeps_table else 0))
    return event


def paired_again(event: Event, division: Division) -> Event:
    """Pair a division's latest round again, from the players and results as they now are."""
    if not division.matches or event.plan.system == "knockout":
        raise BadInputError("there is no round to pair again. In a knockout, swap players instead.")
    check_not_begun(matches := rounds.latest_round(division))
    return rounds.paired_again(event, matches)


def with_paper_begun(event: Event, begun: bool) -> Event:
    """Set whether the next game has begun at each table that has no box."""
    for table, match in event.at_tables.items():
        if table in event.paper:
            game = next(game for game in match.games if not game.places)
            event = event.with_match(match.with_game(replace(game, begun=begun)))
    return event
