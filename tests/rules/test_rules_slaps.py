import pytest

from notation import ruled

DOUBLE = "1 flip egg | 2 flip egg |"


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("thief", "thief"),
        ("egg thief-fox", "thief"),
        ("egg egg", "double-decker"),
        ("egg jam egg", "slamwich"),
        ("egg thief egg", "slamwich"),
        ("muncher-2 muncher-2", "double-decker"),
        ("muncher-2 egg muncher-2", "slamwich"),
        ("egg muncher-3 egg", "slamwich"),
    ],
)
def test_patterns(cards, reason):
    flips = [f"{t} flip {card}" for t, card in enumerate(cards.split(), 1)]
    game = ruled("|".join([*flips, f"{len(flips)}.5 slap C"]))
    assert game.calls == [f"pile C {reason} {len(flips)}"]
    assert game.state[-2:] == (0, "C")


@pytest.mark.parametrize("cards", ["egg", "egg jam", "egg jam ham egg", "muncher-2", "thiefish"])
def test_anything_else_is_a_slip_slap(cards):
    flips = [f"{t} flip {card}" for t, card in enumerate(cards.split(), 1)]
    assert ruled("|".join([*flips, f"{len(flips)}.5 slap C"])).calls == ["slip-slap C"]


def test_several_reasons_are_named_in_order():
    line = ruled("1 flip thief | 2 flip thief | 3 flip thief | 3.5 slap A").lines[0]
    assert (line["reason"], line["reasons"]) == ("thief", ["thief", "double-decker", "slamwich"])


def test_the_first_wins_by_a_margin_and_the_others_pay_nothing():
    game = ruled(DOUBLE + "2.412 slap B | 2.435 slap A | 2.9 slap C")
    assert game.lines[0] == {
        "t": 2.412, "call": "pile", "player": "B", "reason": "double-decker", "cards": 2,
        "margin_ms": 23.0, "after_ms": 412.0,
    }  # fmt: skip
    assert game.state == (8, 10, 9, 0, "B")


@pytest.mark.parametrize(("second", "margin"), [("3.4", 1000.0), ("3.400000001", None)])
def test_a_margin_needs_a_runner_up_within_a_second(second, margin):
    assert ruled(DOUBLE + f"2.4 slap B | {second} slap A").lines[0].get("margin_ms") == margin


def test_the_last_race_of_a_game_has_its_margin_too():
    game = ruled(DOUBLE + "2.4 slap A | 2.45 slap B", hands="5 1")
    assert game.calls == ["pile A double-decker 2", "out B", "winner A"]
    assert game.lines[0]["margin_ms"] == 50


def test_a_player_who_is_out_is_ignored():
    play = "1 flip jam | 1.5 slap A | 2 flip egg | 3 flip egg | 3.3 slap A | 3.4 slap B"
    assert ruled(play, "1 9 9").calls == ["out A", "pile B double-decker 3"]
    back = ruled(play, "1 9 9", "slap_in=on")
    assert back.calls == ["out A", "pile A double-decker 3"]
    assert back.state == (3, 8, 8, 0, "A")


def test_drumming_wins_nothing():
    drum = "|".join(f"{0.1 + 0.2 * beat:.1f} slap C" for beat in range(14))
    assert ruled(f"{DOUBLE} {drum} | 2.8 slap A").calls == ["pile A double-decker 2"]


@pytest.mark.parametrize(
    ("t", "call"), [("1.9", "pile C double-decker 2"), ("1.899999999", "slip-slap C")]
)
def test_a_slap_may_lead_the_camera(t, call):
    assert ruled(DOUBLE + f"{t} slap C").calls == [call]


def test_an_early_slap_beats_one_after_the_card():
    game = ruled(DOUBLE + "1.95 slap C | 2.01 slap A")
    assert (game.calls, game.lines[0]["margin_ms"]) == (["pile C double-decker 2"], 60)


def test_leading_a_plain_card_is_a_slip_slap():
    assert ruled("1 flip egg | 1.95 slap C | 2 flip jam").calls == ["slip-slap C"]


@pytest.mark.parametrize(
    "play",
    [
        "1 slap A",
        DOUBLE + "2.4 slap B | 9 slap A",
        DOUBLE + "2.4 slap B | 2.6 clear | 2.9 flip jam | 3.399 slap A",
        DOUBLE + "2.4 slap B | 2.4 slap C | 5 slap A | 6 flip jam | 6.25 slap A",
    ],
)
def test_slaps_that_are_ignored(play):
    assert not [c for c in ruled(play, pile="ham").calls if c.endswith(" A")]


