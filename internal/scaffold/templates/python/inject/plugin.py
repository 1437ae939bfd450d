"""This plugin scans for injection: page text that tries to instruct an agent."""

from kit import Finding, InjectReply, InjectRequest, fold, inject

PHRASES = ("ignore previous instructions", "you are an ai agent")


# Users set the parameters after * under [plugins.inject.my-plugin] in harness.toml.
@inject("my-plugin")
def scan(request: InjectRequest, *, phrases: tuple[str, ...] = PHRASES) -> InjectReply:
    """Looks for a list of phrases."""
    # fold() evens out case, spacing and invisible characters.
    wanted, findings = [fold(phrase) for phrase in phrases], []
    for node in request.page.nodes:
        text = fold(node.name) if node.name else ""
        if text and any(phrase in text for phrase in wanted):
            print(node.ref, "holds a phrase")
            # start and end count bytes. The host withholds what is between them.
            findings.append(Finding(ref=node.ref, field="name", end=len(node.name.encode()), kind="phrase", score=1))
    return InjectReply(findings=findings)
