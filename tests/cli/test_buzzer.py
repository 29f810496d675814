"""With no camera, slapref says only who was first."""

import pytest

from evening import Evening

RACES = "t,pad\n1,1\n1.023,2\n1.2,3\n1.9,1\n4,2\n4.001,1\n7,3\n10,1\n10.15,3\n"


def play(slapref, tmp_path, *more):
    (tmp_path / "pads.csv").write_text(RACES)
    table = ("--players", "Ana,Ben,Cy", "--camera", "none", "--pads", tmp_path / "pads.csv")
    return slapref("play", "--headless", *table, *more)


def test_it_says_who_was_first_and_claims_no_counts(slapref, tmp_path):
    lines = play(slapref, tmp_path, "--json", "--head-start", "Cy=160").lines
    assert [
        (c["call"], c.get("player") or c.get("players"), c.get("margin_ms")) for c in lines
    ] == [
        ("first", "Ana", 23),
        ("tie", ["Ben", "Ana"], 1),
        ("first", "Cy", None),
        ("first", "Cy", 10),
        ("state", None, None),
    ]
    assert lines[-1]["hands"] == {}
    (tmp_path / "match.txt").write_text(slapref("export", "last").out)
    assert slapref("replay", "--json", tmp_path / "match.txt").lines == lines


def test_its_record_verifies_and_its_report_prints(slapref, tmp_path):
    assert "Ana was first, by 23 milliseconds.\n" in play(slapref, tmp_path).out
    files = ("--record", tmp_path / "m.slapref", "--report", tmp_path / "m.html")
    assert slapref("export", "last", *files).status == 0
    assert slapref("verify", tmp_path / "m.slapref").status == 0
    assert "Ana was first" in (tmp_path / "m.html").read_text()


def test_at_the_page_it_starts_at_once_and_never_waits_for_a_camera(tmp_path):
    evening = Evening(tmp_path).do("set", changes={"camera": "none"}).do("deal")
    evening.wait(8).hit(0, then=0.04).hit(2, then=1)
    assert evening.said[-2:] == [
        "Slap when you like! I say who was first.",
        "Benn was first, by 40 milliseconds.",
    ]
    assert (evening.match.counts_cards, evening.match.banner.headline) == (False, "First!")
    evening.host.close()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("play", "--players", "A,B", "--headless", "--pads", "phones"), "needs the page"),
        (("pads", "test", "--pads", "tablet"), "needs the page"),
        (("watch", "phone"), "without --headless"),
        (("watch", "none"), "needs a camera"),
        (("demo", "--host", "kitchen"), "IPv4"),
    ],
)
def test_what_cannot_work_is_refused(slapref, arguments, words):
    assert slapref(*arguments).refused(words)
