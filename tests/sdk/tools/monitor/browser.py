"""Headless Chromium, and the base of the tests that drive it. With TUMULT_SCREENSHOTS they leave pictures there."""

import os
from typing import Any

from running import ProgramTest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By


def open_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--disable-background-networking", "--disable-gpu", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    # Drawing with no graphics card is most of what these tests cost.
    for flag in ("--disable-software-rasterizer", "--disable-smooth-scrolling", "--disable-extensions",
                 "--disable-component-update", "--renderer-process-limit=1", "--window-size=1280,720"):
        options.add_argument(flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium refuses to run as root with one.
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)


class BrowserTest(ProgramTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = open_browser()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        super().setUp()
        self.resize(1280, 720)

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
        except AssertionError:
            self.assertIn(text, self.text(selector))

    def click(self, selector: str, text: str = "") -> None:
        # One script finds it, where asking each element for its text would take a request each.
        script = """const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)].find(each =>
              each.innerText.toLowerCase().includes(text) && !each.disabled && each.checkVisibility())"""

        def clicked() -> bool:
            try:
                found = self.browser.execute_script(script, selector, text.lower())
                return found is not None and found.click() is None
            except StaleElementReferenceException:
                return False
        self.eventually(clicked)

    def find(self, selector: str) -> Any:
        self.eventually(lambda: self.browser.find_elements(By.CSS_SELECTOR, selector))
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def press(self, *keys: str) -> None:
        ActionChains(self.browser).send_keys(*keys).perform()

    def script(self, code: str) -> Any:
        return self.browser.execute_script(code)

    def scrub(self, time: float) -> None:
        self.eventually(lambda: self.script(f"return Number(scrubber.max) >= {time}"))
        self.script(f"scrubber.value = {time}; scrubber.dispatchEvent(new Event('input'))")

    def resize(self, width: int, height: int) -> None:
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})

    def picture(self, name: str) -> None:
        if folder := os.environ.get("TUMULT_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")

    def open_monitor(self, *words: object) -> None:
        self.browser.get(self.start("monitor", *(words or [self.endpoint]))[1])
