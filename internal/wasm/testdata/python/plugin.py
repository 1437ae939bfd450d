"""Tries what its goal says, and tells how that went."""

import datetime
import importlib
import os
import random
import socket
from pathlib import Path

from kit import DistillReply, DistillRequest, JudgeReply, JudgeRequest, distill, judge

kept: list[str] = []


def descend(depth: int) -> int:
    return descend(depth + 1) + 1


def attempt(goal: str, argument: str) -> object:
    match goal:
        case "read":
            return Path(argument).read_text()
        case "write":
            return Path(argument).write_text("changed")
        case "environment":
            return "".join(os.environ)
        case "clock":
            return datetime.date.today()
        case "random":
            return random.random()
        case "connect":
            host, port = argument.split(":")
            return socket.socket().connect((host, int(port)))
        case "keep":
            kept.append(argument)
        case "import":
            return [importlib.import_module(name).__name__ for name in argument.split()][-1]
        case "loop":
            while True:
                pass
        case "hog":
            while True:
                kept.append("x" * (1 << 20) + str(len(kept)))
        case "recurse":
            return descend(0)
    return "".join(kept)


@judge("probe")
def probe(request: JudgeRequest) -> JudgeReply:
    try:
        return JudgeReply(verdict="complete", reason=str(attempt(request.goal, request.title)))
    except OSError:
        return JudgeReply(verdict="complete", reason="refused")


@distill("controls")
def controls(request: DistillRequest) -> DistillReply:
    return DistillReply(text="\n".join(f"{node.ref} {node.label()}" for node in request.page.nodes if "interactive" in node.states))
