"""The same plugin as ../go/main.go."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import kit
from kit import Ask, Condition, ConditionType, DistillReply, DistillRequest, JudgeReply, JudgeRequest, fold, quote, tokens


def mirror_for(reply_type: type[Any]) -> Callable[[Any], Any]:
    def mirror(request: Any) -> Any:
        reply = kit.from_json(reply_type, request.state or {})
        request.state = None
        reply.state = kit.to_json(request)
        return reply

    return mirror


roles: list[Any] = [kit.settle, kit.inject, kit.distill, kit.plan, kit.verify, kit.judge]
for role in roles:
    role("mirror")(mirror_for(role.reply))


def word(truth: bool) -> str:
    return str(truth).lower()


@kit.distill("text")
def text(request: DistillRequest) -> DistillReply:
    page, lines = request.page, []
    for i, node in enumerate(page.nodes):
        lines.append(
            f"{node.ref} {node.label()} index={page.index(node.ref)} end={page.end(i)} interactive={word('interactive' in node.states)}"
            f" href={node.attrs.get('href', '')} text={quote(page.text(i))}"
        )
    for line in request.goal.split("\n"):
        holds = "".join(word(page.holds(Condition(type=kind, url=line, text=line))) + "," for kind in get_args(ConditionType))
        lines.append(f"{quote(line)} fold={quote(fold(line))} tokens={tokens(line)} shows={word(page.shows(line))} holds={holds}")
    return DistillReply(text="\n".join([*lines, f"tokens={tokens(request.goal)}"]))


def explode(message: str) -> None:
    raise RuntimeError(message)


@kit.judge("obey", model=True, whole_page=True, preflight=True, omit=["view"], history=True, observations=True)
def obey(request: JudgeRequest, *, count: int = 3, name: str = "plain", on: bool = False, ratio: float = 0.5, words: tuple[str, ...] = ("a", "b")) -> JudgeReply:
    """Does what the goal says."""
    match request.goal:
        case "model":
            return JudgeReply(ask=kit.ask_model("Be brief.", request.title))
        case "page":
            return JudgeReply(ask=Ask(page=True))
        case "log":
            print(request.title)
        case "fail":
            return JudgeReply(error=request.title)
        case "panic":
            explode(request.title)
        case "read":
            file = Path(request.title)
            return JudgeReply(reason=file.read_text() if file.exists() else "none")
    return JudgeReply(verdict="complete", reason=f"{count} {name} {word(on)} {int(ratio * 100)}", evidence=list(words))
