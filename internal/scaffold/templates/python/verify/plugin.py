"""This plugin verifies an action: it says what came of it."""

from kit import Node, VerifyReply, VerifyRequest, quote, verify


def differs(was: Node | None, now: Node) -> bool:
    # A click moves the focus even when it does nothing.
    return was is None or (was.name, was.value) != (now.name, now.value) or not (was.states ^ now.states) <= {"focused"}


# Users set the parameters after * under [plugins.verify.my-plugin] in harness.toml.
@verify("my-plugin")
def effect(request: VerifyRequest, *, max_changes: int = 10) -> VerifyReply:
    """Lists the nodes that changed.

    Both pages hold only the part that differs, with its ancestors.
    """
    before, after = request.before, request.page
    if (before.document, before.url) != (after.document, after.url):
        return VerifyReply(effect="changed", changes=[f"now at {quote(after.url)}"])
    old = {node.ref: node for node in before.nodes}
    changed = [node for node in after.nodes if differs(old.pop(node.ref, None), node)]
    print(len(changed), "nodes changed, and", len(old), "went")
    if not (changed or old or request.activity.scrolled):
        return VerifyReply(effect="no_effect")
    return VerifyReply(effect="changed", changes=[f"{node.ref} {node.label()}" for node in changed[:max_changes]])
