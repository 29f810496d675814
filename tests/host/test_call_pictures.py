"""Each call is told in pictures, which never say whether the present pile can be slapped."""

import random
from contextlib import closing

import pytest

import game_states
from evening import Evening, player
from game_states import SHORT, correct, seated


def drawn(view):
    """The banner's pictures, each as a line of its parts."""

    def word(part):
        if part.shows == "player":
            return view.match.players[part.seat].name
        mark = {"good": "+", "bad": "!", None: ""}[part.mark]
        return {"card": f"{part.card}{mark}", "heap": str(part.number)}.get(part.shows, part.shows)

    return [" ".join(map(word, picture.parts)) for picture in view.match.banner.pictures]


def told(states, scratch, players):
    return {state: drawn(view) for state, view in states(scratch, SHORT[:players])}


def test_the_calls_of_slamwich(tmp_path):
    pictures = told(game_states.slamwich, tmp_path, 3)
    assert pictures["start"] == ["Ana flip"]
    assert pictures["slip"] == ["egg! jam! bacon!", "Ben arrow under", "Cy flip"]
    assert pictures["prompt"] == ["Cy flip"]
    assert pictures["late"] == ["cheese+ cheese+ jam", "Ana slap clock", "Cy flip"]
    assert pictures["pile"] == ["jam+ egg jam+", "10 arrow Ben", "Ben flip"]
    assert pictures["owing"] == ["Ana flip"]
    assert pictures["muncher"] == ["muncher-3+ jam bacon onion", "5 arrow Cy", "Cy flip"]
    assert pictures["tie"] == ["egg+ egg+", "Ana level Ben", "sound arrow slap"]
    assert pictures["paused"] == ["2 arrow Ben", "pause arrow Ben slap"]


def test_the_calls_of_slam(tmp_path):
    pictures = told(game_states.slam, tmp_path, 3)
    assert pictures["count"] == ["Ana Ben Cy flip"]
    assert pictures["illegal"] == ["9S KD!", "KD arrow Ben"]
    assert pictures["stuck"] == ["Ana bad", "Ben Cy slap"]
    assert pictures["must-play"] == ["Ben 4C+ arrow pile"]
    assert pictures["slam"] == ["Ana slap good", "1 arrow Ana", "pile slap"]
    assert pictures["round"] == ["1 arrow Ana", "1 arrow Ben", "17 arrow Cy", "lay-out arrow slap"]


def test_out_of_turn_and_out_of_cards(tmp_path):
    game = seated(tmp_path, SHORT[:3], deck="print-and-play", rules=("heal=off",)).do("deal").hit(0)
    with closing(game.host):
        assert drawn(game.lay("egg", 0, 1).view) == ["Ben flip bad", "Cy flip"]
        given = correct(game, "give", "Cy", "Ana", 18).view
        assert drawn(given) == ["Cy 18 arrow Ana", "Cy empty", "Ana flip"]


def test_cards_that_must_be_moved_are_pictured(tmp_path):
    game = seated(tmp_path, SHORT[:3], deck="print-and-play").do("deal").hit(0)
    with closing(game.host):
        game.flip("egg", "jam", "bacon").hit(1, then=1)
        assert drawn(correct(game, "forgive", "Ben").view)[0] == "under arrow Ben"
        assert drawn(game.flip("bacon").hit(2, then=2).flip("jam").view)[0] == "pile arrow Cy"
        assert drawn(correct(game, "leave", "Ben").view)[0] == "17 arrow under"


def test_whoever_is_out_is_shown_to_pick(tmp_path):
    game = seated(tmp_path, SHORT[:2], game="slam", deck="", rules=("choose=on",)).do("deal")
    with closing(game.hit(0).lay("5H", 0, 0).lay("9S", 1, 1).host):
        assert drawn(correct(game, "out", "Ben").view) == ["Ben hand pile ask"]


@pytest.mark.parametrize(
    ("rule", "cards", "why"),
    [
        ("runs=on", "9C 2H 3H 4S 5D", "2H+ 3H+ 4S+ 5D+"),
        ("top_bottom=on", "9C 2H 4S 9D", "9C+ 2H 4S 9D+"),
        ("top_bottom=on", "9C 2H 4S 7C 9D", "9D+"),
        ("slap_on=7/any/2", "2H 4S 7C", "2H+ 4S 7C+"),
    ],
)
def test_a_house_rule_marks_its_own_cards(rule, cards, why, tmp_path):
    game = seated(tmp_path, SHORT[:2], game="snap", deck="", rules=(rule,)).do("deal").hit(0)
    with closing(game.host):
        assert drawn(game.flip(*cards.split()).hit(1).view)[0] == why


@pytest.mark.parametrize("seed", range(8))
def test_a_banner_is_the_same_whether_or_not_the_top_card_can_be_slapped(seed, tmp_path):
    def banners(top):
        dice, game = random.Random(seed), seated(tmp_path, SHORT[:3], deck="print-and-play")
        with closing(game.do("deal").hit(0).host):
            for _ in range(dice.randint(1, 8)):
                game.flip(dice.choice(["egg", "jam", "bacon"]))
                if dice.random() < 0.4:
                    game.hit(dice.randrange(3), then=1.2)
            game.flip("onion").flip(top, then=0)
            return [game.wait(seconds).match.banner for seconds in (0.1, 1, 9)]

    assert banners("onion") == banners("thief") == banners("cheese")


def race(scratch, head_starts, slaps):
    """The banner's reason after a Double Decker, given each seat's wait until the next slap."""
    seats = zip(SHORT, head_starts, strict=False)
    players = [player(name, pad, head_start_ms=ms) for pad, (name, ms) in enumerate(seats)]
    game = Evening(scratch, players=tuple(players), deck="print-and-play").do("deal").hit(0)
    game.flip("egg", "egg")
    for seat, then in slaps:
        game.hit(seat, then=then)
    return game.wait(1)


@pytest.mark.parametrize(
    ("head_starts", "slaps", "margin"),
    [
        ((0, 0, 0), [(0, 0.22), (1, 0.14), (2, 0)], "220 ms"),
        ((0, 0, 200), [(0, 0.22), (1, 0.14), (2, 0)], "160 ms, counting Cy's head start of 200 ms"),
        ((0, 0, 200), [(0, 0.1), (1, 0.4), (2, 0)], "100 ms"),
        ((0, 0, 200), [(0, 0.04), (2, 0)], "160 ms, counting Cy's head start of 200 ms"),
        ((0, 100, 300), [(0, 0.04), (1, 0.04), (2, 0)],
         "160 ms, counting Cy's head start of 300 ms and Ben's head start of 100 ms"),
    ],
)  # fmt: skip
def test_the_margin_is_over_the_closest_player(head_starts, slaps, margin, tmp_path):
    game = race(tmp_path, head_starts, slaps)
    with closing(game.host):
        assert game.match.banner.why == f"The same card, twice running. First by {margin}."
