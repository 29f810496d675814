import pytest

from notation import ruled
from slapref.core.errors import BadInputError

DOUBLE = "1 flip egg | 2 flip egg | "


def test_a_misread_card_is_changed_and_the_slap_on_it_is_ruled_again():
    game = ruled("1 flip egg | 2 flip jam | 2.4 slap C | 5 change 1 egg")
    assert game.calls == ["slip-slap C", "correction", "pile C double-decker 2"]
    assert game.state == (8, 8, 11, 0, "C")


def test_a_missed_twin_is_inserted_before_the_slap_that_it_drew():
    game = ruled("1 flip egg | 2.4 slap C | 4 pause | 5 insert 1 egg")
    assert (game.calls[-1], game.state) == ("pile C double-decker 2", (8, 8, 11, 0, "C"))


def test_a_card_inserted_lower_down_puts_the_turn_right():
    assert ruled("1 flip egg | 3 flip ham | 5 insert 2 jam").state == (8, 8, 8, 3, "A")


def test_a_card_that_never_was_is_removed():
    game = ruled("1 flip egg | 1.5 flip muncher-2 | 2 flip jam | 5 remove 2")
    assert game.state == (8, 8, 9, 2, "C")


def test_a_penalty_that_was_laid_on_top():
    game = ruled("1 flip egg | 1.5 slap C | 3 flip jam | 5 penalty 1")
    assert (game.calls, game.state) == (["slip-slap C", "correction"], (8, 9, 8, 2, "A"))


def test_a_leftover_is_changed():
    game = ruled("0.5 leftover jam | 1 flip egg | 1.4 slap B | 3 change 2 egg", pile="?")
    assert game.calls[-1] == "pile B double-decker 2"


def test_a_card_from_before_an_undo_is_removed_as_if_it_had_never_landed():
    game = ruled("1 flip egg | 2 flip jam | 3 flip ham | 4 undo | 5 remove 2")
    assert game.state == ruled("2 flip jam").state == (8, 9, 9, 1, "B")


@pytest.mark.parametrize("line", ["remove 2", "insert 3 egg", "forgive A", "dismiss"])
def test_a_correction_that_fits_nothing_changes_nothing(line):
    game = ruled(f"1 flip egg | 2 {line}")
    assert (game.lines[0]["reason"], game.state) == ("nothing", (8, 9, 9, 1, "B"))


def test_a_slip_slap_forgiven_at_once_gives_back_the_card_and_the_turn():
    assert ruled("1 flip egg | 1.5 slap C | 3 forgive C").state == (8, 9, 9, 1, "B")


def test_forgiven_later_it_changes_nothing_of_who_flipped():
    assert ruled("1 flip egg | 1.5 slap C | 3 flip jam | 4 forgive C").state == (7, 9, 9, 2, "B")


def test_forgiven_after_the_pile_was_won_its_winner_gives_the_card():
    game = ruled("1 flip egg | 1.5 slap C | 3 flip egg | 3.4 slap B | 5 clear | 6 forgive C")
    assert (game.calls[-1], game.state) == ("correction B C", (7, 11, 9, 0, "B"))


def test_an_old_pile_is_mended_by_a_gift_and_later_flips_stand():
    later = DOUBLE + "2.4 slap A | 4 clear | 5 flip jam | 6 flip ham"
    assert ruled(later).state == (9, 7, 9, 2, "C")
    assert ruled(later + " | 7 give A C 2").state == (7, 7, 11, 2, "C")


WON = DOUBLE + "2.4 slap A | 4 clear | "


@pytest.mark.parametrize(
    ("then", "state"),
    [
        ("5 overrule 2.4 C", (8, 8, 11, 0, "C")),
        ("5 overrule 2.4 C | 6 overrule 2.4 C", (8, 8, 11, 0, "C")),
        ("5 overrule 2.4 C | 6 overrule 2.4 B", (8, 10, 9, 0, "B")),
        ("5 award C | 6 overrule 2.4 B", (8, 10, 9, 0, "B")),
        ("5 award C | 6 overrule 5 B | 7 undo", (8, 8, 11, 0, "C")),
        ("5 flip jam | 6 overrule 2.4 C | 7 overrule 2.4 B", (7, 10, 9, 1, "B")),
        ("5 overrule 2.5 C", (10, 8, 9, 0, "A")),
    ],
)
def test_a_pile_that_is_overruled_moves_once_from_whoever_has_it(then, state):
    assert ruled(WON + then).state == state


def test_overruling_the_last_pile_takes_back_the_win():
    game = ruled(WON + "5 overrule 2.4 B", "3 1")
    assert (game.state, game.lines[-1]["winner"]) == ((2, 2, 0, "B"), None)
    assert {each["call"] for each in game.lines[-2]["overrules"]} == {"pile", "out", "winner"}


THREE = "1 flip egg | 2 flip jam | 3 flip ham | "


