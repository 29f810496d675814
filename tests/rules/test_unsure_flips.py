"""A call that hangs on an unsure flip is a question, and its answer gives the right game."""

import pytest

from notation import ruled
from slapref.core.errors import BadInputError
from slapref.core.observations import NO_CARD
from slapref.notation.script import line_for, parse_script

TWIN = "1 flip egg | 2 flip egg or nothing | 2.4 slap C"
BURIED = "1 flip egg | 2 flip jam or nothing | 3 flip ham | 4 flip egg | 4.4 slap C"
PAID = "1 flip muncher-2 | 2 flip egg | 3 flip jam or nothing"


def asked(game):
    return [(line["reason"], line["depth"]) for line in game.lines if "depth" in line]


@pytest.mark.parametrize(
    ("play", "reason", "depth"),
    [
        (TWIN, "unsure-twin", 1),
        ("1 flip egg | 2 flip jam or egg | 2.4 slap C", "unsure-card", 1),
        ("1 flip egg | 2 flip ? or egg | 2.4 slap C", "unsure-card", 1),
        ("1 flip egg | 2 flip thief or nothing | 2.4 slap C", "unsure-flip", 1),
        ("1 flip egg or nothing | 1.4 slap C", "unsure-flip", 1),
        (BURIED, "unsure-flip", 3),
        ("1 flip egg | 2 flip egg or nothing | 3 flip jam | 3.1 slap C", "unsure-twin", 2),
        ("1 flip egg or jam | 2 flip ham | 3 flip egg | 3.4 slap C", "unsure-card", 3),
        ("1 flip egg | 2 flip egg | 3 flip jam or nothing | 3.4 slap C", "unsure-flip", 1),
        ("1 flip egg | 1.95 slap C | 2 flip egg or nothing", "unsure-twin", 1),
        ("1 flip egg | 1.95 slap C | 2 flip jam or egg", "unsure-card", 1),
        (PAID, "unsure-flip", 1),
        ("1 flip muncher-2 | 2 flip egg | 3 flip egg or nothing", "unsure-twin", 1),
        ("1 flip muncher-2 | 2 flip egg | 3 flip egg or nothing | 4 flip jam", "unsure-twin", 2),
        ("1 flip muncher-1 | 2 flip thief | 2.2 flip jam or nothing", "unsure-flip", 1),
        ("1 flip egg or muncher-1 | 2 flip jam", "unsure-card", 2),
        ("1 flip egg or nothing | 2 flip muncher-1 | 3 flip jam", "unsure-flip", 3),
        ("1 flip egg | 2 flip jam | 3 flip ham or nothing | 4 end", "unsure-flip", 1),
    ],
)  # fmt: skip
def test_a_call_that_hangs_on_an_unsure_flip_is_a_question(play, reason, depth):
    game = ruled(play)
    assert (game.calls, asked(game)) == ([f"ask {reason}"], [(reason, depth)])


@pytest.mark.parametrize(
    ("play", "calls"),
    [
        ("1 flip egg | 2 flip egg or nothing | 3 flip jam", []),
        ("1 flip egg | 2 flip jam or nothing | 2.4 slap C", ["slip-slap C"]),
        ("1 flip egg | 2 flip jam or ham | 2.4 slap C", ["slip-slap C"]),
        ("1 flip egg or nothing | 2 flip thief | 2.4 slap C", ["pile C thief 2"]),
        ("1 flip egg | 2 flip jam or nothing | 3 flip egg | 3.4 slap C", ["pile C slamwich 3"]),
        ("1 flip muncher-1 | 2 flip egg or jam", ["pile A muncher 2"]),
        ("1 flip egg | 2 flip jam or nothing | 3 flip ham B", []),
        ("1 flip egg | 2 flip jam or ham | 3 flip cod B", ["out-of-turn B"]),
    ],
)
def test_nothing_is_asked_where_the_readings_agree(play, calls):
    assert ruled(play).calls == calls


