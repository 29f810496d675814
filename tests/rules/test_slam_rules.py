"""Slam, rule by rule. Players are A, B, C and D; a state is their hands and then the centre."""

import pytest

from slam_scripts import (
    NEARLY,
    NO_STOCK,
    OUT,
    OUT_OF_THREE,
    SHORT,
    THREE,
    held,
    run,
    slam,
    taken,
)
from slapref.notation.script import line_for, parse_script
from slapref.rules.slam.description import SLAM


@pytest.mark.parametrize(
    ("header", "hands"),
    [
        ("players A B", (26, 26)),
        ("players A B|set decks=2", (52, 52)),
        ("players A B C", (34,) * 3),
        ("players A B C|set decks=1", (17,) * 3),
        ("players A B C D", (26,) * 4),
    ],
)
def test_the_deal_is_even_and_spare_cards_are_set_aside(header, hands):
    deal = parse_script(["game slam", *header.split("|")], "test").deal
    assert (deal.hands, deal.leftovers) == (hands, ())


def test_a_round_from_the_command_line(slapref, tmp_path):
    play = OUT + "5.1 play B 2 9S | 5.4 slap B | 5.425 slap A"
    (tmp_path / "s.txt").write_text(f"game slam|players A B|{play}".replace("|", "\n"))
    assert slapref("replay", "--json", tmp_path / "s.txt").lines == [
        {"t": 5, "call": "out", "player": "A", "reason": "layout-empty"},
        {"t": 5.1, "call": "illegal", "player": "B", "reason": "does-not-fit", "pile": 2,
         "card": "9S"},
        {"t": 5.4, "call": "pile", "player": "B", "reason": "slam", "pile": 2, "cards": 1,
         "margin_ms": 25, "after_ms": 400},
        {"t": 5.4, "call": "pile", "player": "A", "reason": "slam", "pile": 1, "cards": 16},
        {"t": 5.4, "call": "round", "reason": "lay-out", "hands": {"A": 26, "B": 26}},
        {"call": "state", "hands": {"A": 26, "B": 26}, "pile": 0, "turn": None, "winner": None},
    ]  # fmt: skip
    assert slapref("replay", tmp_path / "s.txt").out.splitlines() == [
        "   5.000  A is out.",
        "   5.100  B, that 9 does not fit. Take it back.",
        "   5.400  Slam! B takes pile 2, with 1 card. (by 25.0 ms)",
        "   5.400  A takes pile 1, with 16 cards.",
        "   5.400  A has 26, B has 26. Lay out, then slap your pads.",
        "Cards: A 26, B 26; 0 in the centre.",
    ]


def test_turned_cards_come_from_the_stocks_and_played_ones_from_the_layouts():
    assert held(slam("1 spit 5H 9C")) == (25, 25, 2)
    game = slam("1 spit 5H 9C | 2 play B 1 6S | 3 play B 1 5D | 4 play B 2 8C | 5 play A 2 9D")
    assert (game.calls, held(game)) == ([], (24, 22, 6))
    assert slam(NEARLY + "3 spit 2S 2H").calls == []
    assert slam(NEARLY + "3 spit 2S 2H | 5 play A 1 3").calls == ["out A"]


@pytest.mark.parametrize(
    ("top", "card", "rules", "fits"),
    [
        ("5H", "6H", "", True),
        ("5H", "4C", "", True),
        ("10H", "JC", "", True),
        ("5H", "5C", "", False),
        ("5H", "7H", "", False),
        ("KH", "AC", "", True),
        ("AH", "KC", "", True),
        ("KH", "2C", "", False),
        ("KH", "AC", "wrap=off", False),
        ("AH", "KC", "wrap=off", False),
        ("AH", "2C", "wrap=off", True),
        ("KH", "QC", "wrap=off", True),
        ("AH", "JOKER", "", False),
    ],
)
def test_a_card_must_be_one_rank_above_or_below(top, card, rules, fits):
    game = slam(f"1 spit {top} 8D | 2 play B 1 {card}", rules=rules)
    assert (game.calls, held(game)) == (([], (25, 24, 3)) if fits else (["illegal B"], (25, 25, 2)))


def test_of_two_cards_on_one_pile_the_first_to_land_counts():
    assert slam("1 spit 5H 9C | 2.001 play A 1 6S | 2 play B 1 6D").calls == ["illegal A"]
    assert slam("1 spit 5H 9C | 2 play A 1 6S | 2 play B 1 4D").calls == ["illegal B"]
    assert slam("1 spit 5H 9C | 2 play A 1 6S | 2 play B 1 7D").calls == []


