"""Challenges that wait for the arbiter, and the corrections that upheld ones are owed."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from slapref.core.errors import BadInputError
from slapref.protocol.dispute_views import DisputeView
from slapref.protocol.messages import Correction, News
from slapref.tournament.event import Dispute, Event
from slapref.tournament.store import Store


def views(event: Event, news: Mapping[int, News], heard: Collection[int]) -> list[DisputeView]:
    due = {game.id for match in event.at_tables.values() for game in match.games if not game.places}
    shown: list[DisputeView] = []
    for dispute in (each for each in event.disputes if each.challenge.game in due):
        challenge, latest = dispute.challenge, news.get(dispute.table, News())
        owed = latest.owed if latest.owed and latest.owed.challenge == challenge.id else None
        unheard = any(each.id == challenge.id and not each.ruling for each in latest.challenges)
        if not challenge.ruling or (challenge.ruling.upheld and (owed or unheard)):
            waiting = owed.made < len(dispute.corrections) if owed else bool(challenge.ruling)
            shown.append(
                DisputeView(
                    table=dispute.table,
                    challenge=challenge,
                    owed=owed,
                    waiting=waiting,
                    heard=dispute.table in heard,
                )
            )
    return shown


def find(event: Event, table: int, challenge: str) -> Dispute | None:
    return next(
        (d for d in event.disputes if (d.table, d.challenge.id) == (table, challenge)), None
    )


def corrected(
    event: Event, store: Store, table: int, correction: Correction, news: News | None
) -> Event:
    """Add a correction for a table to make. One that was sent twice is added once."""
    dispute = find(event, table, correction.challenge)
    if dispute and correction in dispute.corrections:
        return event
    if not (dispute and news and news.owed and news.owed.challenge == correction.challenge):
        raise BadInputError(f"table {table} is owed no correction now. Make it at the table.")
    if correction.number != len(dispute.corrections) + 1:
        raise BadInputError("another correction came first. Look at the counts again.")
    if correction.words != ("resume",):
        what = f"At table {table}, the arbiter corrected {dispute.challenge.player}'s call"
        store.note(event.id, f"{what}: {' '.join(correction.words)}")
    fresh = replace(dispute, corrections=(*dispute.corrections, correction))
    return replace(event, disputes=tuple(fresh if d is dispute else d for d in event.disputes))
