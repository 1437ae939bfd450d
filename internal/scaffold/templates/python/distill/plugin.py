"""This plugin distills a page: it chooses what a model reads of it."""

from kit import DistillReply, DistillRequest, Metric, distill, fold, tokens

NOTE_TOKENS = 15  # kept free, to say what is left out


# Users set the parameters after * under [plugins.distill.my-plugin] in harness.toml.
@distill("my-plugin")
def view(request: DistillRequest, *, roles: tuple[str, ...] = ("heading", "alert")) -> DistillReply:
    """Shows the controls and headings.

    To let a model page through what does not fit, look at request.part too.
    """
    search = fold(request.search)
    wanted = [
        node
        for node in request.page.subtree(request.scope)
        if ("interactive" in node.states or node.role in roles)
        and "unseen" not in node.states
        and (not search or search in fold(node.name))
    ]
    lines, used = [], NOTE_TOKENS
    for node in wanted:
        # label() quotes the name, so that a page's text cannot pose as a line of the view.
        line = f"{node.ref} {node.label()}"
        if request.budget and (used := used + tokens(line)) > request.budget:
            break
        lines.append(line)

    left_out = len(wanted) - len(lines)
    print(len(request.page.nodes), "nodes,", left_out, "left out")
    if left_out:
        lines.append(f"[{left_out} more left out.]")
    # A metric becomes a column of a study.
    return DistillReply(text="\n".join(lines), metrics=[Metric(name="left_out", value=left_out)])
