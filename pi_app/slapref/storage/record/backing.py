"""Finds the raw edge behind each stored slap.

A slap has the time of the first edge of a burst, unless its news came late: then it counts from
when it came. Not every edge is a slap, since pads also answer questions, and may be muted.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from slapref.core.clock import MS, NEVER, SECOND
from slapref.core.observations import PADS, Back, Pad, Slap, Timeout
from slapref.devices.pads.filter import QUIET
from slapref.referee.pad_map import PadMap, pad_map, usual_pads
from slapref.storage.journal import MOST_EDGES
from slapref.storage.record.contents import Difference
from slapref.storage.record.played import Entry, Played

LATE = 600 * MS  # a key on the page may be half a second old, with no time-out

Blows = dict[tuple[int, int | None], list[int]]  # by seat and pile, in time order


def sittings(played: Played) -> Iterator[list[Entry]]:
    """Split the entries at each resume, which sets match time back to the last observation."""
    starts = [at for at, entry in enumerate(played.entries) if entry.kind == "versions"]
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        yield played.entries[start:end]


def blows_in(played: Played, sitting: list[Entry], owners: PadMap) -> tuple[Blows, int]:
    """Return the edges that begin a burst, and the time from which none were kept."""
    edges = [edge for entry in sitting for edge in played.edges.get(entry.number, ())]
    blows: Blows = defaultdict(list)
    last: dict[int, int] = {}
    for edge in edges:
        if edge.pressed and edge.pad in owners and edge.t - last.get(edge.pad, -NEVER) >= QUIET:
            blows[owners[Pad(edge.pad)]].append(edge.t)
        last[edge.pad] = edge.t
    for times in blows.values():
        times.sort()
    return blows, edges[-1].t if len(edges) >= MOST_EDGES else NEVER


def cut_off_after(played: Played, sitting: list[Entry]) -> tuple[int, int]:
    """Return the entry and time past which a crash may have lost a slap's edges."""
    if any(entry.kind == "closed" for entry in sitting):
        return NEVER, NEVER
    numbers = [entry.number for entry in sitting]
    last_seen = max((played.seen[n].t for n in numbers if n in played.seen), default=0)
    return max((n for n in numbers if n in played.edges), default=0), last_seen - LATE


def unbacked(played: Played, notes: list[str]) -> Difference | None:
    if not played.edges:
        if slaps := sum(isinstance(seen, Slap) for seen in played.seen.values()):
            notes.append(f"It holds no raw edges, so nothing backs its slaps ({slaps}).")
        return None
    table = played.first("table")
    pads = pad_map(played.with_newcomers, table.get("pads") or usual_pads(played.deal))
    patience = 0 if table.get("headless") else LATE
    for sitting in sittings(played):
        if difference := check_sitting(played, sitting, pads, patience, notes):
            return difference
    return None


def check_sitting(
    played: Played, sitting: list[Entry], pads: PadMap, patience: int, notes: list[str]
) -> Difference | None:
    blows, flooded_at = blows_in(played, sitting, pads)
    last_edges, last_moment = cut_off_after(played, sitting)
    silent_since = NEVER
    for number in (entry.number for entry in sitting):
        seen = played.seen.get(number)
        if isinstance(seen, Timeout | Back) and seen.source == PADS:
            silent_since = seen.t if isinstance(seen, Timeout) else NEVER
        if not isinstance(seen, Slap):
            continue
        times = blows[seen.player, seen.pile]
        slap = f"{played.with_newcomers.players[seen.player]}'s slap at {seen.t / SECOND:.4f} s"
        earliest, at = min(seen.t, silent_since) - patience, bisect_right(times, seen.t) - 1
        if at >= 0 and times[at] >= earliest:
            if late := seen.t - times.pop(at):
                notes.append(f"{slap} (entry {number}) counted {late / MS:.1f} ms after its edge.")
        elif seen.t >= flooded_at:
            notes.append(f"{slap} (entry {number}) came after a flood, when edges were not kept.")
        elif patience and earliest < 0:
            notes.append(f"{slap} (entry {number}) has no edge. It may be from before the start.")
        elif patience and number > last_edges and seen.t >= last_moment:
            notes.append(f"{slap} (entry {number}) has no edge. The match was cut off just then.")
        else:
            return Difference("slap", f"entry {number}, {slap}, has no raw edge behind it.", number)
    notes += passed_over(played, sitting, blows)
    return None


def passed_over(played: Played, sitting: list[Entry], spare: Blows) -> Iterator[str]:
    """Yield a note for each rival's edge that would have won a race, had it been a slap."""
    for entry in (each for each in sitting if each.kind == "call"):
        match entry.body:
            case {"call": "pile", "t": t, "player": winner, "after_ms": float(after)} if (
                0 <= after < 1e9
            ):
                for (seat, _), times in spare.items():
                    at = bisect_left(times, t * SECOND - after * MS)
                    name = played.with_newcomers.players[seat]
                    if name != winner and at < len(times) and times[at] < t * SECOND:
                        yield (
                            f"{name}'s pad fired at {times[at] / SECOND:.4f} s, before the slap "
                            f"that won at entry {entry.number}, but no slap is stored for it."
                        )
