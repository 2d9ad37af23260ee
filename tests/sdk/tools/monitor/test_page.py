"""The page in a real browser, live and as a file, on a toy game."""

import json
import signal
import unittest

from browser import BrowserTest
from running import RAIN
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from tumult_client import Client


class PageTest(BrowserTest):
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
        self.sees(".strips", RAIN)
        self.click(".mark")
        self.sees("#detail", f"{RAIN} Choices · 0:05")
        self.sees("#detail", "Depth 0.25")
        self.sees("#detail", "Frost it is summer")

    def test_a_report_explains_decisions_and_replays_the_map_and_the_inspector(self) -> None:
        self.tumult("run", "pond.yaml", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())
        self.explains_the_rain()
        self.sees(".strip .time", "0:10")
        plot = self.browser.find_element(By.CSS_SELECTOR, ".plot")
        ActionChains(self.browser).click_and_hold(plot).move_by_offset(200, 0).release().perform()
        self.eventually(lambda: "0:10" not in self.text(".strip .time"))
        self.sees("#clock", "0:05")
        self.scrub(40)
        self.click_on_map(40, 10)
        self.sees("#detail", "Wanda")
        self.sees("#detail", "Appetite 40 Swim Bait fly 01:00–02:00 Reeds")

        self.scrub(12)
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
        self.eventually(lambda: self.text(".entry p") == "Loaded a save.")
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
        self.sees("#state", "Connection lost")
        self.sees("#journal", RAIN)

        game = self.start_pond("drive", "--control")
        self.sees("#journal", "Nothing has happened yet")
        self.click("#rail button", "Scatter")
        self.sees("#rail", "feedings 1")
        self.interrupt(game)
        self.sees("#state", "Stopped before the end")

    def paused_pond(self, ticks: int, *flags: str) -> Client:
        self.game = self.start_pond("run", "--control", "--paused", "--speed", "0.001", "--json", *flags)
        world = self.enterContext(Client(self.endpoint))
        world.step(ticks=ticks)
        self.open_monitor()
        self.sees("#state", "Paused")
        return world

    def test_a_late_monitor_gets_the_past_and_can_go_back_to_it(self) -> None:
        self.paused_pond(30)
        self.eventually(lambda: self.text(".entry time") == "0:25 0:15 0:05")
        self.press("/", "wan", Keys.ENTER)
        self.sees("#detail", "Appetite 30")
        self.scrub(12)
        self.sees("#detail", "Appetite 12")
        self.sees("#state", "Looking back")
        self.assertEqual(self.text("#journal time"), "0:05")
        self.sees("#detail button:disabled", "Feed")
        self.press(",")
        self.sees("#detail", "Appetite 11")
        self.click("#now")
        self.sees("#detail", "Appetite 30")

    def test_a_recording_opens_with_every_moment_and_its_commands(self) -> None:
        world = self.paused_pond(20, "--record", "run.jsonl")
        world.call("pond.feed", food="worms")
        world.step(ticks=10)
        self.interrupt(self.game)
        self.open_monitor("run.jsonl")
        self.sees("#state", "Recording")
        self.sees(".status", "feedings 10")
        self.scrub(19)
        self.sees(".status", "feedings 0")
        self.sees("#notice", "At 0:30: The recording ends here")

    def test_a_stalled_game_is_shown_as_lost_and_no_table_stands_under_anothers_name(self) -> None:
        self.paused_pond(3)
        self.click("nav button", "Tables")
        self.sees(".sheet", "Wanda")
        self.game.send_signal(signal.SIGSTOP)
        # No request gives up until `resume`, so the page cannot learn of the loss from one.
        self.browser.execute_script("""
            const send = fetch;
            const resumed = new Promise(resolve => { window.resume = resolve; });
            window.fetch = (path, options) => send(path, options).finally(() => path === 'feed' || resumed);""")
        self.press(",")  # The page now waits for an answer.
        self.sees("#state", "Connection lost")
        self.browser.execute_script("resume()")
        Select(self.find("select[aria-label=Table]")).select_by_value("pond")
        self.sees(".sheet", "The game has gone")
        self.game.send_signal(signal.SIGCONT)
        self.sees(".sheet", "feedings")

    def test_space_pauses_and_does_not_repeat_the_last_order(self) -> None:
        world = self.paused_pond(1)
        self.click("#rail button", "Scatter")
        self.sees(".status", "feedings 1")
        self.press(" ")
        self.sees("#state", "Live")
        self.assertEqual(world.call("outcomes"), {"feedings": 1})

    def test_a_cell_is_changed_by_keyboard_alone_and_focus_outlives_redrawing(self) -> None:
        world = self.paused_pond(1)
        self.sees("nav", "Tables")

        def tab_to(text: str) -> None:
            for _ in range(60):
                if text in self.script("return document.activeElement.title || document.activeElement.innerText")[:40]:
                    return
                self.press(Keys.TAB)
            self.fail(f"Tab never reached {text}")

        self.press(Keys.TAB)
        tab_to("Tables")
        self.press(Keys.ENTER)
        self.sees(".sheet", "Wanda")
        tab_to("Wanda")
        world.step(ticks=6)
        self.sees(".sheet", "7, 10")
        self.press(Keys.ENTER)
        self.sees("#detail", "Appetite 7")
        tab_to("Change hunger")
        self.press(Keys.ENTER, "55", Keys.ENTER)
        self.sees("#detail", "Appetite 55")
        self.assertEqual(self.script("return document.activeElement.title"), "Change hunger")
        self.assertNotIn("Change serial", self.browser.page_source.split("<script")[0])

    def test_the_map_follows_whoever_is_selected(self) -> None:
        world = self.paused_pond(1)
        self.click("nav button", "Map")
        self.press("/", "Wanda", Keys.ENTER)
        self.find(".stage canvas").send_keys("+++")
        world.step(ticks=20)
        self.eventually(lambda: self.script("return app.tab.camera.centre") == [21, 10])

    def test_the_game_pauses_on_a_record(self) -> None:
        world = self.paused_pond(6, "--until", "1d")
        self.click("#until summary")
        Select(self.find("#until select")).select_by_value("pond.weather")
        self.find("#until input[aria-label=Mentions]").send_keys(Keys.ENTER)
        self.sees("#notice", "Will pause when pond.weather")
        world.call("time.speed", speed=0)
        world.call("time.resume")
        self.sees("#notice", "Paused by")
        self.sees("#clock", "0:16")

    def test_the_clock_the_charts_and_the_log_show_one_time(self) -> None:
        self.tumult("run", "pond.yaml", "--until", "20min", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())
        self.scrub(403)
        Select(self.find("select[aria-label='Time in sight']")).select_by_value("300")
        self.eventually(lambda: self.script("return app.timeline.span[0]") == 103)
        self.sees(".charts", "Depth 3")
        self.click(".mark")
        self.sees("#clock", "1:45")
        self.sees(".charts", "Depth 5")
        self.assertEqual(self.text("#journal time").split()[0], "1:45")

    def test_the_latest_decision_is_that_of_the_chosen_director(self) -> None:
        (self.folder / "two.yaml").write_text("""
            duration: 2min
            plugins:
              director: {every: 10s, directors: {north: {}, south: {}}, metrics: {Heat: {from: host}}, stand_in: true}
              events: {Fire: {chaos: {Heat: 10}}}""".replace("\n            ", "\n"))
        self.tumult("run", "two.yaml", "--report", "two.html")
        self.browser.get((self.folder / "two.html").as_uri())
        for director in ("south", "north"):
            self.sees("select[aria-label=Whose]", director)
            Select(self.find("select[aria-label=Whose]")).select_by_visible_text(f"director {director}")
            self.sees("#detail h1", f"Decisions · {director}")

    def test_a_report_draws_a_layer_that_has_storeys(self) -> None:
        self.tumult("run", "compound/two-storeys", "--until", "1s", "--report", "house.html")
        self.browser.get((self.folder / "house.html").as_uri())
        self.click("nav button", "Map")
        self.eventually(lambda: self.script("return app.tab.crowds.length"))
        self.assertTrue(self.script("return app.tab.layers.some(({answer}) => answer.storeys)"))

    def test_what_a_game_says_is_shown_whatever_its_keys(self) -> None:
        self.tumult("run", "pond.yaml", "--record", "pond.jsonl")
        recording = self.folder / "pond.jsonl"
        records = [json.loads(line) for line in recording.read_text().splitlines()]
        for record in records:
            if "candidates" in record:
                record["chosen"] = {"innerHTML": RAIN}
                record["builders"] = {"constructor": "Ann"}
        recording.write_text("".join(json.dumps(record) + "\n" for record in records))
        self.tumult("report", "pond.jsonl")
        self.browser.get((self.folder / "pond.html").as_uri())
        self.sees("#detail", "constructor Ann")
        self.sees("#detail h1", f"innerHTML {RAIN}")

    def test_a_cell_is_offered_for_editing_with_every_digit_that_it_needs(self) -> None:
        self.tumult("run", "pond.yaml", "--until", "1s", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())
        text = self.script("return editedText({type: 'f32'}, [0.1, 12345678, 1 + 2 ** -23].map(Math.fround))")
        self.assertEqual(text, "0.1, 12345678, 1.0000001")

    def test_a_64_bit_cell_keeps_every_digit_when_shown_sorted_and_edited(self) -> None:
        (self.folder / "pond.yaml").write_text("""
            duration: 1h
            plugins: {tables: {tables: {accounts: {columns: {key: i64}}}}}
            timeline:
              - {at: 0s, do: world.spawn, with: {table: accounts, values: {key: 9007199254740993}}}
              - {at: 0s, do: world.spawn, with: {table: accounts, values: {key: -9007199254740995}}}
              - {at: 0s, do: world.spawn, with: {table: accounts, values: {key: -9007199254740997}}}
              - {at: 0s, do: world.spawn, with: {table: accounts, values: {key: 7}}}
            """)

        def sorts() -> None:
            self.click("nav button", "Tables")
            self.click("th", "key")
            self.sees(".sheet td.number", "-9007199254740997 -9007199254740995 7 9007199254740993")

        self.tumult("run", "pond.yaml", "--until", "1min", "--report", "pond.html")
        self.browser.get((self.folder / "pond.html").as_uri())
        sorts()
        world = self.paused_pond(1)
        sorts()
        self.click(".sheet td", "740993")
        self.click("#detail button.cell", "740993")
        self.press(Keys.END, "1", Keys.ENTER)
        self.sees("#detail", "90071992547409931")
        self.picture("long-numbers")
        self.assertEqual(world.call("world.read", table="accounts")["columns"]["key"][0], 90071992547409931)

    def test_a_64_bit_integer_keeps_every_digit_through_a_form_and_its_answer(self) -> None:
        (self.folder / "pond.yaml").write_text("plugins: {tables: {tables: {accounts: {columns: {key: u64}}}}}")
        world = self.paused_pond(1)
        self.click("nav button", "Commands")

        def send(command: str, **fields: str) -> None:
            self.find("[aria-label='Filter commands']")
            form = self.browser.find_element(By.XPATH, f"//div[h1='{command}']/form")
            for name, typed in fields.items():
                form.find_element(By.NAME, name).send_keys(typed)
            form.find_element(By.TAG_NAME, "button").click()

        send("world.spawn", table="accounts", values='{"key": 18446744073709551615}')
        self.eventually(lambda: world.call("world.read", table="accounts")["columns"]["key"] == [2 ** 64 - 1])
        send("world.read", table="accounts")
        self.sees(".commands", "18446744073709551615")

    def test_only_long_whole_numbers_are_read_otherwise_than_as_doubles(self) -> None:
        self.paused_pond(1)
        for text in ('{"a":[-9007199254740993,0.30000000000000004,1e+21,7]}', '[" 9007199254740993",null]',
                     "9007199254740993"):
            self.assertEqual(self.script(f"return JSON.stringify(parseJson('{text}'))"), text)
        self.assertEqual(self.script("return show(parseJson('{\"key\": 9007199254740993}'))"), "key 9007199254740993")

    def test_the_texts_that_a_page_remembers_are_bounded(self) -> None:
        (self.folder / "pond.yaml").write_text("plugins: {tables: {tables: {notes: {columns: {word: text}}}}}")
        world = self.paused_pond(1)
        for word in "abc":
            world.call("world.spawn", table="notes", values={"word": word})
        asked_for = """const [most] = arguments;
            MapTab.mostDots = most;
            const source = new Live();
            const send = source.send.bind(source);
            let asked = 0;
            source.send = (method, params) => (asked += params.symbols.length, send(method, params));
            const words = async () => (await source.rows('notes', ['word'])).columns.word.join('');
            return (async () => [await words(), await words(), asked])()"""
        self.assertEqual(self.browser.execute_script(asked_for, 2), ["abc", "abc", 3])
        self.assertEqual(self.browser.execute_script(asked_for, 1), ["abc", "abc", 6])

    def test_a_link_with_keys(self) -> None:
        for name in ("game", "alice"):
            self.tumult("keys", name)
        _, endpoint = self.start("run", "pond.yaml", "--listen", "tcp://127.0.0.1:*", "--key", "game.key",
                                 "--allow", "alice.pub", "--stay", "--json")
        self.open_monitor(endpoint, "--key", "alice.key", "--server-key", "game.pub")
        self.sees("#state", "Ended")
        self.sees("#journal", RAIN)


if __name__ == "__main__":
    unittest.main()