def test_a_standard_card_is_in_doubt_only_by_its_rank():
    play = "1 flip 7S | 2 flip 7H or {} | 2.4 slap C"
    assert ruled(play.format("7D"), game="ratscrew").calls == ["pile C double 2"]
    assert ruled(play.format("8H"), game="ratscrew").calls == ["ask unsure-card"]


def test_the_bottom_card_may_be_the_unsure_one():
    play = (
        "1 flip 7S or 8S | 2 flip 2H | 3 flip 3H | 4 flip 4H | 5 flip 9H | 6 flip 7H | 6.4 slap A"
    )
    assert asked(ruled(play, game="snap", rules="top_bottom=on")) == [("unsure-card", 6)]
    assert ruled(play, game="snap").calls == ["slip-slap A"]


def test_nobody_is_out_or_wins_by_an_unsure_flip():
    play = "1 flip egg or nothing"
    assert ruled(play, "1 9").calls == ["ask unsure-flip"]
    assert ruled(f"{play} | 5 confirm 1", "1 9").calls[-2:] == ["out A", "winner B"]
    assert ruled(f"{play} | 5 remove 1", "1 9").state == (1, 9, 0, "A")


@pytest.mark.parametrize(
    ("play", "calls", "state"),
    [
        (f"{TWIN} | 9 confirm 1", ["correction", "pile C double-decker 2"], (8, 8, 11, 0, "C")),
        (f"{TWIN} | 9 remove 1", ["correction", "slip-slap C"], (8, 9, 8, 2, "A")),
        (f"{TWIN} | 9 change 1 jam", ["correction", "slip-slap C"], (8, 8, 8, 3, "A")),
        (f"{TWIN} | 9 award C", ["pile C double-decker 2"], (8, 8, 11, 0, "C")),
        (f"{TWIN} | 9 award A", ["pile A arbiter 2"], (10, 8, 9, 0, "A")),
        (f"{TWIN} | 9 dismiss", ["correction"], (8, 9, 9, 1, "B")),
        (f"{TWIN} | 9 undo", ["undo"], (8, 9, 9, 1, "B")),
        (f"{TWIN} | 9 clear | 11 slap C", ["ask pile-taken", "pile C arbiter 2"],
         (8, 8, 11, 0, "C")),
        (f"{TWIN} | 9 flip jam", [], (8, 8, 8, 3, "A")),
        (f"{TWIN} | 9 flip jam | 10 remove 2", ["correction"], (8, 8, 9, 2, "C")),
        (f"{TWIN} | 4 flip egg or nothing | 9 award C", ["pile C double-decker 2"],
         (8, 8, 11, 0, "C")),
        (f"{TWIN} | 4 flip jam or nothing | 9 remove 1", ["correction", "slip-slap C"],
         (7, 9, 8, 3, "B")),
        (f"{PAID} | 9 confirm 1", ["correction", "pile A muncher 3"], (11, 7, 9, 0, "A")),
        (f"{PAID} | 9 remove 1", ["correction"], (8, 8, 9, 2, "B")),
        (f"{PAID} | 9 clear", ["pile A muncher 3"], (11, 7, 9, 0, "A")),
        (f"{PAID} | 9 flip ham", ["pile A muncher 3"], (11, 7, 9, 0, "A")),
    ],
)  # fmt: skip
def test_what_follows_the_question(play, calls, state):
    game = ruled(play)
    assert (game.calls[1:], game.state) == (calls, state)


def test_an_award_takes_the_reading_in_which_the_pile_was_won():
    assert ruled(f"{BURIED} | 9 award C").state == (8, 8, 11, 0, "C")


def test_a_pile_that_either_of_two_munchers_may_own_is_not_given_by_a_pick_up():
    game = ruled("1 flip egg or nothing | 2 flip muncher-1 | 3 flip jam | 5 clear")
    assert game.calls == ["ask unsure-flip", "ask pile-taken"]


