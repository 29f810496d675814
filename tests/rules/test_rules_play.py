from notation import ruled

DOUBLE = "1 flip egg | 2 flip egg |"


def test_leftovers_match_but_start_nothing():
    assert ruled("1 flip egg | 1.5 slap C", pile="egg jam").calls == ["pile C slamwich 3"]
    assert ruled("0.5 slap C", pile="egg egg thief").calls == []
    assert ruled("1 flip egg", pile="muncher-1").state == (8, 9, 9, 2, "B")


def test_a_muncher_collects_when_its_debt_is_paid():
    assert ruled("1 flip muncher-2 | 2 flip egg").state == (8, 8, 9, 2, "B")
    game = ruled("1 flip muncher-2 | 2 flip egg | 3 flip jam")
    assert (game.calls, game.lines[0]["t"]) == (["pile A muncher 3"], 3)
    assert game.state == (11, 7, 9, 0, "A")


def test_another_muncher_takes_over():
    game = ruled("1 flip muncher-3 | 2 flip egg | 3 flip muncher-1 | 4 flip jam")
    assert (game.calls, game.state) == (["pile B muncher 4"], (8, 11, 8, 0, "B"))


def test_which_munchers_match():
    play = "1 flip muncher-1 | 2 flip muncher-2 | 2.5 slap C"
    assert ruled(play).calls == ["slip-slap C"]
    assert ruled(play, rules="muncher_match=any").calls == ["pile C double-decker 2"]


def test_without_munchers_one_is_plain_food():
    assert ruled("1 flip muncher-1 | 2 flip egg", rules="munchers=off").state == (8, 8, 9, 2, "C")


def test_a_slip_slap_leaves_a_debt_standing():
    play = "1 flip muncher-2 | 2 flip egg | 2.5 slap B"
    assert ruled(play).state == (8, 7, 9, 3, "B")
    assert ruled(play + "| 4 flip jam").calls == ["slip-slap B", "pile A muncher 4"]


def test_an_unslapped_pair_of_munchers_makes_a_new_debt():
    game = ruled("1 flip muncher-1 | 2 flip muncher-1 | 9 flip egg")
    assert game.calls == ["pile B muncher 3"]


def test_the_count_goes_on_past_an_unslapped_pattern():
    game = ruled("1 flip muncher-3 | 2 flip egg | 3 flip egg | 4 flip jam")
    assert game.calls == ["pile A muncher 4"]


def test_a_muncher_waits_for_the_race_that_the_last_card_opened():
    play = "1 flip muncher-1 | 2 flip thief |"
    assert ruled(play + "5 slap C").calls == ["pile C thief 2"]
    unslapped = ruled(play + "5.001 slap C")
    assert (unslapped.calls, unslapped.lines[0]["t"]) == (["pile A muncher 2"], 5)
    assert ruled(play + "2.4 slap B | 2.4 slap C").calls == ["tie B C", "pile A muncher 2"]
    assert ruled(play + "3 clear | 3.5 slap C").calls == ["pile A muncher 2"]
    assert ruled(play + "2.5 flip egg").state == (9, 8, 9, 1, "B")


def test_a_payer_who_runs_out():
    play = "1 flip muncher-3 | 2 flip egg"
    assert ruled(play, "9 1 9").calls == ["pile A muncher 2", "out B"]
    passed = ruled(play + "| 3 flip jam | 4 flip ham", "9 1 9", "short_payer=pass")
    assert (passed.calls, passed.state) == (["out B", "pile A muncher 4"], (12, 0, 7, 0, "A"))
    alone = ruled(play, "9 1", "short_payer=pass")
    assert alone.calls == ["out B", "pile A muncher 2", "winner A"]


def test_a_debt_paid_with_an_unread_card_is_asked_about():
    play = "1 flip muncher-1 | 2 flip ? |"
    assert ruled(play).calls == ["ask unread-card"]
    assert ruled(play + "4 clear").calls == ["ask unread-card", "pile A muncher 2"]
    assert ruled(play + "4 card egg").calls == ["ask unread-card", "pile A muncher 2"]
    assert ruled(play + "4 card muncher-2").state == (8, 8, 9, 2, "C")


def test_a_last_card_that_opens_a_race_keeps_its_player_in():
    assert ruled(DOUBLE + "30 slap B", "9 1 9").calls == ["pile B double-decker 2"]
    assert ruled(DOUBLE + "3 flip jam", "9 1 9").calls == ["out B"]


