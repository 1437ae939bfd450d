"""A page and its nodes, with the ways to read them."""

from .contract import Condition, NodeFields, PageFields, Ref
from .text import fold, quote


class Node(NodeFields):
    """An element, or a run of text. Test a state with `"interactive" in node.states`."""

    def label(self) -> str:
        """Describes the node by role and name: `button "Sign up"`."""
        name = self.name.strip()
        return f"{self.role} {quote(name)}" if name else self.role

    def _shown(self) -> str:
        if "unseen" in self.states:
            return ""
        if self.role == "text":
            return self.name
        if self.tag == "input" and self.role == "button":
            return f" {self.name} "
        return f" {self.value} " if self.tag == "select" else ""


class Page(PageFields):
    """One capture of a tab. Its nodes are in document order, each before its children."""

    def index(self, ref: Ref) -> int | None:
        """Returns the position of the node with the ref, if there is one."""
        return next((i for i, node in enumerate(self.nodes) if node.ref == ref), None)

    def end(self, i: int) -> int:
        """Returns the position after the last descendant of node i."""
        nodes, end = self.nodes, i + 1
        while end < len(nodes) and nodes[end].parent >= i:
            end += 1
        return end

    def subtree(self, ref: Ref) -> list[Node]:
        """Returns the node with the ref and its descendants. With no such node, it returns all."""
        i = self.index(ref) if ref else None
        return self.nodes if i is None else self.nodes[i : self.end(i)]

    def text(self, i: int = 0) -> str:
        """Returns what a person can read in node i and below, a line for each block. What is typed into fields is left out."""
        return self._text(i, "")

    def _text(self, i: int, mark: str) -> str:
        nodes, parts = self.nodes, list[str]()
        blocks: list[int] = []  # the open nodes that are not inline
        break_line, skip_to = False, 0
        for j in range(i, min(self.end(i), len(nodes))):
            if j < skip_to:
                continue
            node = nodes[j]
            while blocks and blocks[-1] > node.parent:
                blocks.pop()
                break_line = True
            if "inline" not in node.states and node.role != "text":
                blocks.append(j)
                break_line = True
            if "editable" in node.states and j > i:
                skip_to = self.end(j)
            elif shown := node._shown():
                parts.append(("\n" if break_line else "") + shown + mark)
                break_line = False
        return "".join(parts).strip()

    def shows(self, text: str) -> bool:
        """Reports whether a person can read the text on the page. "saved" is not in "unsaved", nor "1 item" in "11 items"."""
        if not self.nodes:
            return False
        shown, wanted = fold(self.text()), fold(text)
        if not wanted or _has_whole(shown, wanted):
            return True
        # Words that only the layout parts, such as those of two buttons, touch in the text.
        return wanted in shown and _has_whole(fold(_part_words(self._text(0, "\0"))), fold(_part_words(text)))

    def holds(self, condition: Condition) -> bool:
        """Reports whether a condition is true of a whole page. One of an unknown type is not."""
        match condition.type:
            case "url_equals":
                return self.url == condition.url
            case "url_contains":
                return condition.url in self.url
            case "title_contains":
                return fold(condition.text) in fold(self.title)
            case "text_contains":
                return self.shows(condition.text)
            case "text_absent":
                return not self.cut and not self.shows(condition.text)
        return False


def _has_whole(text: str, wanted: str) -> bool:
    def splits_word(at: int) -> bool:
        pair = text[max(at - 1, 0) : at + 1]
        return len(pair) == 2 and (pair.isdecimal() or pair[0].islower() and pair[1].islower())

    at = text.find(wanted)
    while at >= 0 and (splits_word(at) or splits_word(at + len(wanted))):
        at = text.find(wanted, at + 1)
    return at >= 0


def _part_words(text: str) -> str:
    """Puts a space between two letters where a node, marked by a zero, or a capital begins."""
    parts, last, new_node = [], "", False
    for c in text:
        if c == "\0":
            new_node = True
            continue
        parted = new_node and last.isalpha() and c.isalpha() or last.islower() and c.isupper()
        parts.append(" " + c if parted else c)
        last, new_node = c, False
    return "".join(parts)
