"""What Slam asks about, heals and lets an arbiter put right."""

import pytest

from slam_scripts import (
    NEARLY,
    OUT,
    OUT_OF_THREE,
    SHORT,
    THREE,
    held,
    slam,
    taken,
)


def test_an_unread_card_is_trusted_until_it_is_named():
    start = "1 spit 5H 9C | 2 play A 1 ? |"
    assert (slam(start).calls, held(slam(start))) == (["ask unread-card"], (24, 25, 3))
    assert held(slam(start + "3 play B 1 7S")) == (24, 24, 4)
    assert slam(start + "3 play B 1 KS").calls[-1] == "ask does-it-fit"
    assert slam(start + "3 card 4D | 4 play B 1 7S").calls[-1] == "illegal B"
    game = slam(start + "3 card KD")
    assert (game.calls[-1], held(game)) == ("illegal A", (25, 25, 2))


def test_naming_finds_the_unread_card():
    game = slam("1 spit 5H 9C | 2 play A 1 ? | 3 play B 1 KS | 4 card 6D | 5 play A 1 7S")
    assert (game.calls[-1], held(game)) == ("illegal B", (23, 25, 4))
    game = slam("1 spit AH 9C | 2 play A 1 ? | 3 card 9D", rules="wrap=off")
    assert game.calls[-1] == "illegal A"
    game = slam("1 spit ? ? | 2 card 5H | 3 card 9C | 4 play A 2 6S | 5 play A 1 6S")
    assert (game.calls[-1], held(game)) == ("illegal A", (24, 25, 3))


@pytest.mark.parametrize(
    ("answer", "counts"),
    [
        ("3 take-back 1", (25, 25, 2)),
        ("3 allow 1", (24, 25, 3)),
        ("3 top 1 6S", (24, 25, 3)),
        ("3 play B 1 QS", (24, 24, 4)),
        ("3 play B 1 6S", (25, 24, 3)),
        ("3 stuck", (24, 25, 3)),
    ],
)
def test_a_card_that_may_be_misread_is_asked_about(answer, counts):
    game = slam("1 spit 5H 9C | 2 maybe A 1 JS |" + answer)
    assert (game.calls[0], held(game)) == ("ask does-it-fit", counts)


def test_a_legal_card_may_be_taken_back_or_renamed():
    game = slam(OUT + "6 take-back 1 | 7 slap B")
    assert (game.calls, held(game)) == (["out A", "taken-back A"], (11, 25, 16))
    assert held(slam(OUT + "6 top 1 9 | 7 slap B")) == (11, 25, 16)
    assert held(slam("1 spit 5H 9C | 2 top 1 KH | 3 play A 1 QS")) == (24, 25, 3)


def test_a_card_of_nobodys_is_settled_by_who_goes_out():
    game = slam(NEARLY + "5 play ? 1 3 | 5.5 slap A | 9 out A")
    assert game.calls[0] == "ask who-is-out"
    assert (game.calls[-1], held(game)) == ("round", (11, 41, 0))


def test_after_a_missed_card_the_players_are_asked_to_count():
    game = slam(NEARLY + "5.5 slap A | 9 out A")
    assert (game.calls[-1], held(game)) == ("ask counts", (11, 41, 0))
    assert slam(OUT + "3 doubt | 6 slap A").calls[-1] == "ask counts"
    assert slam(OUT + "3 timeout camera | 4 back camera | 6 slap A").calls[-1] == "ask counts"


def test_an_out_that_is_withdrawn_leaves_a_card_to_play_and_the_counts_in_doubt():
    game = slam(OUT + "7 not-out | 8 play A 1 4 | 8.5 slap A")
    assert game.calls[:2] == ["out A", "out A"]
    assert (game.calls[-1], held(game)) == ("ask counts", (11, 41, 0))
    assert slam(OUT + "5.5 slap A | 7 not-out").calls[-1] == "round"


def test_slams_with_nobody_out_are_asked_about_and_then_count():
    game = slam(NEARLY + "5.5 slap B | 6 maybe-out | 9 out A")
    assert (game.calls[0], taken(game)[0]) == ("ask who-is-out", ("B", 2))


def test_piles_picked_up_with_no_slam():
    assert slam(OUT + "6 clear 2 | 7 clear").calls == ["out A", "ask pile-taken"]
    assert taken(slam(OUT + "6 clear 2 | 8 slap B", rules="shout=on"))[0] == ("B", 2)
    assert slam(NEARLY + "6 clear 2").calls == ["ask who-is-out"]
    assert slam(OUT + "6 slap A | 7 clear").calls[-1] == "round"


def test_counts_can_be_put_right():
    assert held(slam(OUT + "6 slap A | 9 give B A 2")) == (13, 39, 0)
    assert held(slam("1 give A B 3 | 2 count A 30")) == (30, 29, 0)
    assert slam(NEARLY + "3 count A 10").calls == ["correction A", "out A"]
    game = slam(SHORT + "6 slap A | 9 give B A 1", "2 50")
    assert (held(game), game.lines[-1]["winner"]) == ((1, 51, 0), None)


def test_a_recount_in_a_round_keeps_the_deck_whole():
    assert held(slam(NEARLY + "3 recount 11 23")) == (11, 23, 18)
    assert held(slam(NEARLY + "3 recount 12 24 | 4 undo")) == (11, 25, 16)
    assert slam("1 recount 24 26").lines[0]["missing"] == 2


