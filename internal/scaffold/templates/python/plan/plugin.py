"""This plugin plans: it decides what to do next. The guard rules on each proposal."""

from kit import Ask, Done, PlanReply, PlanRequest, ToolCall, fold, plan


# Users set the parameters after * under [plugins.plan.my-plugin] in harness.toml.
@plan("my-plugin")
def next_action(request: PlanRequest, *, role: str = "link") -> PlanReply:
    """Follows the link that the goal names."""
    if request.history:
        if failure := request.history[-1].failure:
            return PlanReply(give_up=f"{failure.code}: {failure.message}")
        return PlanReply(done=Done(answer=request.title))
    # To get something, reply with an ask; the host calls again with it.
    # Ask(model=Question(...)) puts a question to a model in the same way.
    if request.page is None:
        return PlanReply(ask=Ask(page=True))
    goal = fold(request.goal)
    for node in request.page.nodes:
        if node.role == role and (name := fold(node.name)) and name in goal:
            print("the goal names", node.label())
            return PlanReply(calls=[ToolCall(name="click", arguments={"ref": node.ref})])
    return PlanReply(give_up=f"the goal names no {role} on this page")
