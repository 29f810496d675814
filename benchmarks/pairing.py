"""The slowest round to pair in a Swiss event with random results, and its rematches."""

import random
import time

from slapref.protocol.desk_setup import Plan, Player
from slapref.tournament import lookahead, pairing, planning, rounds, rulings
from slapref.tournament.event import Event
from slapref.tournament.scoring import ranked

PLAYERS, ROUNDS, EVENTS = 200, 12, 3


def swiss(seats: int, seed: int, size: int = PLAYERS, count: int = ROUNDS) -> tuple[float, int]:
    chance, times = random.Random(seed), []
    players = tuple(Player(f"P{number}") for number in range(size))
    event = Event("e", "", (), Plan(seats=seats, rounds=count), players)
    for _ in range(count):
        began = time.perf_counter()
        event = rounds.with_next_round(event, "") if event.started else planning.started(event)
        times.append(time.perf_counter() - began)
        for match in [match for match in event.matches if match.is_open]:
            places = ranked([chance.random() for _ in match.players])
            event = rulings.decided(event, match.number, places, "random")
    met = pairing.meetings([match.players for match in event.matches])
    return max(times), sum(met.values()) - len(met)


def main() -> None:
    print(f"{PLAYERS} players, {EVENTS} events of {ROUNDS} rounds; wall time, with imports")
    print("| at a table | slowest round | rematches |\n|---|---|---|")
    for seats in range(2, 7):
        times, rematches = zip(*(swiss(seats, seed) for seed in range(EVENTS)), strict=True)
        print(f"| {seats} | {max(times):.2f} s | {sum(rematches)} |")
    # The most work for looking ahead: the largest field that does it, with no round to spare.
    size = lookahead.MOST_PLAYERS
    times, rematches = zip(*(swiss(2, seed, size, size - 1) for seed in range(30)), strict=True)
    print(f"{size} players, {size - 1} rounds, 30 events: slowest round {max(times):.2f} s,")
    print(f"and {sum(rematches)} rematches")


if __name__ == "__main__":
    main()
