"""The kit for writing a harness plugin in Python. A strategy is one function, in plugin.py:

    from kit import DistillReply, DistillRequest, distill, quote

    @distill("title")
    def title(request: DistillRequest, *, prefix: str = "# ") -> DistillReply:
        '''Shows only the page's title.'''
        return DistillReply(text=prefix + quote(request.page.title))

Its keyword-only parameters are its settings. contract.py has each role's request and reply.
What it prints goes to the plugin's log. To test it, call it.
"""

from . import contract
from ._wire import from_json, to_json
from .contract import *  # noqa: F403
from .page import Node, Page
from .strategy import ask_model, distill, inject, judge, plan, settle, verify
from .text import byte_offset, fold, quote, tokens

__all__ = [
    "Node", "Page", "ask_model", "byte_offset", "distill", "fold", "from_json", "inject",
    "judge", "plan", "quote", "settle", "to_json", "tokens", "verify",
]  # fmt: skip
__all__ += contract.__all__
