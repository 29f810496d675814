"""The WebSocket: the latest view goes out to each browser, and a paired one's commands come in."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from slapref.core.log import logged
from slapref.web.rate import RateLimit

MOST_BROWSERS = 50
MOST_COMMANDS = 100  # a second, from each
REPEAT_S = 2  # a view is sent again, so that a browser can tell a quiet table from a lost one


class Live:
    def __init__(self, send: Callable[[object], None]) -> None:
        self._views = ("", "")  # for a browser that may only watch, and for a paired one
        self._send = send
        self._browsers: set[asyncio.Event] = set()

    def show(self, public: str, paired: str) -> None:
        if (public, paired) == self._views:
            return
        self._views = (public, paired)
        for browser in self._browsers:
            browser.set()

    async def attend(self, socket: WebSocket, paired: bool) -> None:
        if len(self._browsers) >= MOST_BROWSERS and not paired:
            return await socket.close()
        await socket.accept()
        self._browsers.add(changed := asyncio.Event())
        changed.set()
        telling = asyncio.create_task(self._tell(socket, paired, changed))
        try:
            with suppress(WebSocketDisconnect), logged(KeyError, ValueError, RecursionError):
                await self._listen(socket, paired)
        finally:
            self._browsers.remove(changed)
            telling.cancel()

    async def _tell(self, socket: WebSocket, paired: bool, changed: asyncio.Event) -> None:
        """Send each new view. A slow browser skips some, and holds up nobody else."""
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(REPEAT_S):
                        await changed.wait()
                changed.clear()
                if view := self._views[paired]:
                    await socket.send_text(view)

    async def _listen(self, socket: WebSocket, paired: bool) -> None:
        rate, speaking = RateLimit(MOST_COMMANDS), None
        try:
            while True:
                command = await socket.receive_json()
                if not paired or not rate.allows() or not isinstance(command, dict):
                    return await socket.close(1008)
                speaking = command if command.get("do") == "speak" else speaking
                self._send(command)
        finally:
            if speaking:  # or nothing would be heard once its page is closed
                self._send(speaking | {"leaving": True})
