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


def test_a_card_from_before_an_undo_goes_back_to_who_flipped_it():
    assert ruled("1 flip egg | 2 flip jam | 3 flip ham | 4 undo | 5 remove 2").state[:4] == (
        9,
        8,
        9,
        1,
    )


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
    "line", ["head_start 0 900 0", "head_start 5", "1 remove 0", "1 change 1 ?"]
)
def test_bad_lines(line):
    with pytest.raises(BadInputError, match="line"):
        ruled(line)