@pytest.mark.parametrize("back", ["", "2.5 take-back 1 |"])
def test_an_illegal_card_is_never_built_on(back):
    start = f"1 spit 5H 9C | 2 play A 1 JS | {back}"
    assert held(slam(start + "3 play B 1 6S")) == (25, 24, 3)
    game = slam(start + "3 play B 1 QS")
    assert (game.calls[-1], held(game)) == ("illegal B", (25, 25, 2))
    assert held(slam(start + "3 stuck | 4 spit 2C 2D")) == (24, 24, 4)


def test_an_illegal_card_is_in_no_pile_and_puts_nobody_out():
    assert slam(NEARLY + "5 play A 1 9 | 5.5 slap A").calls == ["illegal A"]
    game = slam(NEARLY + "3 play B 2 2 | 5 play A 1 3 | 5.5 slap A")
    assert game.calls == ["illegal B", "out A", "pile A slam 1", "pile B slam 16", "round"]


def test_nothing_is_played_before_the_count():
    game = slam("1 play A 1 5H | 2 spit 9C 9D")
    assert (game.calls, held(game)) == (["illegal A"], (25, 25, 2))


def test_the_referee_counts_at_the_start_and_when_everyone_is_stuck():
    game = slam("0 stuck | 1 spit 5H 9C | 5 stuck | 6 spit KH 2C | 7 play B 1 QS")
    assert [(line["call"], line["reason"]) for line in game.lines[:-1]] == [
        ("count", "start"),
        ("count", "stuck"),
    ]
    assert held(game) == (24, 23, 5)


def test_players_may_turn_cards_with_no_count():
    game = slam("1 spit 5H 9C | 6 spit KH 2C | 7 play B 1 6S")
    assert (game.calls, held(game)) == (["illegal B"], (24, 24, 4))


def test_a_player_who_can_play_is_told_to():
    game = slam("1 spit 5H 9C | 5 must-play B 6S")
    assert (game.calls, game.lines[0]["card"], held(game)) == (["must-play B"], "6S", (25, 25, 2))


def test_when_one_stock_runs_out_the_others_turn_alone():
    game = slam("1 spit 5H 9C | 2 stuck | 3 spit - 2C | 4 play B 1 6S", "16 36")
    assert (game.calls, held(game)) == (["count"], (15, 33, 4))
    game = slam("1 spit 5H 9C | 3 spit KS 2C", "16 36")
    assert (game.calls, held(game)) == (["illegal A"], (15, 34, 3))


def test_stuck_with_no_stock_the_round_ends_in_a_race():
    game = slam(NO_STOCK + "6 slap A", "16 16")
    assert game.calls == ["no-stock", "pile A slam 2", "pile B slam 3", "round"]
    assert held(game) == (16, 16, 0)


def test_a_card_that_was_overlooked_calls_that_race_off():
    assert slam(NO_STOCK + "6 play A 1 3 | 7 slap A", "16 16").calls == ["no-stock"]


def test_no_card_calls_a_race_off_once_a_pile_is_taken():
    play = "1 spit AS AH AD | 2 stuck | 3 maybe A 3 9 | 4 slap B | 4.1 play C 3 10 | 5 slap C"
    game = slam(play, "16 16 16")
    assert (taken(game), held(game)) == ([("B", 1), ("C", 2), ("A", 3)], (16, 16, 16, 0))


def test_with_choose_and_no_stock_the_fewest_layout_cards_picks():
    game = slam(NO_STOCK + "6 slap A | 60 slap B 2", "16 16", "choose=on")
    assert (game.calls[0], taken(game)) == ("no-stock B", [("B", 2), ("A", 1)])


def test_those_who_are_level_for_the_pick_race_for_it():
    play = "1 spit AS AH AD |" + run(1) + run(1, "B", 2) + "5 stuck | 6 slap C | 7 slap B"
    assert taken(slam(play, "16 16 16", "choose=on")) == [("B", 3), ("A", 1), ("C", 2)]


@pytest.mark.parametrize(("first", "hands"), [("A", (11, 41, 0)), ("B", (26, 26, 0))])
def test_the_first_slam_takes_the_smaller_pile(first, hands):
    game = slam(OUT + f"5.5 slap {first}")
    assert (game.calls[1], held(game)) == (f"pile {first} slam 1", hands)


