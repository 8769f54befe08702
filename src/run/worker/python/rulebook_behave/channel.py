"""The worker's end of the channel: one JSON value on each line."""

from __future__ import annotations

import json
import signal
import socket
from contextlib import suppress
from typing import Any, Dict

Message = Dict[str, Any]


class Channel:
    def __init__(self, path: str) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.connect(path)
        self._lines = self._socket.makefile("rb")
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: self._socket.shutdown(socket.SHUT_RD))

    def receive(self) -> Message:
        line = self._lines.readline()
        if not line:
            # However Rulebook ends, the closing hooks get their chance.
            return {"do": "stop"}
        request: Message = json.loads(line)
        return request

    def send(self, message: Message) -> None:
        line = json.dumps(message, ensure_ascii=False) + "\n"
        with suppress(BrokenPipeError):
            self._socket.sendall(line.encode("utf-8", errors="replace"))
