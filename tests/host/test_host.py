"""A live evening on a virtual clock: pads alone, hints, recovery and settings."""

import json
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evening import Evening
from slapref.core.clock import SECOND
from slapref.core.errors import BadInputError
from slapref.core.observations import Due, Named
from slapref.host import preferences
from slapref.host.match import Match
from slapref.protocol.preferences import Preferences
from slapref.simulator.game import sandwich_deck
from slapref.storage import journal
from slapref.vision.decks import catalog, deck_file
from slapref.vision.messages import Expect, LearnView, Mirroring, Racing, WatchConfig


@pytest.fixture(scope="module")
def lunch():
    return deck_file.TaughtDeck(sandwich_deck().lessons[:1], {"egg": 47, "muncher-1": 8, "back": 1})


@pytest.fixture
def begin(lunch, tmp_path):
    deck_file.store(catalog.deck_path("lunch"), lunch)
    evenings = []

    def another(*arguments, **choices):
        evenings.append(Evening(tmp_path, *arguments, **choices))
        return evenings[-1]

    yield another
    evenings[-1].host.close()


@pytest.fixture
def game(begin):
    return begin().do("deal").flip("jam").slap("Ana")


def test_only_the_leaders_pad_starts_play_and_what_lies_there_is_the_leftover(begin):
    evening = begin().do("deal").flip("jam").slap("Ben")
    assert evening.match.phase == "deal"
    assert evening.slap("Ana").flip("jam", then=0.4).slap("Ben").hands == [17, 20, 18]
    assert evening.said[-1] == "Double Decker! Benn takes 2 cards."


def test_the_deal_follows_the_decks_own_counts(begin):
    assert begin(rules=("munchers=off",)).do("deal").hands == [15, 15, 15]


def test_the_page_is_told_nothing_that_gives_a_race_away(begin):
    plain, racing = (
        begin().do("deal").flip("jam").slap("Ana").flip(card).match for card in ("egg", "jam")
    )
    told = [view.model_dump_json(exclude={"number"}) for view in (plain, racing)]
    assert told[0] != told[1] == told[0].replace("egg", "jam")


def test_a_question_is_answered_by_two_slaps(game):
    game.flip(None, then=0.4).slap("Ben", 2)
    assert game.said[-1].startswith("Stop!")
    assert game.wait(2).slap("Cy").wait(1.5).match.question
    assert game.slap("Cy", 2).hands == [17, 18, 20]


def test_a_player_who_is_called_out_counts_their_cards_by_pad(game):
    game.do("correct", words=["give", "Ana", "Ben", 17]).flip("egg")
    assert game.said[-1].startswith("Ana is out. Any cards left?")
    assert game.wait(1).slap("Ana").match.paused
    assert game.slap("Ana", 2).wait(3.5).hands == [2, 33, 18]
    assert not game.match.paused


def test_a_late_slap_at_a_race_is_no_objection(game):
    game.do("correct", words=["give", "Ana", "Ben", 17]).flip("egg", "ham")
    assert not game.flip("ham", then=0.3).slap("Ben").slap("Ana").match.paused


def test_the_pad_on_turn_ends_a_pause_and_pays_nothing(game):
    game.flip("egg").do("correct", words=["pause"]).slap("Ben").wait(1).slap("Cy")
    assert game.match.paused  # Ben's was still racing
    assert (game.slap("Ben").match.paused, game.hands) == (False, [17, 18, 18])


def test_the_winner_slaps_twice_for_a_rematch_that_the_next_player_leads(game):
    game.flip("egg", "ham").do("correct", words=["end"]).wait(4).slap("Ben", 2)
    assert game.match.winner == 2
    match = game.slap("Cy", 2).match
    assert (match.phase, [p.pad for p in match.players]) == ("deal", [0, 1, 2])


def test_a_hand_on_the_pile_gets_pads_only_but_not_when_tidying_later(game):
    assert game.flip("egg", then=2).touch().match.banner.kind != "hint"
    assert game.flip("ham", then=0.4).touch().said[-1].startswith("Pads only!")


def test_a_call_is_stored_before_it_is_spoken(game):
    stored = []
    path = game.host.match.journal.path
    game.voice.say.side_effect = lambda *_: stored.extend(journal.read_match(path).bodies("call"))
    game.flip("jam", then=0.4).slap("Ben")
    assert [json.loads(call)["call"] for call in stored] == ["pile"]


