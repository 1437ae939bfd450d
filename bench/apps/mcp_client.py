"""An MCP client on standard input and output, which can elicit."""

import json
import queue
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# In this version a question is a request of the server's, sent while the call waits.
PROTOCOL = "2025-06-18"
REPLY_SECONDS = 120

Message = dict[str, Any]


class ServerError(Exception):
    """The server ended, or stopped answering."""


@dataclass(frozen=True)
class Reply:
    text: str
    is_error: bool

    @property
    def first_line(self) -> str:
        return self.text.partition("\n")[0]


class Client:
    """Starts a server. `elicit` gets each question's parameters, and returns the answer."""

    def __init__(self, command: Sequence[str], folder: Path, elicit: Callable[[Message], Message]) -> None:
        self._elicit = elicit
        self._last_id = 0
        self._lines: queue.Queue[bytes] = queue.Queue()
        self._process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()

    def initialize(self) -> None:
        response = self._request("initialize", {
            "protocolVersion": PROTOCOL,
            "capabilities": {"elicitation": {}},
            "clientInfo": {"name": "bench-apps", "version": "1"},
        })
        if "error" in response:
            raise ServerError(f"initialize failed: {response['error']['message']}")
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, arguments: Mapping[str, object]) -> Reply:
        response = self._request("tools/call", {"name": tool, "arguments": arguments})
        if "error" in response:
            return Reply(response["error"]["message"], True)
        result = response["result"]
        return Reply("\n".join(part.get("text", "") for part in result["content"]), bool(result.get("isError")))

    def close(self) -> None:
        """Ends the input, at which the server closes its browser."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        try:
            self._process.wait(20)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _request(self, method: str, params: Message) -> Message:
        self._last_id += 1
        self._send({"id": self._last_id, "method": method, "params": params})
        while True:
            message = self._receive()
            if "method" not in message:
                if message.get("id") == self._last_id:
                    return message
            elif "id" in message:
                self._serve(message)

    def _serve(self, request: Message) -> None:
        if request["method"] == "elicitation/create":
            self._send({"id": request["id"], "result": self._elicit(request["params"])})
        elif request["method"] == "ping":
            self._send({"id": request["id"], "result": {}})
        else:
            self._send({"id": request["id"], "error": {"code": -32601, "message": "method not found"}})

    def _send(self, message: Message) -> None:
        assert self._process.stdin
        try:
            self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._process.stdin.flush()
        except BrokenPipeError:
            raise ServerError("the MCP server has ended") from None

    def _receive(self) -> Message:
        try:
            line = self._lines.get(timeout=REPLY_SECONDS)
        except queue.Empty:
            raise ServerError(f"the MCP server said nothing for {REPLY_SECONDS} s") from None
        if not line:
            raise ServerError("the MCP server has ended")
        return dict(json.loads(line))

    def _read(self) -> None:
        assert self._process.stdout
        for line in self._process.stdout:
            self._lines.put(line)
        self._lines.put(b"")
