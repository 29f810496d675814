"""Stored matches as the page shows them: the list, a summary, and the photo finish of a call."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from statistics import median
from typing import Any

from slapref.core.calls import FILMED
from slapref.core.clock import MS, SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Flip, Play, Slap, Wait
from slapref.notation.script import Script, parse_script
from slapref.rules import rulebook
from slapref.storage import journal
from slapref.storage.journal import Record

LISTED = 200
IN_THE_AIR = 400 * MS

Fields = dict[str, Any]


def calls_of(record: Record) -> list[Fields]:
    """As they were made, each with the hands that it left."""
    calls: list[Fields] = []
    for kind, body in record.entries:
        fields = json.loads(body) if kind in ("call", "state") else {}
        if kind == "state":
            for call in calls[-8:]:
                if not isinstance(call.get("hands"), list):
                    call["hands"] = list(fields["hands"].values())
        elif fields.get("call") == "margin":
            for call in (call for call in calls[-8:] if call["t"] == fields.get("t")):
                call |= {"margin_ms": fields.get("margin_ms")} if "after_ms" in call else {}
        elif kind == "call":
            calls.append(fields | {"filmed": fields["call"] in FILMED})
    return calls


def heading(record: Record, script: Script, calls: list[Fields]) -> Fields:
    names = script.deal.players
    winners = [call["player"] for call in calls if call["call"] == "winner"]
    return {
        "number": int(record.path.stem),
        "started": record.started,
        "game": script.deal.game.name,
        "deck": record.table.get("deck", "standard"),
        "names": names,
        "pads": record.table.get("pads", list(range(len(names)))),
        "winner": winners[-1] if winners else None,
    }


def listing() -> Iterator[Fields]:
    for number, path in reversed(list(journal.stored_matches().items())[-LISTED:]):
        try:
            record = journal.read_record(path)
            yield heading(record, parse_script(record.header, path), calls_of(record))
        except BadInputError as error:
            yield {"number": number, "trouble": str(error)}


def slaps_near(script: Script, call: Fields) -> list[Fields]:
    """Each player's first slap at the call's card, in milliseconds from the call."""
    t, deal, firsts = round(call["t"] * SECOND), script.deal, dict[int, Slap]()
    lead_up = max(0, call.get("after_ms", 0) * MS) + deal.settings.lead
    for seen in script.observations:
        if isinstance(seen, Slap) and -lead_up <= seen.t - t <= SECOND:
            firsts.setdefault(seen.player, seen)
    return [
        {
            "seat": seat,
            "ms": round((slap.t - t) / MS, 2),
            "head_start_ms": deal.head_start(seat) / MS,
            "t": slap.t / SECOND,
        }
        for seat, slap in firsts.items()
    ]


def beat_own_card(script: Script, seat: int, t: int) -> bool:
    """Whether they slapped then with a card of their own still on its way down."""
    landing = (seen for seen in script.observations if isinstance(seen, Flip | Play))
    card = next((seen for seen in landing if 0 < seen.t - t <= IN_THE_AIR), None)
    if not card or card.player is not None:
        return bool(card and card.player == seat)
    state = rulebook.begin(script.deal)
    for seen in [*(seen for seen in script.observations if seen.t < t), Wait(t)]:
        state, _ = rulebook.step(state, seen)
    return state.table.turn == seat


def summary(record: Record) -> Fields:
    script, calls = parse_script(record.lines, record.path), calls_of(record)
    races = [call for call in calls if call["call"] == "pile" and "after_ms" in call]
    times: dict[int, list[float]] = {seat: [] for seat in range(len(script.deal.players))}
    for race in races:
        for slap in slaps_near(script, race):
            times[slap["seat"]].append(race["after_ms"] + slap["ms"])
    players = [
        {
            "races": sum(race["player"] == name for race in races),
            "slips": sum(
                c["call"] in ("slip-slap", "illegal") and c["player"] == name for c in calls
            ),
            "best_ms": min(times[seat], default=None),
            "usual_ms": median(times[seat]) if times[seat] else None,
        }
        for seat, name in enumerate(script.deal.players)
    ]
    return heading(record, script, calls) | {
        "players": players,
        "dealt": script.deal.hands,
        "calls": calls,
    }


def photo_finish(record: Record, t: float) -> Fields:
    script, calls = parse_script(record.lines, record.path), calls_of(record)
    found = [call for call in calls if call["filmed"] and abs(call["t"] - t) < 1e-6]
    if not found:
        raise BadInputError("there is no such call. Choose one from the match's list.")
    found.sort(key=lambda call: "after_ms" in call)  # a slam, before the piles that it shared out
    frames = []
    with (
        suppress(OSError, zipfile.BadZipFile),
        zipfile.ZipFile(journal.clip_path(record.path, t)) as clip,
    ):
        frames = [int(name.removesuffix(".jpg")) for name in clip.namelist()]
    return heading(record, script, calls) | {
        "call": found[-1],
        "slaps": [
            slap | {"early": beat_own_card(script, slap["seat"], round(slap["t"] * SECOND))}
            for slap in slaps_near(script, found[-1])
        ],
        "tie_ms": script.deal.settings.tie_window / MS,
        "frames": frames,
    }