def test_of_equal_piles_it_takes_the_lower_number():
    assert taken(slam("1 spit AS AH | 2 stuck | 3 slap B", "16 16")) == [("B", 1), ("A", 2)]


def test_a_pad_for_each_pile_takes_the_one_that_was_hit():
    game = slam(OUT + "5.5 slap A 1 | 5.6 slap B 1", rules="pile_pads=on")
    assert (taken(game), held(game)) == ([("A", 1), ("B", 2)], (26, 26, 0))


def test_slams_on_different_piles_are_no_tie():
    game = slam(OUT_OF_THREE + "6 slap B 2 | 6 slap C 3", THREE)
    assert (taken(game), "tie B C" in game.calls) == ([("B", 2), ("C", 3), ("A", 1)], False)


def test_a_slam_on_a_claimed_pile_is_void():
    game = slam(OUT_OF_THREE + "6 slap C 3 | 6.1 slap A 3 | 6.2 slap B 2", THREE)
    assert taken(game) == [("C", 3), ("B", 2), ("A", 1)]


def test_nobody_takes_two_piles():
    game = slam(OUT_OF_THREE + "6 slap C | 6.5 slap C | 7 slap B", THREE)
    assert (taken(game), held(game)) == ([("C", 3), ("B", 2), ("A", 1)], (34, 34, 34, 0))


@pytest.mark.parametrize(
    ("then", "rules", "second", "t"),
    [
        ("9 slap B", "", "B", 9),
        ("9.001 slap B", "", "A", 9),
        ("", "", "A", 9),
        ("10 slap B", "race_s=5", "B", 10),
        ("8 resume | 10 slap B", "", "A", 9),
        ("7 pause | 20 resume | 22 slap B", "", "B", 22),
    ],
)
def test_those_who_do_not_slam_are_served_in_seat_order(then, rules, second, t):
    game = slam(OUT_OF_THREE + "6 slap C |" + then, THREE, rules)
    piles = [line for line in game.lines if line["call"] == "pile"]
    assert (piles[1]["player"], piles[1]["cards"], piles[1]["t"]) == (second, 3, t)


def test_four_players():
    play = "1 spit AS AH AD AC |" + run(2, "B", 1) + run(1, "C", 4) + run(15, "D", 2, t=5)
    game = slam(play + "6 slap C | 6.1 slap D", "26 26 26 26")
    assert taken(game) == [("C", 3), ("D", 4), ("A", 1), ("B", 2)]
    assert held(game) == (28, 39, 25, 12, 0)


def test_the_race_waits_for_its_first_slam():
    assert (slam(OUT + "99 wait").calls, held(slam(OUT))) == (["out A"], (10, 25, 17))


def test_a_slam_before_a_layout_is_empty_is_void():
    game = slam(NEARLY + "4 slap B | 5 play A 1 3")
    assert (game.calls, held(game)) == (["out A"], (10, 25, 17))
    assert slam("1 slap A | 2 spit AS AH").calls == []


@pytest.mark.parametrize(
    ("t", "rules", "first"),
    [("4.9", "", "B"), ("4.899", "", "A"), ("4.95", "lead_ms=0", "A"), ("4.8", "lead_ms=200", "B")],
)
def test_a_slam_may_be_just_ahead_of_the_camera(t, rules, first):
    assert taken(slam(OUT + f"{t} slap B | 5.1 slap A", rules=rules))[0] == (first, 2)


def test_drumming_wins_nothing():
    drum = OUT + "4.6 slap B | 4.85 slap B | 5.1 slap B | 5.5 slap A"
    assert taken(slam(drum))[0] == ("A", 2)
    assert taken(slam(drum, rules="rest_ms=200"))[0] == ("B", 2)


@pytest.mark.parametrize(
    ("shout", "call"),
    [
        ("5.2 shout", "pile B slam 1"),
        ("7 shout", "pile B slam 1"),
        ("7.001 shout", "ask no-shout"),
        ("4.9 shout", "ask no-shout"),
        ("", "ask no-shout"),
    ],
)
def test_with_a_microphone_someone_must_shout(shout, call):
    assert slam(OUT + "5.5 slap B | 5.6 slap A |" + shout, rules="shout=on").calls[1] == call


