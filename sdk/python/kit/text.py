"""Quoting, comparing and counting text, as the host does."""

import re
import unicodedata

_DECEIVING = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\U000e0000-\U000e007f]')
_ESCAPES = dict(zip('"\\\a\b\f\n\r\t\v', '"\\abfnrtv', strict=True))


def _escape(match: re.Match[str]) -> str:
    if short := _ESCAPES.get(match[0]):
        return "\\" + short
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def quote(text: str) -> str:
    """Puts text in double quotes, on one line, so that it cannot pose as anything but text."""
    return f'"{_DECEIVING.sub(_escape, text)}"'


class _Folded(dict[int, str]):
    """The folded form of each character that has been met."""

    def __missing__(self, code: int) -> str:
        c = chr(code)
        if c.isspace() and not "\x1c" <= c <= "\x1f":
            c = " "
        self[code] = "" if unicodedata.category(c) == "Cf" else c.lower()[0]
        return self[code]


_FOLDED = _Folded(zip(map(ord, "‘’“”"), "''\"\"", strict=True))


def fold(text: str) -> str:
    """Makes text comparable as a person compares it: lower case, single spaces, straight quotes and no invisible characters."""
    return " ".join(filter(None, text.translate(_FOLDED).split(" ")))


def byte_offset(text: str, index: int) -> int:
    """Turns an index into a text into the offset in UTF-8 that a finding needs."""
    return len(text[:index].encode())


# The rule is that of Tokens in the Go package sdk. Each byte becomes a letter for its kind, so that the counting is done in C.
_KINDS = bytes(
    ord(kind)
    for code in range(256)
    for c in [chr(code)]
    for kind in (
        "4" if 0xCE <= code < 0xE0 else "A" if 0xE3 <= code <= 0xED else "O" if code >= 0xF0 else "G" if code >= 0xC0 else "." if code >= 0x80
        else "r" if c in "jkqxzJKQXZ" else "l" if c.islower() else "U" if c.isupper() else "d" if c.isdigit() else c if c in " \n" else "m"
    )
)  # fmt: skip
_NARROW = re.compile("[\u0800-\u0e7f]")


def _after_its_like(kinds: bytes, kind: bytes) -> int:
    return kinds.replace(kind, b"<>").count(b"><")


def _line_tokens(line: str) -> int:
    kinds = line.encode(errors="replace").translate(_KINDS)
    count = kinds.count
    weight = 2 * (count(b"l") + count(b"U")) + 8 * count(b"r") + 8 * count(b"m") - 4 * _after_its_like(kinds, b"m")
    weight += 6 * (count(b"dl") + count(b"dU") + count(b"lU") + count(b"rU") + _after_its_like(kinds, b"U"))
    weight += 8 * (kinds.replace(b"ddd", b"3").replace(b"dd", b"3").replace(b"d", b"3").count(b"3") + count(b" d"))
    weight += 4 * _after_its_like(kinds, b" ")
    if not line.isascii():
        weight += 4 * count(b"4") + 10 * count(b"A") + 24 * count(b"O") + 16 * count(b"G") - 12 * len(_NARROW.findall(line))
    return 1 + weight // 8


def tokens(text: str) -> int:
    """Counts text against a budget. The count of a text is the sum of the counts of its lines."""
    return sum(map(_line_tokens, filter(None, text.split("\n"))))
