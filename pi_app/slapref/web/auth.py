"""What a table's server and the desk's share: the guard, pairing, and the live view."""

import io
import json
import mimetypes
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import segno
import uvicorn
from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response, WebSocket
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from typing_extensions import TypedDict

from slapref.core.errors import BadInputError
from slapref.core.log import log
from slapref.core.network import EVERY_ADDRESS, addresses
from slapref.protocol.catalog import CATALOG
from slapref.web.live import Live
from slapref.web.pairing import Pairing, is_our_page

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
LONGEST_COMMAND = 16_384

anyone, paired = APIRouter(), APIRouter(prefix="/api")


def download(name: str, data: bytes | str, kind: str) -> Response:
    return Response(data, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)


def is_paired(request: Request | WebSocket) -> bool:
    pairing: Pairing = request.app.state.pairing
    return pairing.knows(request.cookies.get(pairing.cookie))


def is_our_socket(browser: WebSocket) -> bool:
    return is_our_page(browser.headers.get("host", ""), browser.headers.get("origin"), True)


def must_be_paired(request: Request) -> None:
    if not is_paired(request):
        raise HTTPException(401, "this needs pairing. Scan the QR code, or give the PIN.")


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not is_our_page(host, origin, request.method not in ("GET", "HEAD")):
        return Response("Open slapref at the address that it printed.", 403)
    try:
        response = await answer(request)
    except BadInputError as error:
        log.info("refused a request: %s", error)
        response = JSONResponse({"detail": str(error)}, 400)
    except Exception:
        log.exception("a request failed")
        raise
    response.headers.update(HEADERS)
    return response


@anyone.post("/pair")
async def pair(request: Request, response: Response) -> None:
    pairing: Pairing = request.app.state.pairing
    code = (await anext(request.stream()))[:100].decode(errors="replace")
    admitted = pairing.admits(code, request.client.host if request.client else "")
    if admitted is None:
        raise HTTPException(429, "too many tries. Wait a minute, or scan the QR code.")
    if not admitted:
        raise HTTPException(403, "that is not the PIN. It is shown where slapref was started.")
    log.info("paired a browser")
    response.set_cookie(pairing.cookie, pairing.key, 400 * 86_400, httponly=True, samesite="strict")


@anyone.get("/catalog.js")
def catalog() -> Response:
    return Response(f"export default {json.dumps(asdict(CATALOG))};", media_type="text/javascript")


@anyone.websocket("/live")
async def live(browser: WebSocket) -> None:
    if is_our_socket(browser):
        await browser.app.state.live.attend(browser, is_paired(browser))
    else:
        await browser.close()


class Invitation(TypedDict):
    pin: str
    address: str
    others: list[str]  # that this computer has on other networks


def addresses_of(request: Request) -> list[str]:
    """Return the page's addresses, the likeliest first."""
    usual: str = request.app.state.address
    everywhere = request.app.state.host == EVERY_ADDRESS
    others = [f"http://{ip}:{urlsplit(usual).port}" for ip in addresses()] if everywhere else []
    return list(dict.fromkeys([usual, *others]))


def qr_code(request: Request, path: str) -> Response:
    """Draw a link to this server, at whichever of its addresses the request asks for."""
    ours, wanted = addresses_of(request), request.query_params.get("address")
    picture = io.BytesIO()
    code = segno.make(f"{wanted if wanted in ours else ours[0]}{path}")
    code.save(picture, kind="svg", scale=6, light="white")
    return Response(picture.getvalue(), media_type="image/svg+xml")


@paired.get("/pairing")
def pairing_details(request: Request) -> Invitation:
    address, *others = addresses_of(request)
    return {"pin": request.app.state.pairing.pin, "address": address, "others": others}


@paired.get("/pairing.svg")
def pairing_qr_code(request: Request) -> Response:
    return qr_code(request, f"/#{request.app.state.pairing.key}")


def guarded(
    views: Live,
    pairing: Pairing,
    address: str,
    public: Sequence[APIRouter],
    private: Sequence[APIRouter],
) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.live, app.state.pairing, app.state.address = views, pairing, address
    app.state.host = EVERY_ADDRESS
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    app.middleware("http")(guard)
    for router in (anyone, *public):
        app.include_router(router)
    for router in (paired, *private):
        app.include_router(router, dependencies=[Depends(must_be_paired)])
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def config_of(app: FastAPI, **more: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_level="error",
        ws_max_size=LONGEST_COMMAND,
        proxy_headers=False,
        timeout_graceful_shutdown=2,
        **more,
    )
