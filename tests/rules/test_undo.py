from notation import ruled

DOUBLE = "1 flip egg | 2 flip egg | "


def test_a_flip():
    game = ruled("1 flip egg | 2 flip jam | 3 undo")
    assert (game.lines[0]["reason"], game.state) == ("flip", (8, 9, 9, 1, "B"))


def test_a_flip_that_was_taken_back_matches_nothing():
    assert (
        ruled("1 flip jam | 2 flip egg | 3 undo | 4 flip egg | 4.5 slap C").calls[-1]
        == "slip-slap C"
    )


def test_a_slip_slap():
    game = ruled("1 flip egg | 1.5 slap C | 3 undo")
    assert (game.calls, game.state) == (["slip-slap C", "undo C"], (8, 9, 9, 1, "B"))


def test_a_pile_that_still_lies_there_is_raced_for_again():
    game = ruled(DOUBLE + "2.4 slap A | 4 undo | 5 slap C")
    assert game.calls == ["pile A double-decker 2", "undo A", "pile C double-decker 2"]
    assert game.state == (8, 8, 11, 0, "C")


def test_a_pile_that_was_picked_up_goes_to_whose_pad_answers():
    game = ruled(DOUBLE + "2.4 slap A | 3.5 clear | 4 undo | 5 slap B")
    assert game.calls[1:] == ["undo A", "ask pile-taken", "pile B arbiter 2"]
    assert game.state == (8, 10, 9, 0, "B")


def test_the_flip_that_fed_a_muncher():
    game = ruled("1 flip muncher-1 | 2 flip egg | 4 undo | 5 flip thief | 5.4 slap C")
    assert game.calls == ["pile A muncher 2", "undo", "pile C thief 2"]


def test_one_step_after_another_until_there_are_none():
    game = ruled("1 flip egg | 2 flip jam | 3 undo | 4 undo | 5 undo")
    assert [line["reason"] for line in game.lines[:-1]] == ["flip", "flip", "nothing"]
    assert game.state == (9, 9, 9, 0, "A")


def test_a_player_who_went_out_comes_back():
    assert ruled("1 flip egg | 2 undo", "1 9 9").state == (1, 9, 9, 0, "A")


def test_naming_a_card_does_not_bring_back_what_was_undone():
    game = ruled("1 flip ? | 2 flip jam | 3 undo | 4 card egg | 5 flip egg | 5.4 slap A")
    assert game.calls[-1] == "pile A double-decker 2"


def test_undoing_back_to_a_win_calls_its_winner_again():
    game = ruled("1 give B A 3 | 2 give A B 4 | 3 undo", "1 3")
    assert (game.calls[-1], game.lines[-1]["winner"]) == ("winner A", "A")