def test_a_last_card_muncher_keeps_its_player_in():
    assert ruled("1 flip muncher-1 | 2 flip egg", "1 9 9").state == (2, 8, 9, 0, "A")
    assert ruled("1 flip muncher-1 | 2 flip muncher-2", "1 9 9").calls == ["out A"]


def test_players_who_are_out_are_skipped():
    assert ruled("1 flip a | 2 flip b | 3 flip c", "1 9 9").state == (0, 8, 8, 3, "B")


def test_the_last_race_times_out():
    game = ruled(DOUBLE + "5.001 slap B", "9 1")
    assert (game.calls, game.lines[1]["t"]) == (["out B", "winner A"], 5)
    assert game.lines[-1]["winner"] == "A"
    assert game.state == (8, 0, 2, None)


def test_the_last_player_s_muncher_collects():
    game = ruled("1 flip thief | 2 flip muncher-2", "1 5")
    assert game.calls == ["out A", "pile B muncher 2", "winner B"]


def test_when_nobody_is_left_it_is_a_draw():
    game = ruled("1 flip thief | 2 flip egg", "1 1")
    assert (game.calls, game.lines[2]["player"]) == (["out A", "out B", "winner"], None)


def test_nothing_counts_after_the_win():
    game = ruled("1 flip egg | 2 flip egg | 2.4 slap A | 3 award A", "1 9")
    assert (game.calls, game.state) == (["out A", "winner B"], (0, 9, 1, None))


def test_a_timed_game():
    assert ruled("1 flip a | 2 flip b | 11 wait", rules="limit_s=10").calls == ["winner C"]
    assert ruled("1 flip a | 11 wait", rules="limit_s=10").calls == ["winner"]
    assert ruled("1 flip a | 9 wait", rules="limit_s=10").calls == []


def test_a_race_or_a_muncher_is_finished_when_time_is_up():
    race = ruled("9.9 flip thief | 10.3 slap B", rules="limit_s=10")
    assert race.calls == ["pile B thief 1", "winner B"]
    debt = ruled("9 flip muncher-2 | 15 flip egg | 20 flip jam", rules="limit_s=10")
    assert debt.calls == ["pile A muncher 3", "winner A"]
    covered = ruled("9 flip a | 9.9 flip thief | 10.5 flip b", rules="limit_s=10")
    assert (covered.calls, covered.state) == (["winner C"], (8, 8, 9, 2, None))


def test_a_card_on_its_way_goes_with_the_won_pile():
    game = ruled(DOUBLE + "2.4 slap A | 2.6 flip thief | 3 slap B")
    assert (game.calls, game.state) == (["pile A double-decker 2"], (11, 8, 8, 0, "A"))


def test_play_goes_on_from_a_card_on_its_way_after_a_slip_slap():
    assert ruled("1 flip egg | 1.5 slap C | 1.9 flip jam").state == (8, 8, 8, 3, "C")
    assert ruled("1 flip egg | 1.5 slap C | 2.1 flip jam").state == (7, 9, 8, 3, "B")


def test_a_later_card_on_a_won_pile_starts_the_next():
    game = ruled(DOUBLE + "2.4 slap A | 4 flip egg | 4.5 slap C")
    assert game.calls == ["pile A double-decker 2", "reminder A", "slip-slap C"]


def test_a_flip_out_of_turn_stands():
    game = ruled("1 flip egg C")
    assert (game.calls, game.state) == (["out-of-turn C"], (9, 9, 8, 1, "A"))
    assert ruled("1 flip egg A").calls == []


def test_a_pad_says_who_took_the_pile():
    game = ruled("1 flip muncher-2 | 2 clear | 4 slap C")
    assert (game.calls, game.state) == (["ask pile-taken", "pile C arbiter 1"], (8, 9, 10, 0, "C"))


def test_an_unclaimed_pile_goes_to_whoever_flips_next():
    game = ruled("1 flip egg | 2 clear | 4 flip jam C")
    assert (game.calls, game.state) == (["ask pile-taken", "pile C arbiter 1"], (8, 9, 9, 1, "A"))
    assert ruled("1 flip egg | 2 clear | 4 flip jam").calls[1] == "pile B arbiter 1"


def test_an_award_cancels_a_debt_and_brings_a_player_back():
    game = ruled("1 flip egg | 2 flip muncher-2 | 3 award A | 3.5 clear | 5 flip a", "1 9 9")
    assert (game.calls, game.state) == (["out A", "pile A arbiter 2"], (1, 8, 9, 1, "B"))


def test_an_award_overrules_the_pile_just_won():
    assert ruled(DOUBLE + "2.4 slap A | 4 award C").state == (8, 8, 11, 0, "C")
