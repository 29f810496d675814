"""What the page is told of a match, as a function of its state."""

from dataclasses import replace

from slapref.core.calls import Call, Kind
from slapref.core.clock import MS, SECOND
from slapref.core.observations import Pause, Resume
from slapref.host.call_pictures import (
    awaits_slap,
    heap,
    of_call,
    picture,
    players,
    slaps,
    takes,
    who_flips,
)
from slapref.host.match import Match
from slapref.notation import margins, words
from slapref.notation.words import CallView
from slapref.protocol.match_views import Banner, MatchView, Picture, PlayerView
from slapref.referee.referee import MatchState
from slapref.rules.game import Deal
from slapref.rules.screen import Screen
from slapref.rules.state import Table
from slapref.rules.vocabulary import Phrase

CALLS = 6
HINT = 4 * SECOND
MOVE_CARDS = (Kind.PILE, Kind.SLIP_SLAP, Kind.CORRECTION)

Calls = dict[int, CallView]


def match_view(match: Match, now: int) -> MatchView:
    table, deal, waiting = match.table, match.deal, match.referee.interpreter.waiting
    calls, screen = (
        recent_calls(match.referee.state, deal),
        deal.game.screen(match.referee.state.rules),
    )
    asked = table.asked if table.question else None
    question = shown(asked, table) if asked else None
    seated = [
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
        players=seated,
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


def numbered(state: MatchState) -> dict[int, Call]:
    return dict(enumerate(state.calls, state.call_count - len(state.calls) + 1))


def recent_calls(state: MatchState, deal: Deal) -> Calls:
    announced = [(n, call) for n, call in numbered(state).items() if words.is_announced(call, deal)]
    return {n: shown(call, state.rules.table) for n, call in announced[-CALLS:]}


def lines_of(phrase: Phrase) -> list[str]:
    return [words.after_headline(phrase.sentence, phrase.headline)]


def deal_lines(match: Match, how: Phrase) -> list[str]:
    """Each step of the deal on its own line, and then how to start."""
    deal = match.deal
    if not deal.game.counts_cards:
        return lines_of(how)
    return [*deal.steps, match.how_to_start(deal.players)]


def stopped_banner(match: Match, question: CallView | None, screen: Screen) -> Banner | None:
    """The banner for the deal, the end, a question or a pause; None during play."""
    table, deal, names = match.table, match.deal, match.deal.players
    interpreter = match.referee.interpreter
    if not match.started:
        how, leader = words.how_to_start(deal, names), deal.seats[:1]
        return Banner(
            kind="deal", headline=how.headline, lines=deal_lines(match, how), seats=leader,
            pictures=[slaps("", leader)],
        )  # fmt: skip
    said, told = news(match, screen), news_pictures(match, screen)
    if table.winner is not None:
        return Banner(
            kind="over", tone="good", headline=f"{names[table.winner]} wins!", lines=said,
            why="Slap twice for a rematch." if interpreter.pads_correct else "",
            pictures=[*told, picture("", "crown", *players([table.winner]))], seats=[table.winner],
        )  # fmt: skip
    if table.over:
        level = [picture("", "level")]
        return Banner(kind="over", tone="level", headline="A draw!", lines=said, pictures=level)
    who, resumers = "Anyone", []
    if table.on_turn is not None:
        who, resumers = names[table.on_turn], [table.on_turn]
    play_on = f"{who}, slap your pad to play on."
    paused = picture("", "pause", "arrow", *players(resumers), "slap")
    if question:
        why = words.phrase_for(deal.game, question.call, question.reason).by_pad
        if why and not interpreter.pads_correct:
            why = "Call the steward, or play on."
        headline, lines = question.headline, [*said, question.rest]
        asking = picture("", *players(question.seats), "ask")
        if table.paused:
            headline, lines, why, asking = "Paused", [*said, question.said], play_on, paused
        return Banner(
            kind="question",
            tone="ask",
            headline=headline,
            lines=lines,
            why=why,
            pictures=[*told, asking],
        )
    if counting := interpreter.counting:
        line = f"{names[counting.seat]}, slap once for each card you hold: {counting.cards}"
        tally = [picture("", *players([counting.seat]), "slap", heap(counting.cards))]
        return Banner(kind="counting", headline="Count your cards", lines=[line], pictures=tally)
    if table.paused:
        line, why = (" ".join(said), play_on) if said else (f"Check your counts. {play_on}", "")
        pictures = [*told, paused]
        return Banner(kind="paused", headline="Paused", lines=[line], why=why, pictures=pictures)
    if screen.prompt:
        picks = (c for c in match.referee.state.calls if c.kind in (Kind.OUT, Kind.NO_STOCK))
        picker = [call.player for call in picks if call.player is not None][-1:]
        return Banner(
            kind="question", tone="ask", headline="Pick a pile!", lines=[screen.prompt],
            pictures=[picture("", *players(picker), "hand", "pile", "ask")],
        )  # fmt: skip
    return None


def news_pictures(match: Match, screen: Screen) -> list[Picture]:
    """Who takes or gives cards, by the piles of the last round or the calls last made."""
    if taken := round_piles(match.table, screen):
        return [takes(call) for call in taken]
    state, table = match.referee.state, match.table
    made = [call for call in state.calls[-state.latest :] if not is_old(call, state)]
    moves = (call for call in made if call.kind in MOVE_CARDS)
    return [each for call in moves for each in of_call(call, shown(call, table), table.deal)[-1:]]


def is_old(call: Call, state: MatchState) -> bool:
    """Whether play has moved on since a call."""
    return (state.card_at or 0) > call.t + SECOND


def play_banner(match: Match, calls: Calls, screen: Screen, now: int) -> Banner:
    if screen.guides:
        return round_banner(match, screen)
    if now - match.hinted_at < HINT:
        hint = words.PADS_ONLY
        return Banner(
            kind="hint", tone="ask", headline=hint.headline, lines=lines_of(hint),
            pictures=[picture("", "hand", "pile", "bad"), picture("", "slap", "good")],
        )  # fmt: skip
    called, next_up = call_banner(match, calls, screen) if calls else None, who_flips(match.table)
    turn = match.table.on_turn
    if prompt := match.prompt:
        return Banner(
            kind="prompt", headline=prompt.headline, lines=lines_of(prompt), pictures=next_up,
            seats=[] if turn is None else [turn],
            photo_finish=called.photo_finish if called else None,
        )  # fmt: skip
    if called and not called.stale and calls[called.number].filmed:
        return called
    line = "Play!" if turn is None else f"{match.deal.players[turn]}, flip a card."
    first = Banner(kind="none", lines=[line], stale=True, pictures=next_up)
    return stuck_banner(match) or called or first


def stuck_banner(match: Match) -> Banner | None:
    """The banner while some players have said that they are stuck, and others have not."""
    stuck, names = sorted(match.referee.interpreter.waiting), match.deal.players
    others = [seat for seat in match.deal.seats if seat not in stuck]
    if not stuck or not others:
        return None
    who = " and ".join(names[seat] for seat in stuck)
    return Banner(
        kind="stuck", headline="Stuck!", lines=[f"{who} cannot play."],
        why="Play a card if you can. If you cannot, slap your pad.",
        pictures=[picture("Stuck", *players(stuck), "bad"), slaps("Stuck too? Slap", others)],
    )  # fmt: skip


def call_banner(match: Match, calls: Calls, screen: Screen) -> Banner:
    state, deal = match.referee.state, match.deal
    latest = [n for n in calls if n > state.call_count - state.latest] or [max(calls)]
    # That a player is out matters less than the call that put them out.
    number = max((n for n in latest if calls[n].call != Kind.OUT), default=latest[-1])
    order, made = [number, *(n for n in latest if n != number)], numbered(state)
    call = margins.with_margin(calls[number], deal, state.slaps)
    stale = is_old(made[max(calls)], state) and not any(pile.stray for pile in screen.piles)
    told = [] if stale else [each for n in order for each in of_call(made[n], calls[n], deal)]
    next_up = [] if told and awaits_slap(call, deal) else who_flips(match.table)
    if told and call.call == Kind.PILE and call.pile:
        next_up = [picture("Slam for the rest", "pile", "slap")]
    return Banner(
        kind="call", tone=call.tone, headline=call.headline, why=call.why,
        lines=[call.rest, *(calls[n].said for n in order[1:])],
        pictures=[*told, *next_up], seats=call.seats, number=number, stale=stale,
        photo_finish=next((each.t for each in reversed(calls.values()) if each.filmed), None),
    )  # fmt: skip


def round_banner(match: Match, screen: Screen) -> Banner:
    taken, deal = round_piles(match.table, screen), match.deal
    first = next((call for call in taken if call.after_ms is not None), None)
    lay_out = picture("Lay out, then slap", "lay-out", "arrow", "slap")
    return Banner(
        kind="round", tone="good", headline=f"Round {screen.round}",
        lines=news(match, screen), why=words.phrase_for(deal.game, "next round").sentence,
        pictures=[*map(takes, taken), lay_out], number=screen.round,
        seats=first.seats if first else [], photo_finish=first.t if first else None,
    )  # fmt: skip