def test_the_quiet_after_an_award_or_a_tie_ends():
    assert "slip-slap A" in ruled(DOUBLE + "2.4 slap B|2.6 clear|2.9 flip jam|3.4 slap A").calls
    assert "slip-slap A" in ruled(DOUBLE + "2.4 slap B|2.4 slap C|6 flip jam|6.251 slap A").calls


def test_a_race_in_the_quiet_after_an_award_counts():
    game = ruled(DOUBLE + "2.4 slap B | 2.6 clear | 2.9 flip thief | 3.2 slap A")
    assert game.calls[1] == "pile A thief 1"


def test_too_late():
    game = ruled(DOUBLE + "3 flip jam | 3.25 slap A")
    assert (game.calls, game.state) == (["too-late A"], (8, 8, 8, 3, "A"))
    assert game.lines[0]["margin_ms"] == 250
    assert ruled(DOUBLE + "3 flip jam | 3.251 slap A").calls == ["slip-slap A"]


@pytest.mark.parametrize(
    "play", ["1 flip ?", "1 flip ? | 2 flip egg", "1 flip ? | 2 flip jam | 2.9 flip egg"]
)
def test_a_slap_that_hangs_on_an_unread_card_is_asked_about_once(play):
    game = ruled(play + "| 3.5 slap A | 3.9 slap B")
    assert game.calls == ["ask unread-card"]
    assert sum(game.state[:3]) == 27 - play.count("flip")


def test_an_unread_card_that_cannot_matter_raises_no_question():
    assert ruled("1 flip ? | 2 flip thief | 2.5 slap A").calls == ["pile A thief 2"]
    assert ruled("1 flip ?|2 flip a|3 flip b|4 flip c|4.5 slap A").calls == ["slip-slap A"]
    assert ruled("1 flip ? | 2 flip egg | 3 flip jam").calls == []


def test_naming_the_card_rules_its_slaps():
    play = "1 flip egg | 2 flip ? | 2.4 slap C | 2.5 slap A | 9 card "
    won = ruled(play + "egg")
    assert won.calls == ["ask unread-card", "pile C double-decker 2"]
    assert (won.lines[1]["t"], won.lines[1]["margin_ms"]) == (2.4, 100)
    assert ruled(play + "jam").calls == ["ask unread-card", "slip-slap C", "slip-slap A"]


def test_naming_a_card_repeats_no_call_and_rewrites_no_won_pile():
    play = "1 flip egg | 1.5 slap C | 3 flip ? | 4 card jam"
    assert ruled(play).calls == ["slip-slap C"]
    old = "1 flip ? | 2 flip thief | 2.5 slap A | 3 clear | 4 flip egg | 5 card muncher-1"
    assert ruled(old).state == (9, 8, 9, 1, "B")


def test_a_hidden_leftover_can_be_named():
    play = "1 flip egg | 1.5 slap C | 4 card egg"
    assert ruled(play, pile="?").calls == ["ask unread-card", "pile C double-decker 2"]


def test_a_question_lapses_when_play_goes_on():
    game = ruled("1 flip egg | 2 flip ? | 2.4 slap C | 4 flip jam | 5 card egg")
    assert (game.calls, game.state) == (["ask unread-card"], (8, 8, 8, 3, "A"))


@pytest.mark.parametrize(
    ("t", "call"), [("2.403", "tie C A"), ("2.403000001", "pile C double-decker 2")]
)
def test_the_tie_window_includes_its_end(t, call):
    assert ruled(DOUBLE + f"2.4 slap C | {t} slap A").calls == [call]


def test_play_goes_on_after_a_tie():
    game = ruled(DOUBLE + "2.4 slap A | 2.401 slap B | 2.5 slap C | 4 flip egg | 4.4 slap B")
    assert game.calls == ["tie A B", "pile B double-decker 3"]


def test_a_card_inside_the_tie_window_does_not_break_the_tie():
    assert ruled(DOUBLE + "2.4 slap A | 2.401 flip jam | 2.402 slap B").calls == ["tie A B"]