def test_a_pick_up_shows_that_nothing_landed_on_a_won_pile():
    game = ruled("1 flip thief | 1.4 slap C | 3 flip thief or nothing | 3.5 clear")
    assert (game.calls, game.state) == (["pile C thief 1"], (8, 9, 10, 0, "C"))


def test_a_wrong_answer_is_undone_and_the_slap_still_counts():
    game = ruled(f"{TWIN} | 9 remove 1 | 10 undo | 11 confirm 1")
    assert (game.calls[-1], game.state) == ("pile C double-decker 2", (8, 8, 11, 0, "C"))


def test_a_doubt_outlasts_an_undo():
    game = ruled("1 flip egg | 2 flip egg or nothing | 3 flip jam | 4 undo | 5 slap C | 9 remove 1")
    assert game.calls == ["undo", "ask unsure-twin", "correction", "slip-slap C"]


def test_each_flip_that_matters_is_asked_about_in_turn():
    play = "1 flip jam | 2 flip egg or nothing | 3 flip egg or ham | 3.4 slap C"
    game = ruled(f"{play} | 8 confirm 1 | 9 confirm 2")
    assert asked(game) == [("unsure-card", 1), ("unsure-flip", 2)]
    assert game.calls[-1] == "pile C double-decker 3"


def test_past_four_unsure_flips_every_call_is_asked_about():
    def play(flips):
        unsure = "|".join(f"{n} flip food-{n} or nothing" for n in range(1, flips + 1))
        return ruled(f"0 flip egg | {unsure} | 90 slap C", "90 90 90").calls

    assert (play(4), play(5), play(80)) == (["slip-slap C"], *[["ask unsure-flip"]] * 2)


def test_the_question_stops_the_clock():
    game = ruled(f"{TWIN} | 22.4 remove 1 | 40 wait", rules="limit_s=10")
    assert (game.lines[-2]["call"], game.lines[-2]["t"]) == ("winner", 30)


def test_only_an_unsure_flip_can_be_confirmed():
    assert ruled("1 flip egg | 2 confirm 1").lines[0]["reason"] == "nothing"


@pytest.mark.parametrize(
    ("line", "flip"),
    [
        ("flip egg or nothing", ("egg", None, NO_CARD)),
        ("flip ? Ana or jam", (None, 0, "jam")),
        ("flip egg or", ("egg", 1, None)),
        ("flip or or or or", ("or", 1, "or")),
        ("flip nothing nothing or nothing", ("nothing", 2, NO_CARD)),
        ('flip egg or "nothing"', ("egg", None, "nothing")),
        ('flip egg or "blue cheese"', ("egg", None, "blue cheese")),
    ],
)
def test_the_line_is_read_and_written_whatever_players_and_cards_are_called(line, flip):
    script = parse_script(["players Ana or nothing", f"1 {line}"], "test")
    (read,) = script.observations
    assert (read.card, read.player, read.rival) == flip
    assert line_for(read, script.deal).split(" ", 1)[1] == line


@pytest.mark.parametrize("ending", ["OR Nothing", "or -"])
def test_other_spellings_of_nothing(ending):
    assert (
        parse_script(["players A B", f"1 flip egg {ending}"], "").observations[0].rival == NO_CARD
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("flip 7H or ?", "no rival"),
        ("flip 7H or egg", "no card 'egg'"),
        ("flip 7H or 7D or nothing", "one rival"),
        ("flip 7H or nothing A", r"\[or RIVAL\]"),
    ],
)
def test_bad_lines(line, message):
    with pytest.raises(BadInputError, match=message):
        ruled(f"1 {line}", game="snap")


@pytest.mark.parametrize(
    ("name", "calls"), [("thief", ["pile C thief 2"]), ("egg", ["ask unsure-twin"])]
)
def test_an_unsure_flip_that_is_then_read_was_there_unless_it_is_the_card_beneath(name, calls):
    assert ruled(f"1 flip egg | 2 flip ? or nothing | 2.2 card {name} | 2.6 slap C").calls == calls
