"""Stores short matches through the real rules and journal."""

import json
import sqlite3
from contextlib import closing

from slapref.notation.script import parse_script, quoted
from slapref.referee.referee import MatchState
from slapref.storage.journal import Journal, Seating


def store(times, races=3, started=None, header=(), then=("end",), spoken=None, **flags):
    """Store a match in which each player always slaps after so many ms, or never for None."""
    names = list(times)
    lines = ["game slamwich", f"players {' '.join(map(quoted, names))}"]
    lines += [f"hands {' '.join(['12'] * len(names))}", *header]
    for t in range(0, 10 * races, 10):
        lines += [f"{t + 1} flip egg", f"{t + 2} flip egg", f"{t + 5} clear"]
        lines += [f"{t + 2 + ms / 1000:.3f} slap {quoted(n)}" for n, ms in times.items() if ms]
    lines += [f"{10 * races + second} {line}" for second, line in enumerate([*then, "wait"])]
    script = parse_script(lines, "a test")
    seating = Seating("lunch", [*range(len(names))], spoken or names)
    journal = Journal(script.deal, seating, print)
    state = MatchState.dealt(script.deal)
    for seen in script.observations:
        state, calls = state.after(seen)
        journal.record([seen], calls, state.rules.table)
    journal.note("closed")
    journal.close()
    with closing(sqlite3.connect(journal.path)) as database, database:
        if started:
            database.execute("UPDATE match SET started = ?", [started])
        flag = "UPDATE entry SET body = json_patch(body, ?) WHERE kind = 'table'"
        database.execute(flag, [json.dumps(flags)])
    return journal.path
