"""The decorators that make a function a strategy."""

from collections.abc import Callable, Sequence
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from . import contract as c

_Request = TypeVar("_Request")
_Reply = TypeVar("_Reply")
_Settings = ParamSpec("_Settings")

registered: list[tuple[c.Strategy, Callable[..., Any]]] = []


class Role(Generic[_Request, _Reply]):
    """One of the six decisions. Call it for a decorator."""

    def __init__(self, name: c.Role, request: type[_Request], reply: type[_Reply]) -> None:
        self.name, self.request, self.reply = name, request, reply

    def __call__(
        self,
        name: str,
        *,
        model: bool = False,
        whole_page: bool = False,
        history: bool = False,
        observations: bool = False,
        preflight: bool = False,
        script: bool = False,
        omit: Sequence[str] = (),
    ) -> Callable[[Callable[Concatenate[_Request, _Settings], _Reply]], Callable[Concatenate[_Request, _Settings], _Reply]]:
        """Registers the function under a name. `Strategy` in contract.py says what the options mean.

        The first line of its docstring is its summary, and its keyword-only parameters are its settings.
        """
        if not isinstance(name, str):
            raise TypeError(f'give the strategy a name, as in @{self.name}("mine")')

        def register(function: Callable[Concatenate[_Request, _Settings], _Reply]) -> Callable[Concatenate[_Request, _Settings], _Reply]:
            code, settings = function.__code__, function.__kwdefaults__ or {}
            if code.co_argcount != 1 or code.co_kwonlyargcount != len(settings):
                raise TypeError(f"{function.__name__} must take a request, then * and a default for each setting, as in (request, *, limit: int = 10)")
            about = c.Strategy(
                role=self.name, name=name, summary=(function.__doc__ or "").strip().partition("\n")[0], settings=settings, model=model,
                whole_page=whole_page, preflight=preflight, script=script, omit=list(omit), history=history, observations=observations,
            )  # fmt: skip
            registered.append((about, function))
            return function

        return register


settle = Role("settle", c.SettleRequest, c.SettleReply)
inject = Role("inject", c.InjectRequest, c.InjectReply)
distill = Role("distill", c.DistillRequest, c.DistillReply)
plan = Role("plan", c.PlanRequest, c.PlanReply)
verify = Role("verify", c.VerifyRequest, c.VerifyReply)
judge = Role("judge", c.JudgeRequest, c.JudgeReply)


def ask_model(system: str, text: str) -> c.Ask:
    """Returns a reply's `ask` for one plain question, whose answer comes in `completion`. The strategy must set `model`."""
    return c.Ask(model=c.Question(system=system, messages=[c.Message(from_="user", text=text)]))