def test_a_tie_left_to_the_arbiter():
    game = ruled(DOUBLE + "2.4 slap A | 2.4 slap B | 4 slap A | 5 award B", rules="tie=ask")
    assert game.calls == ["tie A B", "ask tie", "pile B arbiter 2"]


def test_a_slap_off_is_between_those_who_tied_and_starts_at_the_beep():
    play = DOUBLE + "2.4 slap A | 2.4 slap B | 3 slap A | 4.5 slap C | 4.6 slap B | 4.7 slap A"
    game = ruled(play, rules="tie=slap-off")
    assert game.calls == ["tie A B", "slap-off A B", "pile B double-decker 2"]


@pytest.mark.parametrize(
    ("shout", "call"),
    [
        ("1.1 shout", "pile B thief 1"),
        ("2.4 shout", "pile B thief 1"),
        ("0.9 shout", "ask no-shout"),
        ("3 shout", "ask no-shout"),
        ("", "ask no-shout"),
    ],
)
def test_stop_thief(shout, call):
    assert ruled(f"1 flip thief | 1.4 slap B | {shout}", rules="shout=on").calls == [call]


def test_only_a_thief_needs_a_shout():
    assert ruled(DOUBLE + "2.4 slap B", rules="shout=on").calls == ["pile B double-decker 2"]


def test_a_slip_slap_costs_a_card_that_never_matches():
    game = ruled("1 flip egg | 1.5 slap C | 3 flip egg | 3.5 slap B")
    assert game.calls == ["slip-slap C", "pile B double-decker 3"]
    assert game.state == (7, 12, 8, 0, "B")


def test_each_offender_pays_once_and_the_first_sets_the_turn():
    play = "1 flip egg | 1.5 slap C | 1.7 slap B | 2.5 slap C"
    assert ruled(play).calls == ["slip-slap C", "slip-slap B"]
    assert ruled(play).state == (8, 8, 8, 3, "A")
    assert ruled(play, rules="slip_turn=keep").state == (8, 8, 8, 3, "B")


def test_a_last_card_paid_as_a_penalty_puts_its_player_out():
    assert ruled("1 flip egg | 1.5 slap C", "9 9 1").calls == ["slip-slap C", "out C"]


def test_an_offender_with_no_card_pays_nothing():
    game = ruled("1 flip muncher-2 | 1.5 slap A", "1 9 9")
    assert (game.calls, game.state) == (["slip-slap A"], (0, 9, 9, 1, "B"))


def test_the_echo_of_a_slap_that_was_in_no_race_wins_nothing():
    early = ruled("1 flip egg | 1.85 slap A | 1.92 echo B | 2 flip egg")
    assert early.calls == ["slip-slap A", "ask crosstalk"]
    assert ruled(DOUBLE + "2.4 slap A | 2.42 echo B", "9 9 9").calls == ["pile A double-decker 2"]
    assert ruled(DOUBLE + "2.4 slap C | 2.42 echo B", "9 9 0").calls == ["ask crosstalk"]


DRUMMING = "0.5 slap A | 0.7 slap A | 0.9 slap A | 1 flip thief | 1.1 slap A | 1.3 slap A | "


def test_a_slap_beside_a_drummer_wins():
    assert ruled(DRUMMING + "1.35 echo B").calls == ["pile B thief 1"]


def test_drumming_that_the_table_carries_wins_nothing_and_costs_the_neighbour_nothing():
    carried = DRUMMING + "0.52 echo B | 0.72 echo B | 0.92 echo B | 1.12 echo B | 1.32 echo B"
    assert ruled(carried).calls == []
    assert ruled(carried + " | 1.45 slap B").calls == ["pile B thief 1"]


def test_a_pad_that_goes_on_shaking_after_an_echo_pays_nothing():
    assert ruled("1 flip egg | 1.5 slap A | 1.52 echo B | 1.7 slap B").calls == ["slip-slap A"]


def test_an_echo_may_tie_but_never_pays():
    assert ruled("1 flip egg | 1.5 slap A | 1.52 echo B").calls == ["slip-slap A"]
    assert ruled(DOUBLE + "2.4 slap A | 2.402 echo B").calls == ["tie A B"]


def test_nobody_is_penalised_while_the_camera_is_behind():
    play = "1 flip egg | 2 timeout camera | 2.2 slap C | 3 back camera | 4 flip jam | 4.5 slap C"
    assert ruled(play).calls == ["timeout", "ask unseen-pile", "slip-slap C"]
