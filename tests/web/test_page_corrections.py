"""Every correction is clicked, in real Chromium, with a camera that the test works."""

from browsing import press, sees
from evening import Evening, player
from watched_table import watched


def mend_the_pile(table):
    undone = "That correction is taken back."
    table.click("Pause", shows="Check your counts.")
    assert table.put_right("Cy", under="Forgive", shows="No Slip Slap.") == [17, 17, 18]
    table.look("forgiven")
    assert table.click("Undo", shows=undone) == [17, 17, 17]
    for names, shows, hands in [
        (["It is another card", "egg"], "Double Decker! Cy takes 3 cards.", [17, 17, 21]),
        (["It was never flipped"], "That card does not count.", [17, 18, 17]),
        (["It was the penalty"], "That was the penalty.", [17, 18, 17]),
        (["One on top of it was missed", "onion"], "I missed a card.", [17, 17, 16]),
        (["End the game now", "Yes"], "That is the end.", [17, 17, 17]),
    ]:
        assert table.put_right(*names, shows=shows) == hands
        assert table.click("Undo", shows=undone) == [17, 17, 17]
        if not table.evening.match.paused:
            table.click("Pause", shows="Check your counts.")
    table.put_right("Ben", under="The turn is", shows="Ben next.")


def count_the_cards(table):
    page = table.page
    for name in ("Count the cards", "Fewer for Ana"):
        press(page, name)
    sees(page, "55 cards, of 55 dealt. The pile gets 1 more.")
    table.look("count-difference")
    assert table.click("More for Ben", "That is right", shows="Ana has 16") == [16, 18, 17]
    assert table.click("Undo", shows="taken back") == [17, 17, 17]
    for name in ("Count the cards", "Count the pile too", "Fewer on the pile"):
        press(page, name)
    table.look("count-pile")
    table.click("That is right", shows="1 card is missing. Count the cards.")
    table.look("miscount")
    table.click("Undo", shows="taken back")


def give_the_pile_away(table):
    page, evening = table.page, table.evening
    assert table.put_right("Ana", under="Give the pile to", shows="Ana takes 4") == [21, 17, 17]
    pile = next(call for call in evening.match.calls.values() if call.reason == "arbiter")
    for name, hands in (("Ben", [17, 21, 17]), ("Cy", [17, 17, 21])):
        page.evaluate(f"location.hash = '#/matches/1/{pile.t}'")
        page.get_by_text("Give this pile to someone else").click()
        if name == "Cy":
            sees(page, "This call was overruled.")
            table.look("photo-finish-overruled")
        assert table.click(name, shows=f"{name} takes 4 cards.") == hands
    page.evaluate("location.hash = '#/matches/1'")
    sees(page, "Overruled.")
    table.look("summary-overruled")
    press(page, "The game")


def come_and_go(table):
    page = table.page
    press(page, "Come and go")
    table.look("come-and-go")
    table.click("Ben", under="Sits out", shows="Sitting out")
    press(page, "Come and go")
    table.click("Ben", under="Joins in", shows="Ben joins in.")
    for name in ("Come and go", "Someone new"):
        press(page, name)
    page.get_by_label("Name").fill("<Di>")
    table.look("newcomer")
    assert table.click("Join in", shows="Cy gives <Di> 7 cards.") == [14, 14, 14, 13]
    table.look("joined")
    press(page, "Come and go")
    assert table.click("Ana", under="Leaves", shows="Put their 14 cards under") == [0, 14, 14, 13]


def answer_questions(table):
    evening = table.evening
    table.click("Play on", shows="Play!")
    evening.flip("egg", None).slap("Cy").wait(1)
    press(table.show().page, "Put right")
    table.obey()
    press(table.page, "Back")
    table.page.get_by_role("heading", name="Paused").wait_for()
    table.look("paused-question")
    table.click("Play on", shows="Slap twice to take it")
    table.click("Nobody", shows="Play on.")
    table.click("Undo", shows="Who gets the pile?")
    table.click("Name the card", "egg", shows="Double Decker!")
    evening.clear().do("correct", words=["give", "Cy", "Ben", evening.hands[2] - 1]).wait(13)
    sees(table.show().page, "Cy, have you any cards?")
    table.look("any-cards")
    table.click("Yes", shows="Play on.")
    table.click("Undo", shows="Cy, have you any cards?")
    assert table.click("No, they are out", shows="Cy is out.")[2] == 0


def test_every_correction_of_slamwich(browser, tmp_path):
    evening = Evening(tmp_path, deck="print-and-play").do("deal").flip("jam").slap("Ana")
    evening.flip("egg", "bacon").slap("Cy").wait(1)
    with watched(browser, evening, tmp_path) as table:
        for part in (mend_the_pile, count_the_cards, give_the_pile_away, come_and_go):
            part(table)
        answer_questions(table)


def test_every_correction_of_slam(browser, tmp_path):
    pair = player("Ana", 0), player("Ben", 1)
    evening = Evening(tmp_path, game="slam", deck="", players=pair, rules=("choose=on",))
    evening.do("deal").hit(0).lay("5H", 0, 0).lay("9S", 1, 1).lay("KD", 1, 1)
    with watched(browser, evening, tmp_path) as table:
        table.click("Pause", shows="Check your counts.")
        assert table.put_right("It fits", under="Pile 2", shows="That card stands.") == [25, 24]
        table.put_right("It is another card", "7H", under="Pile 1", shows="A card is put right.")
        missed = "I missed Ben's card"
        assert table.put_right(missed, "8D", under="Pile 1", shows="I missed Ben's 8.") == [25, 23]
        table.put_right(missed, "QD", under="Pile 1", shows="Does that queen fit?")
        table.look("slam-does-it-fit")
        assert table.click("It fits", shows="That card stands.") == [25, 22]
        table.click("Undo", shows="Does that queen fit?")
        assert table.click("Name the card", "9D", shows="A card is put right.") == [25, 22]
        fewer = ["Count the cards", "Fewer for Ana", "Fewer for Ana", "That is right"]
        assert table.click(*fewer, shows="That leaves 2 more in the centre.") == [23, 22]
        table.put_right("End the game now", "Yes", shows="Ben wins!")
        assert table.put_right(*fewer, shows="Ana wins!") == [21, 22]
        table.click("Undo", shows="Ben wins!")
        table.click("Undo", shows="That correction is taken back.")
        table.click("Pause", shows="Check your counts.")
        table.put_right("Ana", under="This player is out", shows="Ana is out.")
        table.click("Play on", shows="Ana picks.")
        table.look("slam-pick")
        taken = table.click("Pile 2", shows="I may have miscounted.")
        sees(table.page, "Ana takes pile 2, with 2 cards.")
        table.look("slam-count-question")
        table.click("They are right", shows="Round 2")
        table.click("Pause", shows="slap your pad to play on")
        swapped = table.put_right("Ben", under="The first to slam", shows="Ben takes pile 2")
        assert sum(swapped) == sum(taken) == 52
        assert swapped != taken
