"""The commands `replay`, `export` and `verify`."""

import json
from argparse import Namespace
from pathlib import Path

from slapref.cli.output import notice, write
from slapref.core.calls import Kind
from slapref.core.errors import BadInputError
from slapref.notation.script import read_script
from slapref.notation.transcript import Transcript
from slapref.rules import deal
from slapref.storage import history, journal, record
from slapref.storage.record import verifying
from slapref.tournament import store


def replay(options: Namespace) -> None:
    script = read_script(options.file)
    state, calls = deal.replay(script.deal, script.observations)
    transcript = Transcript(state.table.deal, options.json, write)
    for call in calls:
        transcript.add(call)
    transcript.close(state.table)


def check_final(match: Path) -> None:
    """Refuse an event's game whose result is not final, and warn of one that is still in play."""
    from slapref.link import table_state  # `verify` need not load pydantic

    if table_state.is_provisional(match):
        calls = history.standing(history.calls_of(journal.read_match(match)))
        if any(call["call"] == Kind.WINNER for call in calls):
            raise BadInputError(table_state.NOT_FINAL)
        notice("Provisional: that game is not over, and the desk will get another digest.")


def export(options: Namespace) -> None:
    match = journal.find_match(options.match)
    if options.record and options.record == options.report:
        raise BadInputError("--record and --report name one file. Give each its own.")
    if options.record or options.report:
        check_final(match)
        if missing := journal.read_match(match).missing:
            notice(f"Incomplete. {missing}")
    if options.record:
        digest = record.write(match, options.record)
        written = {"record": str(options.record), "digest": digest}
        write(json.dumps(written) if options.json else f"Wrote {options.record}. Digest: {digest}")
    if options.report:
        with record.saving(options.report) as file:
            file.write(record.report(match).encode())
        written = {"report": str(options.report)}
        write(json.dumps(written) if options.json else f"Wrote {options.report}.")
    if not options.record and not options.report:
        for line in journal.read_match(match).lines:
            write(json.dumps({"line": line}) if options.json else line)


def verify(options: Namespace) -> None:
    kept, notes = {}, []
    try:
        if not options.digest:
            kept = store.digests()
    except BadInputError as error:
        notes.append(f"The desk's digests could not be read: {error}")
    verdict = verifying.verify(options.file, options.digest, kept)
    verdict.notes += notes
    for line in [json.dumps(verdict.fields())] if options.json else verdict.lines():
        write(line)
    if verdict.difference:
        raise SystemExit(1)