def test_cards_that_a_recount_found_may_be_in_the_stock():
    game = slam(NEARLY + "3 recount 13 23 | 5 play A 1 3 | 5.5 slap A | 9 out A")
    assert (game.calls[1], held(game)) == ("ask who-is-out", (13, 39, 0))
    assert game.calls[-1] == "round"


def test_a_recount_between_rounds_outlasts_an_overruled_slam():
    assert held(slam(OUT + "6 slap A | 8 recount 13 39 | 9 award B")) == (28, 24, 0)


def test_a_recount_after_the_game_was_stopped_corrects_the_result():
    assert slam(NEARLY + "3 end | 4 recount 25 11").calls[-2:] == ["correction", "winner B"]


@pytest.mark.parametrize(
    ("lines", "last", "counts"),
    [
        ("3 missed B 1 6S", "correction B", (25, 24, 3)),
        ("3 missed B 1 KS", "ask does-it-fit", (25, 25, 2)),
        ("1.5 play A 1 7S | 3 missed B 1 6S", "correction B", (24, 24, 4)),
    ],
)
def test_a_missed_card_is_added_or_asked_about_even_in_a_pause(lines, last, counts):
    game = slam(f"1 spit 5H 9C | 2 pause | {lines}")
    assert (game.calls[-1], held(game)) == (last, counts)


def test_undo_takes_back_an_answer_with_the_slam_that_waited_for_it():
    asked = NEARLY + "5.5 slap B | 6 maybe-out | 9 out A | 10 undo |"
    assert held(slam(asked)) == (11, 25, 16)
    assert taken(slam(asked + "11 out A"))[-2:] == [("B", 2), ("A", 1)]


def test_with_choose_the_pile_that_is_picked_up_is_the_one_picked():
    assert taken(slam(OUT + "9 clear 1", rules="choose=on")) == [("A", 1), ("B", 2)]


@pytest.mark.parametrize(
    ("play", "hands", "reason", "counts"),
    [
        (OUT + "6 play A 1 4", "26 26", "back-in", (10, 24, 18)),
        ("1 spit 5H 9C | 3 spit KS 2C", "16 36", "stock", (15, 33, 4)),
        ("1 spit 5H 9C | 2 play A 1 7S | 3 play B 1 8S", "26 26", "fitted", (24, 24, 4)),
        (SHORT + "6 slap A | 30 spit - 5H | 31 play A 2 6S", "2 50", "back-in", (1, 49, 2)),
    ],
)
def test_with_heal_a_card_that_the_counts_rule_out_puts_them_right(play, hands, reason, counts):
    game = slam(play, hands, "heal=on")
    assert [line["reason"] for line in game.lines if line["call"] == "heal"] == [reason]
    assert (held(game), game.lines[-1]["winner"]) == (counts, None)
    assert held(slam(play, hands)) != counts


def test_an_award_overrules_the_slam_until_the_next_round_begins():
    assert held(slam(OUT + "6 slap A | 9 award B")) == (26, 26, 0)
    assert held(slam(OUT + "6 slap A | 9 award A 1")) == (26, 26, 0)
    assert held(slam("1 award B")) == (26, 26, 0)
    game = slam(OUT_OF_THREE + "6 slap A | 7 award C", THREE)
    assert taken(game) == [("A", 3), ("C", 2), ("B", 1)]


@pytest.mark.parametrize(
    ("play", "counts"),
    [
        ("", (26, 26, 0)),
        ("1 spit 5H 9C", (26, 26, 0)),
        (OUT, (11, 25, 16)),
        (OUT + "6 slap A", (10, 25, 17)),
        (OUT + "6 slap A | 7 award B", (11, 41, 0)),
        (OUT + "6 slap A | 7 undo", (11, 25, 16)),
        (NEARLY + "6 out A", (11, 25, 16)),
        ("1 count A 3", (26, 26, 0)),
        ("1 spit 5H 9C | 2 play A 1 KS | 3 allow 1", (25, 25, 2)),
    ],
)
def test_undo_takes_back_one_step(play, counts):
    assert held(slam(play + "| 9 undo")) == counts


def test_an_undone_slam_is_raced_again_even_if_it_won():
    game = slam(SHORT + "6 slap A | 9 undo | 10 slap B", "2 50")
    assert (held(game), game.lines[-1]["winner"]) == ((3, 49, 0), None)


def test_a_card_that_fits_counts_during_a_pause():
    assert held(slam("1 spit 5H 9C | 2 pause | 2.2 play A 1 6 | 7 resume")) == (24, 25, 3)


def test_nothing_else_counts_during_a_pause():
    game = slam(NEARLY + "3 pause | 4 play A 1 9 | 5 spit 2S 2H | 6 slap A | 7 resume")
    assert (game.calls, held(game)) == (["correction", "correction"], (11, 25, 16))


def test_ending_early_counts_the_hands():
    assert slam(NEARLY + "3 end").calls[-1] == "winner A"
    game = slam(OUT_OF_THREE + "6 slap B | 7 end", THREE)
    assert (game.calls[-1], held(game)) == ("winner A", (21, 32, 49, 0))
