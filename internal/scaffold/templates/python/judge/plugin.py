"""This plugin judges a run: it decides whether the goal is reached."""

from kit import JudgeReply, JudgeRequest, judge, quote


# Users set the parameters after * under [plugins.judge.my-plugin] in harness.toml.
# whole_page has the host send the page with each request.
@judge("my-plugin", whole_page=True)
def verdict(request: JudgeRequest, *, errors: tuple[str, ...] = ("something went wrong", "try again")) -> JudgeReply:
    """Looks for errors on the final page."""
    for expected in request.done.expectations:
        if not expected.held:
            return JudgeReply(verdict="incomplete", reason=f"this did not hold: {expected.claim}")
    print("judging", request.url, "after", len(request.history), "steps")
    for text in errors:
        if request.page and request.page.shows(text):
            return JudgeReply(verdict="incomplete", reason=f"the page says {quote(text)}")
    return JudgeReply(verdict="complete", reason="the page shows no error")