def test_answers_to_a_silent_slam():
    silent = OUT + "5.5 slap B |"
    assert taken(slam(silent + "9 award B", rules="shout=on"))[0] == ("B", 2)
    assert taken(slam(silent + "9 dismiss | 10 slap A | 10 shout", rules="shout=on"))[0] == ("A", 2)
    assert held(slam(silent + "30 spit - 5H", rules="shout=on")) == (11, 40, 1)


def test_that_question_goes_with_its_race():
    play = OUT + "5.5 slap B | 9 take-back 1 | 10 play A 1 3 | 11 slap A | 11 shout"
    assert taken(slam(play, rules="shout=on")) == [("A", 2), ("B", 1)]


@pytest.mark.parametrize(("t", "first"), [("5.5", "A"), ("5.503", "A"), ("5.503001", "B")])
def test_a_tie_goes_to_the_player_who_went_out(t, first):
    game = slam(OUT + f"5.5 slap B | {t} slap A")
    assert game.calls[:2] == ["out A", f"pile {first} slam 1"]


def test_the_loser_of_that_tie_has_the_next_pile():
    game = slam(OUT_OF_THREE + "6 slap C | 6.001 slap A | 6.1 slap B", THREE)
    assert taken(game) == [("A", 3), ("C", 2), ("B", 1)]


def test_any_other_tie_is_raced_again():
    tie = OUT_OF_THREE + "6 slap B | 6.002 slap C |"
    assert slam(tie + "6.1 slap A | 60 wait", THREE).calls == ["out A", "tie B C"]
    assert taken(slam(tie + "7 slap C | 7.1 slap B", THREE)) == [("C", 3), ("B", 2), ("A", 1)]
    game = slam(NO_STOCK + "6 slap A | 6 slap B | 7 slap B", "16 16")
    assert game.calls[1:3] == ["tie A B", "pile B slam 2"]


def test_a_tie_for_the_second_pile_leaves_time_to_race_again():
    game = slam(OUT_OF_THREE + "6 slap A | 8 slap B | 8 slap C | 10 slap C", THREE)
    assert taken(game) == [("A", 3), ("C", 2), ("B", 1)]


def test_with_choose_whoever_goes_out_picks_at_leisure():
    game = slam(OUT + "5.2 slap B | 60 slap A", rules="choose=on shout=on")
    assert taken(game) == [("A", 2), ("B", 1)]
    assert taken(slam(OUT + "60 slap A 1", rules="choose=on")) == [("A", 1), ("B", 2)]
    game = slam(OUT_OF_THREE + "6 slap B | 9 slap A | 10 slap C", THREE, "choose=on")
    assert taken(game) == [("A", 3), ("C", 2), ("B", 1)]


def test_holding_the_last_cards_changes_no_count():
    assert slam(OUT + "6 slap A", rules="pick_up=on").lines == slam(OUT + "6 slap A").lines


def test_a_card_may_land_between_the_last_one_and_the_slam_but_not_after():
    assert held(slam(OUT + "5.1 play B 2 10 | 5.5 slap A")) == (12, 40, 0)
    game = slam(OUT + "5.5 slap A | 5.6 play B 2 10")
    assert (game.calls[-1], held(game)) == ("illegal B", (11, 41, 0))
    assert slam(OUT + "5.1 play A 1 4").calls == ["out A", "illegal A"]


def test_a_short_hand_is_all_layout():
    second = OUT + "6 slap A | 20 spit - AH |"
    assert slam(second + run(10, pile=2, t=21)).calls[-1] == "round"
    assert slam(second + run(11, pile=2, t=21)).calls[-1] == "out A"


def test_a_borrowed_card_marks_an_empty_pile_and_stays_its_owners():
    game = slam("1 spit - AH | 2 play A 1 2", "15 37")
    assert (game.calls, held(game)) == (["illegal A"], (15, 36, 1))
    assert slam("1 spit 5H AH", "15 37").calls == ["illegal A"]
    assert slam("1 spit - AH | 2 stuck", "15 17").calls == ["no-stock"]


def test_whoever_is_rid_of_their_cards_and_slams_the_empty_pile_wins():
    game = slam(SHORT + "6 slap A | 7 spit 5H 5C | 8 play B 1 9 | 9 slap B", "2 50")
    assert game.calls == ["out A", "pile A slam 0", "pile B slam 3", "winner A"]
    assert (held(game), game.lines[-1]["winner"]) == ((0, 52, 0), "A")


