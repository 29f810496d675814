"""The report of a match, to print."""

from html.parser import HTMLParser

import pytest

from evening import player
from records import ANA, BEN, disputed, started
from slapref.storage import journal, record
from slapref.storage.record.verifying import verify


class Report(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += f"{data}|"


def test_the_report_tells_the_whole_match(slapref, small, tmp_path):
    assert slapref("export", "last", "--report", tmp_path / "r.html").status == 0
    report = Report((tmp_path / "r.html").read_text("utf-8"))
    for words in (
        verify(small).digest,
        "Spring Cup · Final · table 2",
        "Ana won.",
        "0:01.200 Double! Ben takes 2 cards.|Upheld|arbiter|Seen on the film",
        "award Ana|steward|Seen on the film",
        "end|the table",
        "Challenged. Slaps: Ben +0.00 ms, Ana +12.00 ms",
        "400.0\u00a0ms|12.0\u00a0ms",
        "Calibrated 2026-01-02",
        "before play: 3, 1.",
        "tie_ms=",
        "Model: finder",
        "weather|sky",
    ):
        assert words in report.text
    assert report.tags.count("img") == 3


def test_users_text_stays_text(tmp_path):
    players, words = (player('<i>"A&', ANA), player("Ben", BEN)), "</td><script>alert(1)</script>"
    report = Report(record.report(disputed(tmp_path, words, players=players)))
    assert not {"i", "script"} & set(report.tags)
    assert report.text.count(words) == 3
    assert '<i>"A& won.' in report.text


@pytest.mark.parametrize("game", ["snap", "slam"])
def test_the_report_of_a_draw_and_of_one_taken_back(tmp_path, game):
    table = started(tmp_path, game=game).do("correct", words=["end"])
    assert "A draw." in record.report(journal.find_match("last"))
    table.do("correct", words=["undo"]).host.close()
    assert "Unfinished." in record.report(journal.find_match("last"))
