"""The match report: one page of HTML, with its pictures inside it and no script."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slapref.core import observations as seen
from slapref.core.clock import MS, SECOND
from slapref.notation.script import Script, parse_script
from slapref.notation.verbs import line_for
from slapref.rules.settings import Settings, house_rules
from slapref.storage.history import calls_of, slaps_near
from slapref.storage.journal import Record
from slapref.storage.record.contents import body_of, clip_at
from slapref.storage.record.markup import Html, joined, table, tag

CLOSE_MS, MOST_PICTURED = 50, 40
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
KNOWN = (
    "seen", "call", "state", "edges", "table", "pads", "versions", "closed",
    "event", "pad-check", "correction", "challenge", "ruling",
)  # fmt: skip
CORRECTING = seen.Correction | seen.Undo | seen.Award | seen.Mend

Fields = dict[str, Any]


@dataclass(frozen=True)
class Match:
    stored: Record
    script: Script
    calls: list[Fields]

    def all(self, kind: str) -> list[Fields]:
        return [body for body in map(body_of, self.stored.bodies(kind)) if isinstance(body, dict)]

    def last(self, kind: str) -> Fields:
        return next(reversed(self.all(kind)), {})

    def challenged(self, challenge: Fields) -> Fields | None:
        """It quotes the call, and was made after it."""
        said, t = challenge.get("call"), challenge.get("t", 0) + 0.001  # its time is rounded
        return next((c for c in self.calls[::-1] if c.get("said") == said and c["t"] <= t), None)


def clock(seconds: object) -> str:
    if not isinstance(seconds, int | float):
        return ""
    minutes, ms = divmod(round(max(0, seconds) * 1000), 60_000)
    return f"{minutes}:{ms / 1000:06.3f}"


def in_ms(ms: float | None) -> str:
    return "" if ms is None else f"{ms:.1f}\u00a0ms"


def plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {plain(each)}" for name, each in value.items())
    if isinstance(value, list):
        return ("; " if value and isinstance(value[0], dict) else ", ").join(map(plain, value))
    return str(value)


def page(stored: Record, digest: str) -> str:
    match = Match(stored, parse_script(stored.lines, stored.path), calls_of(stored))
    deal = match.script.deal
    title = f"{deal.game.name.capitalize()}: {' v '.join(deal.players)}"
    sections = {
        "Challenges": challenges(match),
        "Corrections": corrections(match),
        "Close calls": joined(close_calls(match)) or tag("p", f"None was within {CLOSE_MS} ms."),
        "Every call": every_call(match),
        "Settings": settings(match),
        "Pads": joined(pads(match)),
        "Versions": joined(versions(match)),
        "Other entries": others(match),
    }
    head = tag(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Html(f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'),
        tag("title", title),
        tag("style", Html(Path(__file__).with_name("report.css").read_text("utf-8"))),
    )
    body = tag(
        "main",
        tag("h1", title),
        *summary(match, digest),
        *(joined([tag("h2", name), part]) for name, part in sections.items() if part),
        tag("div.signed", *(tag("p", name) for name in (*deal.players, "Arbiter"))),
    )
    html = f'<!doctype html>\n<html lang="en">{head}{tag("body", body)}</html>\n'
    return html.encode(errors="replace").decode()


def result(match: Match) -> str:
    state, winners = match.last("state"), [c for c in match.calls if c["call"] == "winner"]
    if state.get("winner"):
        return f"{state['winner']} won."
    # Slam has no turns, so there a draw stands until a call that could take it back.
    since = match.calls[match.calls.index(winners[-1]) :] if winners else []
    undone = state.get("turn") or any(call["call"] in ("undo", "round") for call in since)
    return "A draw." if winners and not undone else "Unfinished."


def summary(match: Match, digest: str) -> Iterator[Html]:
    deal, event, stored = match.script.deal, match.last("event"), match.stored
    if event:
        labels = {"event": "", "title": "", "table": "table ", "match": "match ", "game": "game "}
        said = (f"{label}{event[n]}" for n, label in labels.items() if event.get(n) is not None)
        yield tag("p", " · ".join(said))
    started = stored.started.replace("T", " ")
    yield tag("p", f"Stored as match {stored.path.stem}. Started {started}, by the table's clock.")
    yield tag("p.result", result(match))
    hands, seats = match.last("state").get("hands", {}), stored.table.get("pads")

    def row(seat: int, name: str) -> list[object]:
        own = [call for call in match.calls if call.get("player") == name]
        return [
            name,
            seats[seat] + 1 if seats else None,
            in_ms(deal.head_start(seat) / MS or None),
            deal.hands[seat],
            hands.get(name, deal.hands[seat]),
            sum(call["call"] == "pile" for call in own),
            sum(call["call"] in ("slip-slap", "illegal") for call in own),
        ]

    heads = ["Player", "Pad", "Head start", "Dealt", "At the last call", "Piles called", "Faults"]
    yield table(heads, (row(seat, name) for seat, name in enumerate(deal.players)))
    how = "To check the match record against it: slapref verify FILE --digest DIGEST"
    yield tag("div.digest", tag("p", tag("b", "Digest "), tag("code", digest)), tag("p", how))


def challenges(match: Match) -> Html:
    rulings = {str(ruling.get("challenge")): ruling for ruling in match.all("ruling")}

    def row(challenge: Fields) -> list[object]:
        ruling, call = rulings.get(str(challenge.get("id")), {}), match.challenged(challenge)
        outcome = ("Upheld" if ruling.get("upheld") else "Failed") if ruling else "No ruling"
        about = f"{clock(call['t'])} {call.get('said', '')}" if call else challenge.get("call")
        who = [clock(challenge.get("t")), challenge.get("player")]
        return [*who, about and plain(about), outcome, ruling.get("by"), ruling.get("reason")]

    heads = ["Time", "Player", "Call", "Ruling", "By", "Reason"]
    return table(heads, map(row, match.all("challenge")))


def corrections(match: Match) -> Html:
    """Outside a tournament nobody signs one, and a pad may make one too."""
    signed = match.all("correction")
    rows = [
        (c.get("t") or 0, " ".join(map(str, c.get("words", ()))), c.get("by"), c.get("reason"))
        for c in signed
    ]
    for each in match.script.observations:
        if isinstance(each, CORRECTING) and not isinstance(each, seen.Pause | seen.Resume):
            t, words = each.t / SECOND, line_for(each, match.script.deal).split(" ", 1)[1]
            same = (c for c in signed if c.get("words", [])[:1] == words.split()[:1])
            if own := next((c for c in same if abs((c.get("t") or 0) - t) < 1), None):
                signed.remove(own)
            else:
                rows.append((t, words, "the table", "None given."))
    rows.sort(key=lambda row: row[0])
    return table(["Time", "Correction", "By", "Reason"], ((clock(t), *rest) for t, *rest in rows))


def close_calls(match: Match) -> Iterator[Html]:
    """Challenged calls come first, then the closest."""
    disputed = [call for c in match.all("challenge") if (call := match.challenged(c))]

    def closeness(call: Fields) -> float:
        margin = 0 if call["call"] == "tie" else call.get("margin_ms")
        return -1 if call in disputed else CLOSE_MS + 1 if margin is None else abs(margin)

    close = sorted((call for call in match.calls if closeness(call) <= CLOSE_MS), key=closeness)
    for call in sorted(close[:MOST_PICTURED], key=lambda call: call["t"]):
        names = match.script.deal.players
        slaps = [f"{names[s['seat']]} {s['ms']:+.2f} ms" for s in slaps_near(match.script, call)]
        yield tag(
            "section",
            tag("p", tag("b", clock(call["t"]), " ", call.get("said", call["call"]))),
            tag("p", "Challenged. " * (call in disputed), "Slaps: ", ", ".join(slaps) or "none"),
            joined(pictures(match, call)) or tag("p", "No frames were kept."),
        )
    if len(close) > MOST_PICTURED:
        yield tag("p", f"The record has the frames of {len(close) - MOST_PICTURED} more.")


def pictures(match: Match, call: Fields) -> Iterator[Html]:
    """As the card landed, at the call, and just after it."""
    frames, t = clip_at(match.stored.path, call["t"]), call["t"] * 1000
    moments = (t - call.get("after_ms", 300), t, t + 200) if frames else ()
    for ms in sorted({min(frames, key=lambda ms: abs(ms - moment)) for moment in moments}):
        caption = f"{ms - t:+.0f} ms from the call"
        source = f"data:image/jpeg;base64,{base64.b64encode(frames[ms]).decode()}"
        image = Html(f'<img alt="The pile, {caption}" src="{source}">')
        yield tag("figure", image, tag("figcaption", caption))


def every_call(match: Match) -> Html:
    def row(call: Fields) -> list[object]:
        shown = " ".join(card or "?" for card in call.get("shown", ()))
        times = [in_ms(call.get("after_ms")), in_ms(call.get("margin_ms"))]
        return [clock(call["t"]), call.get("said", call["call"]), shown, *times]

    heads = ["Time", "Call", "Cards, top last", "Reaction", "Margin"]
    return tag("div.calls", table(heads, map(row, match.calls)))


def settings(match: Match) -> Html:
    usual, rules = house_rules(Settings()), house_rules(match.script.deal.settings)
    listed = (joined([rule if rule in usual else tag("b", rule), " "]) for rule in rules)
    deck = match.stored.table.get("deck", "not stored")
    return joined([tag("p", f"Deck: {deck}. Rules in bold are not the usual."), tag("p", *listed)])


def pads(match: Match) -> Iterator[Html]:
    if known := match.last("pads"):
        wiring = f"{known.get('device')} {known.get('pins')}".strip()
        when = f"Calibrated {known.get('date')} on {wiring}"
        yield tag("p", f"{when}, for a tie window of {known.get('tie_ms')} ms.")
        columns = {
            "player": "Player", "pad": "Pad", "bias_ms": "Bias, ms", "spread_ms": "Spread, ms",
            "ringing_ms": "Ringing, ms", "crosstalk": "Crosstalk", "thumps": "Thumps",
        }  # fmt: skip
        rows = ([seat.get(name) for name in columns] for seat in known.get("seats", ()))
        yield table(list(columns.values()), rows)
    else:
        yield tag("p", "The pads were not calibrated.")
    for check in match.all("pad-check"):
        passed = [pad + 1 if isinstance(pad, int) else pad for pad in check.get("pads", ())]
        yield tag("p", f"Pads that passed the check before play: {plain(passed)}.")


def versions(match: Match) -> Iterator[Html]:
    sittings = match.all("versions") or [{"release": match.stored.release}]
    if len(sittings) > 1:
        yield tag("p", f"The match was stopped and resumed. Sittings: {len(sittings)}.")
    rows: list[tuple[str, object]] = []
    for used in sittings:
        rows += [(name.capitalize(), value) for name, value in used.items() if name != "models"]
        rows += [(f"Model: {name}", value) for name, value in used.get("models", {}).items()]
    yield table(["Part", "Version or SHA-256"], dict.fromkeys((a, str(b)) for a, b in rows))


def others(match: Match) -> Html:
    rows = [(k, plain(body_of(text))) for k, text in match.stored.entries if k not in KNOWN]
    return table(["Kind", "Entry"], rows) if rows else Html()
