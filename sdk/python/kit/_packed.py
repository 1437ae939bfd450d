"""The packed encoding of requests. A page's nodes are read when they are first used, and so are a node's box and attributes."""

from functools import cache, cached_property
from itertools import count, repeat
from operator import sub

from _harness import columns  # type: ignore[import-not-found]  # the interpreter has it

from ._wire import STATES
from .contract import Box, State
from .page import Node, Page


class Damaged(Exception):
    def __init__(self) -> None:
        super().__init__("packed data is cut short or corrupt")


class Reader:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def number(self) -> int:
        value = 0
        for shift, byte in zip(range(0, 70, 7), self.data[self.at : self.at + 10], strict=False):
            value |= (byte & 0x7F) << shift
            self.at += 1
            if byte < 0x80:
                return value
        raise Damaged

    def sized(self) -> bytes:
        size = self.number()
        self.at += size
        if self.at > len(self.data):
            raise Damaged
        return self.data[self.at - size : self.at]

    def text(self) -> str:
        return self.sized().decode(errors="replace")

    def texts(self) -> list[str]:
        return [self.text() for _ in range(self.number())]

    def box(self) -> Box:
        x, y, w, h = (n >> 1 ^ -(n & 1) for n in [self.number() for _ in range(4)])
        return Box(x=x, y=y, w=w, h=h)


@cache
def _states(bits: int) -> frozenset[State]:
    return frozenset(state for bit, state in enumerate(STATES) if bits >> bit & 1)


class PackedNode(Node):
    def __init__(
        self, source: tuple[bytes, list[str]], ref: int, parent: int, role: str, tag: str,
        states: frozenset[State], frame: int, box_at: int, name: str, value: str, attrs_at: int,
    ) -> None:  # fmt: skip
        self.ref = f"@e{ref}"
        self.parent = parent
        self.role = role
        self.tag = tag
        self.states = states
        self.frame = frame
        self.name = name
        self.value = value
        self._source = source
        self._box_at = box_at
        self._attrs_at = attrs_at

    @cached_property
    def box(self) -> Box:  # type: ignore[override]
        return Reader(self._source[0], self._box_at).box()

    @cached_property
    def attrs(self) -> dict[str, str]:  # type: ignore[override]
        data, symbols = self._source
        r = Reader(data, self._attrs_at)
        return {symbols[r.number()]: r.text() for _ in range(r.number())}


class PackedPage(Page):
    def __init__(self, data: bytes) -> None:
        self._rest = Reader(data)
        r = Reader(self._rest.sized())
        self.url, self.title, self.tab, self.document, self.status = r.text(), r.text(), r.number(), r.number(), r.number()
        self.viewport, self.errors, self.cut, self.partial, self.frames = r.box(), r.number(), r.text(), r.number() != 0, r.texts()

    @cached_property
    def nodes(self) -> list[Node]:  # type: ignore[override]
        r = Reader(self._rest.data, self._rest.at)
        symbols, size = r.texts(), r.number()
        cells = columns(r.data, r.at, size, "uuuuuu@----ss@")
        if cells is None:
            raise Damaged
        refs, ups, roles, tags, states, frames, boxes, *_, names, values, attrs = cells
        symbol = symbols.__getitem__
        return list(map(
            PackedNode, repeat((r.data, symbols)), refs, map(sub, count(), ups), map(symbol, roles), map(symbol, tags),
            map(_states, states), frames, boxes, names, values, attrs,
        ))  # fmt: skip
