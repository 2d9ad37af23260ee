"""The page in a real browser, live and as a file."""

import unittest
from typing import Any

from browser import open_browser
from running import RAIN, ProgramTest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from tumult_client import Client


class PageTest(ProgramTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        self.assertIsNone(self.browser.execute_script("return window.injected"))
        self.assertEqual(self.browser.find_elements(By.TAG_NAME, "img"), [])
        self.browser.get("about:blank")
        # A request fails when a test takes the game away.
        self.assertEqual([entry for entry in self.browser.get_log("browser") if entry["source"] != "network"
                          and "The game does not answer" not in entry["message"]], [])

    def text(self, selector: str) -> str:
        script = "return [...document.querySelectorAll(arguments[0])].map(each => each.innerText).join(' ')"
        return " ".join(self.browser.execute_script(script, selector).split())

    def sees(self, selector: str, text: str) -> None:
        try:
            self.eventually(lambda: text in self.text(selector))
        finally:
            self.assertIn(text, self.text(selector))

    def click(self, selector: str, text: str = "") -> None:
        def clicked() -> bool:
            try:
                found = [each for each in self.browser.find_elements(By.CSS_SELECTOR, selector)
                         if text in each.text and each.is_enabled()]
                return bool(found) and found[0].click() is None
            except StaleElementReferenceException:
                return False
        self.eventually(clicked)

    def click_on_map(self, x: float, y: float) -> None:
        """The map frames the pond, which is 60 m by 20 m, with a margin of 24 pixels."""
        self.click("nav button", "Map")
        self.sees(".legend", "water")
        canvas = self.browser.find_element(By.CSS_SELECTOR, ".stage canvas")
        scale = (canvas.size["width"] - 48) / 60
        offset = ((x - 30) * scale, (y - 10) * scale)
        ActionChains(self.browser).move_to_element_with_offset(canvas, *offset).click().perform()

    def explains_the_rain(self) -> None:
        self.sees(".charts", "Depth")
        self.sees(".charts", "goal ≥ 2")
        self.sees(".band", RAIN)
        self.click(".mark")
        self.sees("#detail", f"{RAIN} Choices · 0:05 ×")
        self.sees("#detail", "Depth 0.25")
        self.sees("#detail", "Frost it is summer")

    def open_monitor(self) -> None:
        self.browser.get(self.start("monitor", self.endpoint)[1])

    def test_a_report_explains_decisions_and_replays_the_map_and_the_inspector(self) -> None:
        self.tumult("run", "pond.yaml", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())
        self.explains_the_rain()
        self.sees(".strip .time", "0:10")
        plot = self.browser.find_element(By.CSS_SELECTOR, ".plot")
        ActionChains(self.browser).click_and_hold(plot).move_by_offset(200, 0).release().perform()
        self.eventually(lambda: "0:10" not in self.text(".strip .time"))
        self.click_on_map(40, 10)
        self.sees("#detail", "Wanda")
        self.sees("#detail", "Appetite 40 Swim Bait fly 01:00–02:00 Reeds")

        self.browser.execute_script("scrubber.value = 12; scrubber.dispatchEvent(new Event('input'))")
        self.sees("#detail", "Appetite 12")
        self.assertEqual(self.text(".entry time"), "0:05")
        self.click_on_map(12, 0)
        self.sees("#detail h1", RAIN)
        self.click("#play")
        self.sees("#clock", "0:13")

    def test_the_timeline_and_the_map_can_share_the_page(self) -> None:
        self.tumult("run", "pond.yaml", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())

        def shown() -> list[bool]:
            return [self.browser.find_element(By.CSS_SELECTOR, pane).is_displayed() for pane in (".charts", ".stage")]

        self.click("nav button", "Both")
        self.eventually(lambda: shown() == [True, True])
        self.sees(".charts", "Depth")
        self.click("nav button", "Map")
        self.eventually(lambda: shown() == [False, True])

    def test_a_live_game_is_stepped_inspected_and_commanded(self) -> None:
        self.start_pond("run", "--control", "--paused", "--speed", "0.25", "--until", "1d", "--json")
        world = self.enterContext(Client(self.endpoint))
        self.open_monitor()
        self.sees("#state", "Paused")
        save = world.save()
        world.step(ticks=9)
        self.click("#step")
        self.sees("#clock", "0:10")
        self.explains_the_rain()

        Select(self.browser.find_element(By.CSS_SELECTOR, "#rail select")).select_by_value("worms")
        self.click("#rail button", "Scatter")
        self.sees(".status", "feedings 10")
        self.click("nav button", "Tables")
        self.click(".sheet td", "Wanda")
        self.sees("#detail", "Appetite 10")
        self.click("#detail button", "Feed")
        self.sees("#detail", "Appetite 0")
        self.click(".entry button", "Shelter")
        self.sees(".status", "feedings -1")

        world.load(save)
        self.eventually(lambda: self.text(".entry p") == "A save was loaded")
        self.click("#play")
        self.sees("#state", "Live")
        Select(self.browser.find_element(By.ID, "speed")).select_by_value("5")
        self.eventually(lambda: world.call("link.status")["speed"] == 5)

    def test_the_monitor_waits_for_a_game_and_survives_its_restart(self) -> None:
        self.open_monitor()
        self.sees("#state", "Waiting")
        game = self.start_pond("run", "--speed", "50", "--until", "1d", "--json")
        self.sees("#journal", RAIN)
        self.sees("#notice", "Read-only")
        self.assertEqual(self.text("#play:disabled, #rail button:disabled"), "Pause Scatter")
        game.kill()
        self.sees("#state", "Waiting")
        self.sees("#journal", RAIN)

        game = self.start_pond("drive", "--control")
        self.sees("#journal", "Nothing has happened yet")
        self.click("#rail button", "Scatter")
        self.sees("#rail", "feedings 1")
        self.interrupt(game)
        self.sees("#state", "Finished")


if __name__ == "__main__":
    unittest.main()
