"""The page on shipped scenarios, used as a designer and as a new player would."""

import json
import re
import unittest

from browser import BrowserTest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from tumult_client import Client, Refused


class GameTest(BrowserTest):
    def attach(self, scenario: str, *flags: str) -> Client:
        self.start("run", scenario, "--listen", self.endpoint, "--control", "--paused", "--stay", "--json", *flags)
        return self.enterContext(Client(self.endpoint))

    def choose(self, name: str, value: str) -> None:
        selector = f"#rail select[name={name}] option[value={value}]"
        self.find(selector)
        for each in self.browser.find_elements(By.CSS_SELECTOR, selector):
            each.click()

    def inspect(self, agent: int) -> None:
        self.find("nav button")  # Making the panes clears the selection.
        self.script(f"app.select({{table: 'agents', id: {agent}}})")

    def clipped(self) -> list[str]:
        return list(self.script("""return [...document.querySelectorAll('.lane > .name, .band, .mark')]
            .filter(each => each.innerText && (each.scrollWidth > each.clientWidth
              || each.getBoundingClientRect().right > each.parentElement.getBoundingClientRect().right + 2))
            .map(each => each.innerText)"""))

    def test_a_round_under_way_shows_its_past_its_beat_and_why_the_winner_won(self) -> None:
        world = self.attach("station/combat")
        records = world.call("step", ticks=2400)["records"]
        decision = next(each for each in records if each["topic"] == "director.decision" and each["chosen"])
        self.open_monitor()
        self.sees(".strips .name b", [each for each in records if each["topic"] == "story.beat"][-1]["beat"])
        self.click(".tick.acted")
        self.sees("#detail h1", decision["chosen"])
        self.assertTrue(self.text("#detail tr:nth-child(2)").startswith(decision["chosen"]))
        self.sees("#detail", decision["why"].replace("`", ""))
        self.sees("#detail table", "A lower cost is better")
        self.picture("station")
        self.assertEqual(self.clipped(), [])
        self.click(".tick:not(.acted)")
        self.sees("#detail h1", "Nothing chosen")
        self.assertTrue(self.text("#detail tr.chosen").startswith("(wait)"))
        self.assertNotEqual(self.text("#detail h1 + p"), "")
        self.assertNotRegex(self.text("#detail"), r"opens in [\d.]+[,)]")
        self.resize(768, 1024)
        self.eventually(lambda: self.find(".charts").size["width"] > 700 and not self.clipped())
        self.picture("station-narrow")

    def test_the_beat_under_way_is_shown_after_a_load(self) -> None:
        self.tumult("run", "station/combat", "--until", "20s", "--save", "a.save")
        world = self.attach("station/combat")
        world.load((self.folder / "a.save").read_bytes())
        beat = world.call("world.read", table="directors", columns=["beat"])["columns"]["beat"][0]
        self.assertNotEqual(beat, "")
        self.open_monitor()
        self.sees(".strips .name b", beat)
        world.step(ticks=50)
        self.sees(".band", beat)

        self.tumult("run", "station/combat", "--load", "a.save", "--until", "25s", "--report", "round.html")
        self.browser.get((self.folder / "round.html").as_uri())
        self.sees(".band", beat)

    def test_vetoing_forcing_suspending_and_switching_are_shown_for_what_they_are(self) -> None:
        world = self.attach("station/combat", "--set", "plugins.events.Crush={if: count(crew) > 99, chaos: {Mess: 9}}")
        while not (warnings := world.call("step", ticks=10, topics=["event.warn"])["records"]):
            self.assertFalse(world.call("link.status")["ended"])
        event = warnings[0]["event"]
        self.open_monitor()
        self.click(".entry button", "Veto")
        self.sees("#journal", "veto")
        self.choose("event", "Crush")
        self.click("#rail button", "Why not")
        self.sees("#toast", "count(crew) > 99")
        self.click("#rail button", "Suspend")
        self.sees("#state", "Suspended")
        self.click("#rail button", "Resume")
        self.choose("event", event)
        self.click("#rail button", "Force")
        self.eventually(lambda: re.search(f"{event}.*forced|[Ff]orce.*{event}", self.text("#journal")))
        world.step(ticks=200)
        self.click(".mark", f"{event} (forced)")
        self.sees("#detail h1", "event.start")
        before = world.call("state.hash")
        self.click("#rail summary", "Switch")
        self.click("#rail details button", "Send")
        self.assertTrue(self.find("#rail details select").is_displayed())
        self.assertEqual(world.call("state.hash"), before)

    def test_any_moment_of_a_recorded_round_has_the_hash_of_the_original_run(self) -> None:
        self.tumult("run", "station/combat", "--record", "round.jsonl", "--json")
        self.open_monitor("round.jsonl")
        self.sees("#state", "Recording")
        for time in (4999, 61, 2750):
            self.scrub(time)
            original = json.loads(self.tumult("run", "station/combat", "--until", f"{time}s", "--json"))
            self.assertEqual(self.script("return app.source.send('state.hash')"), original["hash"])

    def buy(self, what: str, amount: int) -> None:
        self.choose("what", what)
        box = self.find("#rail input[name=amount]")
        box.clear()
        box.send_keys(str(amount), Keys.ENTER)
        self.sees("#journal", f"The captain buys {amount} {what}")

    def test_a_new_player_plays_a_whole_voyage_to_its_verdict(self) -> None:
        self.browser.get(self.start("play", "mutiny/play")[1])
        for words in ("quota 6", "fare 110", "wage 30", "money 1000", "medicines 3"):
            self.sees(".status", words)
        self.sees("#rail", "Bring at least the quota")
        self.click("#rail button", "Heal")
        self.sees("#toast.bad", "listen")
        for what, amount in (("ingredients", 400), ("tobacco", 800), ("soap", 300)):
            self.buy(what, amount)
        self.sees("#journal", "The captain buys 300 soap for 150")
        self.click("#step")
        self.sees(".legend", "4 × Guard")
        self.assertNotIn("× Bed", self.text(".legend"))
        self.picture("mutiny")
        self.click("#until summary")
        self.find("#until input[aria-label=Mentions]").send_keys("Landfall", Keys.ENTER)
        self.sees("#notice", "Will pause")
        Select(self.find("#speed")).select_by_value("0")
        self.click("#play")
        self.sees("#notice", "Paused by")
        for what, amount in (("ingredients", 600), ("medicines", 100)):
            self.buy(what, amount)
        self.click("#play")
        self.sees(".verdict", "You won The voyage is over")
        self.sees("#journal", "Leg 3 begins")
        self.eventually(lambda: self.text("#rail button.control:enabled") == "")
        self.picture("mutiny-verdict")
        self.scrub(100)
        self.sees(".legend", "× Prisoner")

    def test_a_lost_voyage_says_why_counts_no_corpses_and_takes_no_more_orders(self) -> None:
        world = self.attach("mutiny/play", "--set", "plugins.tables.globals.voyage.leg_seconds=20")
        world.step(ticks=70)
        prisoners = [int(each) for each in world.read("agents.#id")["agents.#id"][-8:]]
        world.call("world.write", table="agents", ids=prisoners, columns={"hunger": [100] * 8})
        world.step(ticks=2)
        self.open_monitor()
        self.sees(".legend", "4 × Prisoner")
        world.call("time.resume")
        self.sees(".verdict", "You lost The quota was missed delivered 4 on the last leg 4")
        self.sees("#journal", "the quota is 6")
        self.sees(".status", f"money {int(world.call('outcomes')['money'] + 1e-9)}")
        with self.assertRaisesRegex(Refused, "the run is over"):
            world.call("ship.buy", what="soap")

    def test_a_prisoners_history_is_in_sentences_and_outlives_him(self) -> None:
        world = self.attach("mutiny/voyage")
        world.step(ticks=100)
        world.call("order.alarm")
        records = world.call("step", ticks=120, topics=["tables.say"])["records"]
        blow = [each for each in records if each.get("others")][-1]
        self.open_monitor()
        self.sees("#state", "Paused")
        self.scrub(blow["time"] + 0.5)
        self.inspect(blow["others"][0])
        self.sees("#detail .entry", blow["text"])
        self.assertNotRegex(self.text("#detail .entry, #detail .node"), r"needs\.st|\{\w+\}|#\d")
        name = self.script("return document.querySelector('#detail h1').firstChild.data")
        self.picture("prisoner")
        self.scrub(0)
        self.sees("#detail", "does not exist")
        self.assertTrue(self.text("#detail h1").startswith(name))

    def test_the_game_pauses_on_a_condition(self) -> None:
        world = self.attach("mutiny/voyage")
        self.open_monitor()
        self.click("#until summary")
        self.find("#until input").send_keys("any(agents, hunger > 60)", Keys.ENTER)
        self.sees("#notice", "Will pause")
        world.call("time.resume")
        self.sees("#notice", "Paused by: any(agents, hunger > 60)")
        self.assertLess(world.read("agents.hunger")["agents.hunger"].max(), 60.2)

    def test_the_captain_is_prompted_with_priced_offers_and_nobody_else_spends(self) -> None:
        world = self.attach("mutiny/play_directed")
        self.open_monitor()
        self.sees(".prompt", "The chandler comes aboard")
        self.sees(".prompt", "hammocks for 60")
        self.picture("offer")
        self.click(".prompt button", "hammocks")
        self.sees(".status", "money 940")
        world.step(ticks=200)
        self.sees(".status", "in port no")
        self.sees(".status", "money 940")
        self.eventually(lambda: not re.search("lanterns|hammocks|larder|fiddler", self.text(".prompt")))
        self.click("nav button", "Both")
        self.assertGreater(self.find(".stage").size["height"], 120)
        self.resize(768, 1024)
        self.eventually(lambda: self.find(".stage").size["width"] > 700)
        self.picture("mutiny-narrow")

    def test_a_guard_shows_what_he_really_sees_and_why_an_option_was_refused(self) -> None:
        world = self.attach("compound/stealth")
        world.call("step", **{"for": "20s", "topics": []})
        self.open_monitor()
        self.sees("#state", "Paused")
        for agent in world.read("agents")["agents.#id"]:
            if (world.call("utility.inspect", id=int(agent)) or {}).get("table", {}).get("dimmed"):
                break
        self.inspect(agent)
        self.eventually(lambda: self.text("#detail tr.dim + .terms"))
        note = self.find("#detail tr.dim + .terms div")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", note)
        self.picture("guard")
        self.assertLessEqual(note.rect["x"] + note.rect["width"], 1280)
        self.assertTrue(self.script("return app.inspector.shapes.some(each => each.shape !== 'line' && each.points)"))
        self.click(".panel summary", "Senses")
        self.eventually(lambda: not self.script("return app.inspector.shapes.some(each => each.shape === 'cone')"))

    def test_a_person_picked_in_a_table_is_marked_on_the_map_by_their_agent(self) -> None:
        world = self.attach("village/year")
        world.step(ticks=100)
        agents = world.read("agents.#id", "agents.name")
        self.open_monitor()
        self.click("nav button", "Tables")
        Select(self.find("select[aria-label=Table]")).select_by_value("people")
        self.click(".sheet td", world.texts(agents["agents.name"])[0])
        self.click("nav button", "Map")
        self.eventually(lambda: self.script("return app.tab.selectedDot?.table") == "agents")
        self.assertEqual(self.script("return app.tab.selectedDot.id"), agents["agents.#id"][0])

    def test_a_sweeps_report_leads_to_seeds_and_shows_one_variations_gap(self) -> None:
        self.tumult("sweep", "station/combat", "--seeds", "1..4", "--until", "30min", "--out", "out",
                    "--vary", "plugins.director.measure_only=false,true",
                    "--set", "expect={Busy: 'min(runs, events) > 0'}")
        self.browser.get((self.folder / "out/report.html").as_uri())
        self.sees(".ranking", "1. measure_only=false")
        self.sees(".coverage", "Never reached with measure_only=true")
        self.click(".histogram button")
        command = self.find(".examples code").text
        self.assertRegex(command, r"^tumult run station/combat .*--until 30min --seed \d$")
        self.click(".ranking summary", "Fails")
        self.picture("sweep")

    def test_a_scenarios_own_forms_and_figures(self) -> None:
        scenario = self.folder / "wards.yaml"
        scenario.write_text("""
tick: 500ms
plugins:
  calendar: {day_length: 24min}
  agents: {}
  trees: {default: Idle, xml: '<root BTCPP_format="4"><BehaviorTree ID="Idle"><Wait for="1h"/></BehaviorTree></root>'}
  queries: {Anyone: {for: agents, rows: agents}}
  tables:
    globals: {books: {money: 450.5, spent: 199.99, x: 0}}
    tables:
      wards: {columns: {name: text, beds: 0}, rows: [{name: East}, {name: West}]}
      agents: {rows: [{count: 300}]}
    commands:
      buy: {params: {at: vec3, ward: id of wards}, do: books.x = at.x; ward.beds += 1}
      fire: {params: {who: id of agents}, do: who.alive = false}
    views:
      Books: {kind: status, table: books}
      Buy bed: {kind: action, command: buy}
""")
        world = self.attach(str(scenario))
        world.call("step", ticks=130)
        self.open_monitor()
        self.sees(".status", "money 450.5 spent 199.99")
        self.assertEqual(self.text(".status").count("money"), 1)
        self.assertEqual(len(self.browser.find_elements(By.CSS_SELECTOR, "#rail input[name=at]")), 1)
        self.sees("#clock", "1m 05.0s")
        self.find("#rail input[name=at]").send_keys("15.5, 2.5, 0")
        Select(self.find("#rail select[name=ward]:enabled")).select_by_visible_text("West")
        self.click("#rail button", "Buy bed")
        self.sees(".status", "x 15.5")
        self.assertEqual(list(world.read("wards")["wards.beds"]), [0, 1])
        self.find("#rail input[name=who]").send_keys("#7", Keys.ENTER)
        self.eventually(lambda: not world.read("agents")["agents.alive"][7])
        self.inspect(int(world.read("agents")["agents.#id"][0]))
        self.sees("#detail .panel[open]", "Idle")
        self.assertEqual(self.text("#detail section:last-child > .panel:not([open])").lower(), "anyone")

    def test_a_guards_options_fit_the_inspector(self) -> None:
        world = self.attach("compound/explosives")
        world.call("step", ticks=300)
        self.open_monitor()
        agents = world.read("agents")
        self.inspect(int(agents["agents.#id"][world.texts(agents["agents.name"]).index("Ada")]))
        self.sees("#detail", "score to beat")
        self.assertEqual(self.script("""return [...document.querySelectorAll('#detail section')]
            .filter(each => each.scrollWidth > each.clientWidth).map(each => each.innerText)"""), [])

    def test_a_trees_variables_name_rows_as_the_page_does(self) -> None:
        world = self.attach("mutiny/directed")
        world.call("step", ticks=600)
        self.open_monitor()
        ids = [int(each) for each in world.read("agents.#id")["agents.#id"]]
        self.inspect(next(each for each in ids if world.call("trees.inspect", id=each).get("shown_as")))
        self.sees("#detail .facts", "nearest")
        self.assertNotRegex(self.text("#detail .panel .facts"), r"nearest \d")

    def test_both_shows_the_whole_map_in_a_small_window(self) -> None:
        self.attach("mutiny/play_directed").call("step", ticks=50)
        self.open_monitor()
        self.click("nav button", "Both")
        self.assertEqual(self.script("const main = document.querySelector('main');"
                                     "return main.scrollHeight - main.clientHeight"), 0)


if __name__ == "__main__":
    unittest.main()
