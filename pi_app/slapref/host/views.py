"""What the page is told of a match, as a function of its state."""

from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Pause, Resume
from slapref.host.match import Match
from slapref.notation import words
from slapref.notation.words import CallView
from slapref.protocol.match_views import Banner, MatchView, PlayerView
from slapref.referee.referee import MatchState
from slapref.rules.game import Deal
from slapref.rules.screen import Screen
from slapref.rules.state import Table
from slapref.rules.vocabulary import Phrase

CALLS = 6
HINT = 4 * SECOND

Calls = dict[int, CallView]


def match_view(match: Match, now: int) -> MatchView:
    table, deal, waiting = match.table, match.deal, match.referee.interpreter.waiting
    calls, screen = (
        recent_calls(match.referee.state, deal),
        deal.game.screen(match.referee.state.rules),
    )
    asked = table.asked if table.question else None
    question = shown(asked, table) if asked else None
    players = [
        PlayerView(
            name=name,
            pad=pad,
            cards=table.hands[s],
            out=s in table.out,
            away=s in table.away,
            waiting=s in waiting,
        )
        for s, name, pad in zip(deal.seats, deal.players, match.seating.pads, strict=True)
    ]
    return MatchView(
        number=match.number,
        game=deal.game.name,
        deck=match.seating.deck,
        phase=match.phase,
        paused=table.paused,
        players=players,
        turn=table.on_turn,
        winner=table.winner,
        pile=table.pile_size,
        total=deal.total,
        miscount=words.miscount(table.missing),
        left_s=match.seconds_left,
        counts_cards=deal.game.counts_cards,
        tie_ms=max(windows) / MS if (windows := match.referee.state.rules.tie_windows) else None,
        question=question,
        calls=calls,
        banner=stopped_banner(match, question, screen) or play_banner(match, calls, screen, now),
        screen=screen,
    )


def shown(call: Call, table: Table) -> CallView:
    view = words.call_view(words.stored_call(call, table.deal), table.deal)
    return replace(view, overruled=table.is_overruled(call))


def just_said(match: Match, *but: Kind) -> list[str]:
    """What was last said, less the calls of some kinds, and any that only stop or start play."""
    state, deal = match.referee.state, match.deal
    calls = [call for call in state.calls[-state.latest :] if words.is_announced(call, deal)]
    news = (c for c in calls if c.kind not in but and c.reason not in (Pause.verb, Resume.verb))
    return [words.sentence(call, deal.game, deal.players) for call in news]


def round_piles(table: Table, screen: Screen) -> list[CallView]:
    """Who took which pile, while the next round is laid out."""
    piles = [call for call in table.standing if call.kind == Kind.PILE] if screen.guides else []
    return [shown(call, table) for call in piles[-len(screen.piles) :]]


def news(match: Match, screen: Screen) -> list[str]:
    """The lines that come before whatever the referee now waits for."""
    taken = [call.said for call in round_piles(match.table, screen)]
    said = just_said(match, Kind.ASK, Kind.WINNER, Kind.ROUND)
    return list(dict.fromkeys([*taken, *said]))


def recent_calls(state: MatchState, deal: Deal) -> Calls:
    numbered = enumerate(state.calls, state.call_count - len(state.calls) + 1)
    announced = [(number, call) for number, call in numbered if words.is_announced(call, deal)]
    return {n: shown(call, state.rules.table) for n, call in announced[-CALLS:]}


def lines_of(phrase: Phrase) -> list[str]:
    return [words.after_headline(phrase.sentence, phrase.headline)]


def stopped_banner(match: Match, question: CallView | None, screen: Screen) -> Banner | None:
    """The banner for the deal, the end, a question or a pause; None during play."""
    table, deal, names = match.table, match.deal, match.deal.players
    interpreter = match.referee.interpreter
    if not match.started:
        how = words.how_to_start(deal, names)
        return Banner(kind="deal", headline=how.headline, lines=lines_of(how), seats=deal.seats[:1])
    said, who = news(match, screen), "Anyone" if table.on_turn is None else names[table.on_turn]
    play_on = f"{who}, slap your pad to play on."
    if table.winner is not None:
        why = "Slap twice for a rematch." if interpreter.pads_correct else ""
        headline, seats = f"{names[table.winner]} wins!", [table.winner]
        return Banner(kind="over", tone="good", headline=headline, lines=said, why=why, seats=seats)
    if table.over:
        return Banner(kind="over", tone="level", headline="A draw!", lines=said)
    if question:
        why = words.phrase_for(deal.game, question.call, question.reason).by_pad
        if why and not interpreter.pads_correct:
            why = "Call the steward, or play on."
        headline, lines = question.headline, [*said, question.rest]
        if table.paused:
            headline, lines, why = "Paused", [*said, question.said], play_on
        return Banner(kind="question", tone="ask", headline=headline, lines=lines, why=why)
    if counting := interpreter.counting:
        line = f"{names[counting.seat]}, slap once for each card you hold: {counting.cards}"
        return Banner(kind="counting", headline="Count your cards", lines=[line])
    if table.paused:
        if said:
            return Banner(kind="paused", headline="Paused", lines=[" ".join(said)], why=play_on)
        return Banner(kind="paused", headline="Paused", lines=[f"Check your counts. {play_on}"])
    if screen.prompt:
        return Banner(kind="question", tone="ask", headline="Pick a pile!", lines=[screen.prompt])
    return None


def play_banner(match: Match, calls: Calls, screen: Screen, now: int) -> Banner:
    turn, card_at = match.table.on_turn, match.referee.state.card_at or 0
    if screen.guides:
        return round_banner(match, screen)
    if now - match.hinted_at < HINT:
        hint = words.PADS_ONLY
        return Banner(kind="hint", tone="ask", headline=hint.headline, lines=lines_of(hint))
    if not calls:
        line = "Play!" if turn is None else f"{match.deal.players[turn]}, flip a card."
        return Banner(kind="none", lines=[line], stale=True)
    # That a player is out matters less than the call that put them out.
    state = match.referee.state
    latest = [n for n in calls if n > state.call_count - state.latest] or [max(calls)]
    number = max((n for n in latest if calls[n].call != Kind.OUT), default=latest[-1])
    lines = [calls[number].rest, *(calls[n].said for n in latest if n != number)]
    call, moved_on = calls[number], card_at > (calls[max(calls)].t + 1) * SECOND
    why, margin = call.why, call.margin_ms
    if call.call == Kind.PILE and margin is not None:
        why += f" First by {margin:.{1 if margin < 10 else 0}f} ms."
    return Banner(
        kind="call", tone=call.tone, headline=call.headline, lines=lines, why=why.strip(),
        seats=call.seats, number=number,
        stale=moved_on and not any(pile.stray for pile in screen.piles),
        photo_finish=next((each.t for each in reversed(calls.values()) if each.filmed), None),
    )  # fmt: skip


def round_banner(match: Match, screen: Screen) -> Banner:
    taken, game = round_piles(match.table, screen), match.deal.game
    first = next((call for call in taken if call.after_ms is not None), None)
    return Banner(
        kind="round", tone="good", headline=f"Round {screen.round}",
        lines=news(match, screen), why=words.phrase_for(game, "next round").sentence,
        seats=first.seats if first else [], number=screen.round,
        photo_finish=first.t if first else None,
    )  # fmt: skip
