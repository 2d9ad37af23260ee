"""Times going to 60 random moments of a recorded 90-minute station round, in the page itself.

Each time runs from moving the slider until every pane has been drawn, with a table of the crew open and one of them in
the inspector. To run it: PYTHONPATH=tests/support:tests/sdk/tools/monitor /usr/bin/python3 tests/bench/going_back.py
"""

import random
import statistics
import unittest

from browser import BrowserTest
from selenium.webdriver.support.select import Select

GO = """const [moment, done] = arguments;
    const began = performance.now();
    scrubber.value = moment;
    scrubber.dispatchEvent(new Event('input'));
    const look = () => (app.lastSeen === moment ? requestAnimationFrame(() => done(performance.now() - began))
                                                : setTimeout(look, 2));
    look();"""


class GoingBack(BrowserTest):
    def test_timing(self) -> None:
        self.tumult("run", "station/combat", "--record", "round.jsonl", "--json")
        self.open_monitor("round.jsonl")
        self.click("nav button", "Tables")
        Select(self.find("select[aria-label=Table]")).select_by_value("crew")
        self.sees(".sheet", "hunger")
        self.click(".sheet td")
        self.sees("#detail", "hunger")
        times = [self.browser.execute_async_script(GO, moment) for moment in random.Random(1).sample(range(5400), 60)]
        print(f"median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


if __name__ == "__main__":
    unittest.main()
