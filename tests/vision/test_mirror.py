"""A camera that gives a mirror image."""

from contextlib import closing
from dataclasses import replace

import cv2
import pytest

from filming import card, film, flip, photograph
from slapref.simulator import deck
from slapref.vision.decks.catalog import PRINTED
from slapref.vision.messages import Mirroring, Preview, WatchConfig
from slapref.vision.worker import VisionWorker


@pytest.mark.parametrize(
    ("kind", "mirror", "flipped", "read", "noticed"),
    [
        ("cheese", True, False, None, {Mirroring(True, 640)}),
        ("cheese", True, True, "cheese", set()),
        (deck.SMEARED, False, False, None, set()),
    ],
)
def test_it_is_noticed_in_a_preview_and_flipped(tmp_path, kind, mirror, flipped, read, noticed):
    frames = film(flip(0.1, kind, 0.3))
    if mirror:
        frames = (replace(frame, picture=cv2.flip(frame.picture, 1)) for frame in frames)
    with closing(VisionWorker(WatchConfig(PRINTED, mirrored=flipped))) as worker:
        worker.obey(Preview(tmp_path / "preview.jpg"))
        reports = list(worker.reports(frames))
    assert [seen.card for report in reports for seen in report.observations] == [read]
    assert {n for report in reports for n in report.news if isinstance(n, Mirroring)} == noticed


def test_read_says_that_a_picture_is_mirrored(slapref, tmp_path):
    path = str(photograph(tmp_path / "egg.png", card("egg")))
    assert not slapref("read", "--deck", PRINTED, path).err
    cv2.imwrite(path, cv2.flip(cv2.imread(path), 1))
    result = slapref("read", "--deck", PRINTED, path)
    assert result.lines[0]["card"] is None
    assert "looks mirrored: flipped, it is egg" in result.err