def test_beaten_to_the_empty_pile_they_play_another_round():
    game = slam(SHORT + "6 slap B", "2 50")
    assert (game.calls[1:], held(game)) == (["pile B slam 0", "pile A slam 3", "round"], (3, 49, 0))


def test_the_winner_may_be_left_the_empty_pile():
    assert slam(SHORT + "6 slap B 2", "2 50").calls[-1] == "winner A"


def test_a_player_who_has_run_out_of_stock_has_not_won():
    game = slam(OUT + "6 slap A", "16 36")
    assert (game.calls[-1], held(game)) == ("round", (1, 51, 0))


def test_a_player_who_was_dealt_nothing_is_out_at_once():
    assert slam("1 spit - AH | 2 slap A", "0 52").calls[-1] == "winner A"


def test_a_live_borrowed_card_is_played_on():
    start = "1 spit AS 9H |"
    assert held(slam(start, "2 50", "borrow=live")) == (2, 48, 2)
    assert slam(start + "2 spit 5S 5H", "2 50", "borrow=live").calls == ["illegal A"]
    for pile in "12":
        game = slam(start + run(2) + f"6 slap A {pile}", "2 50", "borrow=live")
        assert game.calls[-1] == "winner A"
    game = slam(start + run(2) + "6 slap B", "2 50", "borrow=live")
    assert (game.calls[-1], held(game)) == ("round", (3, 49, 0))


def test_a_timed_game_finishes_its_round_and_the_fewest_cards_wins():
    assert slam(OUT + "9 slap A", rules="limit_s=8").calls[-1] == "winner A"
    assert slam(OUT + "9 slap B", rules="limit_s=8").lines[-2]["reason"] == "draw"
    assert slam("0 pause | 1 resume |" + OUT + "9 slap A", rules="limit_s=8.5").calls[-1] == "round"


LINES = [
    "spit 5H -", "spit ? 10C", "play A 2 QD", "play ? 1 ?", "maybe B 1 AS", "stuck", "slap A",
    "slap B 2", "echo A 1", "clear 2", "award B", "award A 2", "take-back 1", "must-play A 2C",
    "not-out", "recount 3 4", "recount 3 4 1 2", "missed A 1 5H", "maybe-out", "tie-windows 3 40",
    "doubt", "out B", "allow 2", "top 1 KS", "shout", "wait", "card 7H", "undo", "count A 3",
    "give A B 2", "dismiss", "pause", "resume", "end", "pad stuck A", "timeout camera", "back pads",
]  # fmt: skip


def test_every_line_is_written_as_it_is_read():
    assert {line.split()[0] for line in LINES} == set(SLAM.verb_named)
    timed = [f"1.5 {line}" for line in LINES]
    script = parse_script(["game slam", "players A B", *timed], "test")
    assert [line_for(each, script.deal) for each in script.observations] == timed


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("players A B C D E", ["line 2", "2 to 4"]),
        ("players A B C D|set decks=1", ["line 3", "decks=2"]),
        ("players A B|set decks=3", ["line 3", "decks"]),
        ("players A B|pile 5H", ["line 3", "no pile"]),
        ("players A B|1 spit 5H", ["line 3", "each of the 2 piles"]),
        ("players A B|1 spit 5H 1C", ["line 3", "'1C'"]),
        ("players A B|1 play A 3 5H", ["line 3", "'3'", "1, 2"]),
        ("players A B|1 play A 0 5H", ["line 3", "'0'"]),
        ("players A B|1 play C 1 5H", ["line 3", "'C'"]),
        ("players A B|1 play A 5H", ["line 3", "play PLAYER PILE CARD"]),
        ("players A B|1 slap A 3", ["line 3", "'3'"]),
        ("players A B|1 stuck A", ["line 3", "TIME stuck"]),
        ("players A B|1 flip 5H", ["line 3", "play NAME PILE CARD"]),
    ],
)
def test_a_bad_line_is_named_with_its_mend(slapref, tmp_path, text, words):
    (tmp_path / "s.txt").write_text(f"game slam|{text}".replace("|", "\n"))
    assert slapref("replay", "--json", tmp_path / "s.txt").refused("s.txt", *words)


def test_slams_lines_need_its_header(slapref, tmp_path):
    (tmp_path / "s.txt").write_text("players A B\n1 spit 5H 9C")
    assert slapref("replay", tmp_path / "s.txt").refused("line 2", "game slam")