def test_the_camera_is_told_when_a_penalty_or_a_pick_up_is_due(game):
    game.flip("egg", then=1).slap("Ben").wait(1)
    game.flip("jam", then=0.4).slap("Cy").wait(1)
    game.clear()
    told = [command for command in game.camera.commands if isinstance(command, Expect)]
    assert [each.due for each in told] == [Due.PENALTY, None, Due.PICK_UP, None]
    assert [each.t for each in told] == sorted({each.t for each in told})


def test_the_camera_is_told_while_a_race_is_open(game):
    def told():
        return [each.on for each in game.camera.commands if isinstance(each, Racing)]

    assert told() == []
    game.flip("jam", then=0.4)
    assert told() == [True]
    game.slap("Ben").wait(1)
    assert told() == [True, False]


def test_a_flip_cuts_older_speech(game):
    flipped = game.now
    game.flip("egg")
    assert flipped - SECOND < game.voice.cut.call_args.args[0] < flipped


def test_a_match_that_crashed_in_a_muncher_goes_on_with_the_clock_set_back(
    begin, slapref, tmp_path
):
    first = begin(900 * SECOND, rules=("limit_s=60",)).do("deal").flip("jam").slap("Ana")
    first.flip("egg", then=0.4).slap("Cy").wait(1).flip("muncher-3", "ham")
    before = first.match

    second = begin(0)
    assert second.view.stage == "offer"
    after = second.slap("Cy").flip("ham").wait(100).match
    same = ("number", "players", "turn", "pile", "screen")
    assert [getattr(after, name) for name in same] == [getattr(before, name) for name in same]
    assert (after.paused, after.screen.owed, after.left_s) == (True, 2, before.left_s + 1)
    second.slap("Ben").flip("cod", "nut")
    assert second.said[-1] == "The Muncher eats! Ana takes 7 cards."
    (tmp_path / "m.txt").write_text(slapref("export", "last").out)
    assert (
        list(slapref("replay", "--json", tmp_path / "m.txt").lines[-1]["hands"].values())
        == second.hands
    )


@pytest.mark.parametrize(
    "ending", [{"do": "go", "stage": "home"}, {"do": "correct", "words": ["end"]}]
)
def test_a_match_that_ended_is_not_offered(begin, game, ending):
    game.flip("egg").host.tick([ending])
    game.wait(1)
    assert begin().view.stage == "home"


def test_a_match_that_was_declined_is_not_offered_again(begin, game):
    game.flip("egg")
    again = begin()
    assert again.view.stage == "offer"
    again.do("go", stage="home")
    assert begin().view.stage == "home"


def test_the_lead_passes_once_for_each_game_through_a_second_tap_and_a_resume(begin, game):
    def finish(evening):
        return evening.do("correct", words=["end"]).do("rematch").do("rematch")

    assert finish(game.flip("egg")).match.players[0].name == "Ben"
    game.slap("Ben").flip("egg")
    assert finish(begin().do("resume")).match.players[0].name == "Cy"


ANYTHING = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.text(max_size=9)
    | st.sampled_from(["Ana", "count", "1"]),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(
            st.sampled_from([*Preferences.model_fields, "name", "pad"]), inner, max_size=2
        )
    ),
    max_leaves=8,
)


def test_no_command_crashes_the_host(game):
    game.devices.open_camera = game.devices.open_pads = lambda *_: None
    verbs = [
        "say",
        "volume",
        "speaker",
        "correct",
        "start",
        "rematch",
        "go",
        "set",
        "edit",
        "keep",
        "deal",
        "resume",
    ]
    names = st.sampled_from(["pad", "ms", "words", "stage", "changes", "name", "group", "into"])

    @given(st.sampled_from(verbs), st.dictionaries(names, ANYTHING, min_size=4), st.booleans())
    def survives(verb, fields, leave):
        game.host.tick([{"do": "go", "stage": "seats"}] * leave + [{"do": verb, **fields}])
        game.view.model_dump_json()

    survives()
    assert game.error[0] > 20


def test_a_fault_in_the_program_is_not_blamed_on_the_page(game, monkeypatch):
    monkeypatch.setattr(Match, "correct", Mock(side_effect=KeyError))
    with pytest.raises(KeyError):
        game.do("correct", words=["undo"])


def test_the_page_cannot_name_a_file_as_the_camera(begin):
    evening = begin().do("set", changes={"camera": "/etc/hostname"})
    assert "camera" in evening.error[1]


