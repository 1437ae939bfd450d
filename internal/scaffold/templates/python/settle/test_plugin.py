import unittest

from kit import SettleRequest, Signals, Work
from plugin import wait


class WaitTest(unittest.TestCase):
    def test_waits_for_work_but_not_for_ever(self):
        work = [Work(kind="request")]
        for want, signals in [
            ("settled", Signals(load="complete")),
            ("wait", Signals(load="complete", work=work)),
            ("gave_up", Signals(load="complete", work=work, elapsed_ms=6000)),
        ]:
            self.assertEqual(wait(SettleRequest(signals=signals)).status, want)