@pytest.mark.parametrize(
    ("then", "state", "said"),
    [
        ("4 recount 9 7 8", (9, 7, 8, 3, "A"), {}),
        ("4 recount 6 8 8", (6, 8, 8, 5, "A"), {"cards": 2}),
        ("4 recount 12 8 8", (12, 8, 8, 1, "A"), {"cards": -2, "missing": -2}),
        ("4 recount 6 8 8 3", (6, 8, 8, 3, "A"), {"missing": 2}),
        ("4 recount 9 7 8 | 5 undo", (8, 8, 8, 3, "A"), {}),
        ("4 recount 8 8 9 | 5 remove 1", (8, 8, 9, 2, "C"), {"cards": -1}),
        ("4 recount 8 8 8 | 5 change 2 muncher-1", (8, 11, 8, 0, "B"), {}),
    ],
)
def test_a_recount_is_one_step_and_says_where_a_difference_goes(then, state, said):
    game = ruled(THREE + then)
    assert game.state == state
    assert {
        name: game.lines[0][name] for name in ("cards", "missing") if name in game.lines[0]
    } == said


def test_a_recount_leaves_a_question_open_and_outlasts_its_answer():
    game = ruled("1 flip egg | 2 flip ? | 2.4 slap C | 4 recount 9 7 9 | 5 card egg")
    assert (game.calls[-1], game.state) == ("pile C double-decker 2", (9, 7, 11, 0, "C"))


def test_a_recount_after_the_game_was_stopped_corrects_the_result():
    assert ruled(THREE + "4 end | 5 recount 7 10 7").calls[-1] == "winner B"


def test_the_turn_and_a_count_are_set():
    assert ruled("1 flip egg | 2 turn C | 2 count A 5 | 3 flip jam").state == (5, 9, 8, 2, "A")


def test_a_count_brings_back_a_player_who_was_called_out_even_after_the_win():
    game = ruled("1 flip egg | 5 count A 2 | 5 count B 7", "1 9")
    assert game.calls == ["out A", "winner B", "correction A", "correction B"]
    assert (game.state, game.lines[-1]["winner"]) == ((2, 7, 1, "B"), None)


def test_a_correction_can_be_undone():
    assert ruled("1 flip egg | 2 insert 1 jam | 3 give A B 3 | 4 undo | 5 undo").state == (
        8,
        9,
        9,
        1,
        "B",
    )


def test_nothing_counts_in_a_pause():
    game = ruled("1 flip egg | 2 pause | 3 flip egg | 3.4 slap A | 4 clear | 5 resume")
    assert (game.calls, game.state) == (["correction"] * 2, (8, 9, 9, 1, "B"))


@pytest.mark.parametrize("stop", ["2 pause | 22 resume", "1.5 flip ? | 2 slap A | 22 dismiss"])
def test_a_pause_or_a_question_stops_the_clock(stop):
    game = ruled(f"1 flip egg | {stop} | 40 wait", rules="limit_s=10")
    assert (game.lines[-2]["call"], game.lines[-2]["t"]) == ("winner", 30)


def test_a_muncher_waits_out_a_pause():
    game = ruled("1 flip muncher-1 | 2 flip thief | 3 pause | 60 resume | 61 slap C")
    assert game.calls[-1] == "pile C thief 2"


def test_a_dismissed_question_voids_its_slaps_and_lets_a_muncher_collect():
    assert ruled("1 flip egg | 2 flip ? | 2.4 slap C | 4 dismiss | 5 card egg").state == (
        8,
        8,
        9,
        2,
        "C",
    )
    assert ruled("1 flip muncher-1 | 2 flip ? | 4 dismiss").calls[-1] == "pile A muncher 2"


def test_ending_early():
    assert ruled("1 flip egg | 2 flip muncher-2 | 3 end").calls == ["correction", "winner C"]


@pytest.mark.parametrize(
    ("child", "calls", "margin"),
    [("2.59 slap C", "pile C double-decker 2", 10), ("2.602 slap C", "tie A C", 2),
     ("2.65 slap C", "pile A double-decker 2", 50)],
)  # fmt: skip
def test_a_head_start(child, calls, margin):
    game = ruled(f"head_start 0 0 200 | {DOUBLE} 2.4 slap A | {child}")
    assert (game.calls, game.lines[0]["margin_ms"]) == ([calls], margin)


def test_an_echo_with_a_head_start_wins_nothing():
    assert ruled(f"head_start 0 0 200 | {DOUBLE} 2.4 slap A | 2.42 echo C").calls == [
        "ask crosstalk"
    ]


@pytest.mark.parametrize(
    "line", ["head_start 0 900 0", "head_start 5", "1 remove 0", "1 change 1 ?", "1 recount 9 9"]
)
def test_bad_lines(line):
    with pytest.raises(BadInputError, match="line"):
        ruled(line)