# Format 1, as released. It must open for ever.
FORMAT_1 = {
    "format": 1, "camera": "0", "pads": "pico", "pins": "piezo,piezo", "box": [10, 0, 400, 300],
    "players": [{"name": "Zoë", "pad": 1, "say_as": "Zoey", "head_start_ms": 150}],
    "game": "slamwich", "deck": "lunch", "rules": ["tie=ask"], "shout_db": -30, "set_up": True,
    "view": "table", "side": "left",
}  # fmt: skip


def test_settings_of_format_1_open_whole(home):
    home.mkdir()
    preferences.path().write_text(json.dumps(FORMAT_1), "utf-8-sig")
    preferences.store(preferences.load(pytest.fail), Preferences.model_fields)
    added = {"mirrored": False, "volume": 100, "muted": False, "speaker": ""}
    assert json.loads(preferences.path().read_text()) == FORMAT_1 | added


def test_a_speaker_is_chosen_in_play_and_remembered(begin):
    evening = begin(mode={"remembered": True})
    evening.do("speaker", speaker="UACDemoV10").do("speaker", speaker="two words")
    assert "no setting for speaker" in evening.error[1]
    evening.voice.choose.assert_called_with("UACDemoV10")
    assert preferences.load(pytest.fail).speaker == "UACDemoV10"


def test_damaged_settings_are_set_aside_and_later_ones_left_alone(home):
    home.mkdir()
    preferences.path().write_text('{"format": 1, "players": 3')
    warnings = []
    assert preferences.load(warnings.append) == Preferences()
    assert (len(warnings), (home / "settings.damaged").exists()) == (1, True)
    preferences.path().write_text('{"format": 2}')
    with pytest.raises(BadInputError, match="Upgrade"):
        preferences.load(pytest.fail)


def test_a_slap_that_was_waiting_at_a_stop_is_called_only_once(begin):
    first = begin(rules=("tie_ms=200",)).do("deal").flip("jam").slap("Ana").flip("jam", then=0.4)
    first.hit(0, then=0.06).host.close()
    assert [line for line in first.said if "takes" in line]
    evening = begin(100 * SECOND).do("resume").wait(3)
    assert evening.hands == [17, 20, 18]
    assert not [line for line in evening.said if "takes" in line]


def watched(evening):
    return [each for each in evening.camera.commands if isinstance(each, WatchConfig)][-1]


@pytest.mark.parametrize("step", ["camera", "rules", "practice"])
def test_a_mirror_image_is_flipped_once_with_its_box_and_remembered(begin, step):
    evening = begin(box=(100, 0, 300, 480), side="left").do("go", stage=step)
    assert (watched(evening).deck, watched(evening).mirrored) == ("lunch", False)
    evening.camera.news += [Mirroring(True, 640)] * 2
    evening.wait(0.1)
    stored = preferences.load(pytest.fail)
    assert (stored.mirrored, stored.box, stored.side) == (True, (240, 0, 300, 480), "right")
    assert sum("mirror image" in line for line in evening.said) == 1
    evening.do("deal").camera.news.append(Mirroring(False, 640))
    assert (watched(evening.wait(0.1)).mirrored, watched(evening).box) == (True, stored.box)


def test_a_damaged_deck_does_not_stop_the_camera_being_aimed(begin):
    evening = begin()
    catalog.deck_path("lunch").write_bytes(b"PK")
    evening.do("go", stage="camera")
    assert (evening.view.stage, evening.error) == ("camera", (0, ""))
    assert not any(getattr(each, "deck", None) for each in evening.camera.commands)


def views_asked_for(evening):
    return [each for each in evening.camera.commands if isinstance(each, LearnView)]


@pytest.mark.parametrize(
    ("later", "corrections", "learnt"),
    [
        ([], [["card", "egg"], ["card", "jam"]], ["egg"]),
        (["jam"], [["pause"], ["change", 2, "egg"]], ["egg"]),
        (["jam"], [["change", 1, "egg"]], []),
        ([], [["remove", 1], ["card", "egg"]], []),
        ([], [["undo"], ["card", "egg"]], []),
    ],
)
def test_the_deck_learns_only_the_unread_card_that_a_player_names(game, later, corrections, learnt):
    flipped_at = game.now
    game.flip(None, *later)
    for words in corrections:
        game.do("correct", words=words)
    assert views_asked_for(game) == [LearnView(flipped_at, card) for card in learnt]


def test_the_deck_learns_nothing_from_the_reader_or_after_a_pick_up(game):
    game.flip(None).camera.seen.append(Named(game.now, "egg"))
    game.wait(1).do("correct", words=["card", "egg"])
    game.flip(None).clear().do("correct", words=["card", "egg"])
    assert not views_asked_for(game)
