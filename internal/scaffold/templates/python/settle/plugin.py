"""This plugin settles a page: it decides how long to wait after an action."""

from kit import SettleReply, SettleRequest, settle


# Users set the parameters after * under [plugins.settle.my-plugin] in harness.toml.
@settle("my-plugin")
def wait(request: SettleRequest, *, limit_ms: int = 5000) -> SettleReply:
    """Waits for all that the action started.

    A plugin has no clock: the host does the waiting, and then asks again.
    """
    now = request.signals
    if now.load == "complete" and not (now.work or now.busy or now.reacting):
        return SettleReply(status="settled")
    if now.elapsed_ms >= limit_ms:
        return SettleReply(status="gave_up", reason=f"it was still at work after {limit_ms} ms")
    print(f"load is {now.load}, with {len(now.work)} things unfinished")
    return SettleReply(status="wait", wait_ms=100, or_signal=True)
