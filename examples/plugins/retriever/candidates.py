"""Turns a page into the documents that are ranked."""

from dataclasses import dataclass

from kit import Node, Page, quote

MAX_TEXT = 200  # characters
FIELDS = {"textbox", "searchbox", "combobox", "checkbox", "radio"}


@dataclass
class Candidate:
    node: Node
    description: str
    """The element's own words, then those of the text and the heading before it."""
    prior: float

    def line(self) -> str:
        node = self.node
        value = f" value={quote(node.value[:MAX_TEXT])}" if node.value else ""
        checked = " checked" if "checked" in node.states else ""
        return f"{node.ref} {node.role} {quote(node.name.strip()[:MAX_TEXT])}{value}{checked}"


def candidates_in(page: Page, scope: str = "") -> list[Candidate]:
    """Returns the controls, headings and texts that a person can see."""
    found, heading, before, named = [], "", "", ""
    for node in page.subtree(scope):
        states, role = node.states, node.role
        control = "interactive" in states
        if "unseen" in states or not (control or role in ("text", "heading")):
            continue
        name = node.name.strip()[:MAX_TEXT]
        if role == "text" and name in named:  # it is blank, or the name of the control that holds it
            continue
        prior = control + (role in FIELDS or "submits" in states)
        found.append(Candidate(node, f"{name} {role} {before} {heading}", prior))
        if role == "heading":
            heading, before = name, ""
        if role == "text":
            before = name[:60]
        else:
            named = name
    return found
