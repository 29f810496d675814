"""What a pad's link and a camera phone may do."""

import json
import ssl

import cv2
import numpy as np
import pytest
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from evening import Evening
from slapref.core.clock import MS, monotonic_ns
from slapref.core.errors import BadInputError
from slapref.devices.camera import relay
from slapref.devices.camera.phone import PhoneCamera
from slapref.web.certificate import certificate_file
from slapref.web.live import Live
from slapref.web.pairing import Pairing, pad_token
from slapref.web.server import application, show

KEY, PIN, HERE = "ab" * 16, "123456", "http://localhost:8420"
BENS = pad_token(KEY, 0)


@pytest.fixture
def client(tmp_path):
    heard = []
    app = application(Live(heard.append), Pairing(KEY, PIN), tmp_path, HERE, heard.append)
    evening = Evening(tmp_path, camera="phone", deck="print-and-play").do("deal")
    show(app, evening.view)
    evening.host.close()
    with TestClient(app, HERE, headers={"origin": HERE}) as client:
        client.heard = heard
        yield client


def is_closed_after(client, token, *messages):
    with client.websocket_connect(f"ws://localhost:8420/pads?token={token}") as socket:
        for message in messages:
            socket.send_text(message if isinstance(message, str) else json.dumps(message))
        try:
            for _ in range(60):
                socket.receive_text()
        except WebSocketDisconnect:
            return True
    return False


def slap(pad, **more):
    return {"heard": 1, "now": 9, "pads": [pad], "presses": [[5, pad]]} | more


def test_a_pads_link_slaps_for_its_seat_and_sees_only_that(client):
    with client.websocket_connect(f"ws://localhost:8420/pads?token={BENS}") as socket:
        assert float(socket.receive_text()) > 0
        assert [zone["name"] for zone in socket.receive_json()["zones"]] == ["Ben"]
    assert not is_closed_after(client, BENS, slap(0))
    assert [message.presses for message in client.heard] == [[(5 * MS, 0)]]


@pytest.mark.parametrize(
    "message",
    [
        slap(1),
        slap(0, presses=[[5, 1]]),
        slap(0, now=-1),
        slap(0, presses=[[5, 0]] * 99),
        '{"heard": NaN, "now": 1, "pads": [], "presses": []}',
        {"do": "correct", "words": ["undo"]},
        "[" * 5000,
    ],
)
def test_a_pads_link_can_say_nothing_else(client, message):
    assert is_closed_after(client, BENS, message)
    assert not client.heard


@pytest.mark.parametrize("token", ["", "2" + BENS[1:], "all" + BENS[1:], KEY, "é"])
def test_a_link_cannot_be_made_from_another(client, token):
    assert is_closed_after(client, token)


def test_a_pads_link_pairs_nothing(client):
    assert client.post("/pair", content=BENS).status_code == 403
    client.cookies.set("slapref", BENS)
    for path in ("/api/preview.jpg", "/api/pad.svg?pad=1", "/api/matches", "/api/camera.svg"):
        assert client.get(path).status_code == 401


def test_the_voice_comes_back_when_the_page_that_had_it_closes(client):
    client.post("/pair", content=PIN)
    with client.websocket_connect("ws://localhost:8420/live") as live:
        live.send_json({"do": "speak", "tab": 7})
        live.send_json([])
        with pytest.raises(WebSocketDisconnect):
            [live.receive_json() for _ in range(2)]
    assert client.heard[-1] == {"do": "speak", "tab": 7, "leaving": True}


def jpeg(width=640, height=360, kind=".jpg"):
    return cv2.imencode(kind, np.full((height, width, 3), 90, np.uint8))[1].tobytes()


def post(client, body, run=1, ago_ms=0):
    """Post as a phone whose clock is an hour ahead."""
    ours = monotonic_ns() / MS
    times = {"run": run, "heard": ours, "now": ours + 3.6e6, "taken": ours + 3.6e6 - ago_ms}
    return client.post("/api/camera/frames", params=times, content=body)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"no picture", 400),
        (jpeg(kind=".png"), 400),
        (jpeg()[:-200], 400),
        (jpeg(4000, 3000), 400),
        (jpeg(8, 8), 400),
        (jpeg() + bytes(1_000_000), 413),
    ],
    ids=["text", "png", "cut off", "too many pixels", "too few", "too many bytes"],
)
def test_a_bad_frame_is_refused_and_the_next_is_taken(client, body, status):
    frames = client.app.state.phone.relay
    assert post(client, jpeg()).status_code == 401
    client.post("/pair", content=PIN)
    refusal = post(client, body)
    assert (refusal.status_code, frames.take(0)) == (status, None)
    assert "Send a" in refusal.json()["detail"]
    assert post(client, jpeg()).status_code == 200
    assert frames.take(0).jpeg == jpeg()


def test_frames_are_dropped_and_never_queued(client):
    client.post("/pair", content=PIN)
    frames = client.app.state.phone.relay
    for width, ago_ms in ((200, 0), (300, 0), (400, 60_000)):
        post(client, jpeg(width), ago_ms=ago_ms)
    assert (frames.take(0).jpeg, frames.take(0)) == (jpeg(300), None)


@pytest.mark.parametrize(
    "then",
    [(1, 2, jpeg(360, 640)), (2, 2, jpeg()), (1, 2, b"")],
    ids=["turned", "woken", "locked"],
)
def test_a_phone_that_is_disturbed_stops_as_if_unplugged(monkeypatch, then):
    sent = [(1, 0, jpeg()), (1, 1, b"\xff\xd8 damaged"), (1, 5, jpeg()), then, (1, 9, jpeg())]
    monkeypatch.setenv(relay.ADDRESS, "unused")
    monkeypatch.setattr(PhoneCamera, "_sent", lambda _: (relay.PhoneFrame(*each) for each in sent))
    times = []
    with pytest.raises(BadInputError, match="Wake it"):
        times.extend(frame.t for frame in PhoneCamera().frames())
    assert times == [0, 5]


def test_the_certificate_is_kept_until_it_is_damaged():
    first = certificate_file().read_bytes()
    assert certificate_file().read_bytes() == first
    certificate_file().write_bytes(first[100:])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_file())
    assert certificate_file().read_bytes() != first
