// What holds for any plans, through any edits, deaths, skips and saves.
#include <map>
#include <random>

#include "village.hpp"

namespace {

using tumult::calendar::clock_text;

class Chance {
 public:
  explicit Chance(unsigned seed) : engine_(seed) {}
  int below(std::size_t count) { return static_cast<int>(engine_() % count); }
  std::string number(int count) { return std::to_string(below(count)); }
  std::string among(const Names& names) { return names[below(names.size())]; }

 private:
  std::mt19937 engine_;
};

/// A shire with roads, streets and a scene that neither reaches, so that every kind of trip is made.
class Shire {
 public:
  explicit Shire(unsigned seed) : chance(seed) {
    settings = R"(
      overworld: {square: 20, size: [3, 2], speed: 1, streets: [[[5, 10], [55, 10], [55, 30]], [[30, 2], [30, 38]]]},
      scenes: {Inn: {door: [6, 4]}, Hut: {door: [58, 33]}, Well: {outdoors: [28, 35]}, Mine: {}, Pit: {}, Isle: {}},
      roads: [{between: [Hut, Mine], takes: 35min, via: Pass}, {between: [Mine, Pit], takes: 7min, via: Shaft}],
      conditions: {rain: sky.rain, restless: "sky.rain and number == 0"}, places: [work], plans: {Shared: [{at: work, from: 9am, to: 5pm}]},
      people: {Hand: {count: 3, home: [Inn, Hut], places: {work: [Mine, Well]}, plan: Shared, spread: 2h})";
    people = {"Hand 1", "Hand 2", "Hand 3"};
    for (int index = 0; index < 9; ++index) {
      people.push_back("P" + std::to_string(index));
      settings += join(", ", people.back(), ": {", routine(), "}");
    }
    settings += "}";
  }

  Village make() const { return Village(settings, "tables: {globals: {sky: {rain: false}}}"); }

  std::string routine() {
    std::string text = join("'home': '", chance.among(places), "', 'plan': [");
    for (int entries = chance.below(5); entries > 0; --entries) {
      const std::string key = chance.among({"from", "from", "arrive"});
      const int from = chance.below(96);
      const int to = (from + 1 + chance.below(30)) % 96;
      text += join("{'at': '", chance.among(places), "', '", key, "': '", clock_text(from * 900), "', 'to': '",
                   clock_text(to * 900), "'");
      text += chance.among({"", "", ", 'days': 'tue-thu'", ", 'dates': 'odd'", ", 'if': 'rain'", ", 'if': 'restless'"});
      text += entries > 1 ? "}, " : "}";
    }
    return text + "]";
  }

  /// Something that a game might do, as a command and its parameters.
  std::pair<std::string, std::string> deed(const Village& village) {
    const std::string name = chance.among(people);
    const std::string person = join("'person': '", name, "'");
    const std::string agent = std::string(village.where(name)["agent"].text());
    const std::string scene = join("'scene': '", chance.among(scenes), "'");
    const std::string player = join("'player': 'player ", chance.number(2), "', ");
    const bool present = !village.scene_of(name).empty();
    switch (chance.below(14)) {
      case 0:
      case 1: return {"schedule.plan", join(person, ", ", routine())};
      case 2:
        people.push_back("New" + std::to_string(people.size()));
        return {"schedule.add", join("'name': '", people.back(), "', ", routine())};
      case 3: return {"schedule.clear", person};
      case 4:
        if (!present) break;
        return {"schedule.divert", join(person, ", ", scene, chance.among({"", ", 'for': '0s'", ", 'for': '50min'"}))};
      case 5:
        if (agent.empty()) break;
        return {"world.write", join("'table': 'agents', 'ids': [", agent, "], 'columns': {'alive': [",
                                    chance.among({"true", "false"}), "]}")};
      case 6:
        if (agent.empty()) break;
        return {"world.remove", join("'table': 'agents', 'ids': [", agent, "]")};
      case 7:
      case 8: return {"calendar.skip", join("'for': '", chance.number(900), "min'")};
      case 9:
        return {"world.write",
                join("'table': 'sky', 'ids': [", std::to_string(static_cast<tumult_id>(village.table("sky").id(0))),
                     "], 'columns': {'rain': [", chance.among({"true", "false"}), "]}")};
      case 10: return {"schedule.enter", join(player, "'position': [", chance.number(60), ", 15]")};
      default: break;
    }
    return {"schedule.enter", player + scene};
  }

  Chance chance;
  std::string settings;
  Names people;
  const Names places{"Inn", "Hut", "Well", "Mine", "Pit", "Isle", "Square 1,1"};
  const Names scenes{"Inn",        "Hut",        "Mine",       "Pit",        "Isle",       "Pass",      "Shaft",
                     "Square 0,0", "Square 1,0", "Square 2,0", "Square 0,1", "Square 1,1", "Square 2,1"};
};

void expect_tables_agree_with_asking_everyone(const Shire& shire, const Village& village, const std::string& at) {
  std::map<std::string, Names> asked;
  for (const std::string& person : shire.people) {
    const Document found = village.where(person, at);
    if (found["alive"].flag()) asked[std::string(found["scene"].text())].push_back(person);
  }
  for (const std::string& scene : shire.scenes) {
    std::sort(asked[scene].begin(), asked[scene].end());
    ASSERT_EQ(village.who(scene, at), asked[scene]) << scene << " at " << at;
  }
}

void expect_one_agent_for_each_in_a_loaded_scene(const Shire& shire, const Village& village, const std::string& at) {
  const Names loaded = village.loaded();
  tumult::Row agents = 0;
  for (const std::string& person : shire.people) {
    const std::string scene = village.scene_of(person, at);
    const Id agent = village.agent_of(person);
    ASSERT_EQ(agent != Id::none, std::count(loaded.begin(), loaded.end(), scene) == 1) << person << " in " << scene;
    if (agent == Id::none) continue;
    ++agents;
    const Document found = village.where(person, at);
    ASSERT_EQ(village.cell("scene", agent), found[found["place"] ? "place" : "scene"].text()) << person;
  }
  ASSERT_EQ(village.table("agents").rows(), agents);
}

void expect_agreement_through_any_deeds(unsigned first_seed, unsigned last_seed) {
  for (unsigned seed = first_seed; seed <= last_seed; ++seed) {
    Shire shire(seed);
    const Village village = shire.make();
    const Village reloaded = shire.make();
    for (int turn = 0; turn < 80; ++turn) {
      const auto [method, params] = shire.deed(village);
      SCOPED_TRACE(join("seed ", std::to_string(seed), ", turn ", std::to_string(turn), ": ", method, " ", params));
      const int ticks = shire.chance.below(3) == 0 ? 0 : shire.chance.below(40);
      village.ask(method, params);
      reloaded.ask(method, params);
      if (shire.chance.below(2) == 0) reloaded.load(std::string(reloaded.save()));
      village.step(ticks);
      reloaded.step(ticks);

      ASSERT_EQ(reloaded.hash(), village.hash());
      for (const std::string& scene : shire.scenes) ASSERT_EQ(reloaded.table_of(scene), village.table_of(scene));
      expect_tables_agree_with_asking_everyone(shire, village, "");
      expect_tables_agree_with_asking_everyone(shire, village,
                                               moment_text(village.now() + shire.chance.below(200'000) - 20'000));
      // Agents are as the last tick found them, and that began a minute ago.
      if (ticks > 0) expect_one_agent_for_each_in_a_loaded_scene(shire, village, moment_text(village.now() - 60));
      if (testing::Test::HasFatalFailure()) return;
    }
  }
}

TEST(Properties, TablesAgreeWithAskingEveryoneThroughEditsDeathsSkipsAndSaves) {
  expect_agreement_through_any_deeds(1, 2);
}

TEST(PropertyFigures, TablesAgreeWithAskingEveryoneOverMoreSeeds) { expect_agreement_through_any_deeds(3, 12); }

TEST(PropertyFigures, SleepingGivesTheSameWhereaboutsAsWaiting) {
  for (unsigned seed = 1; seed <= 10; ++seed) {
    Shire shire(seed);
    const Village sleeper = shire.make();
    const Village waiter = shire.make();
    for (int night = 0; night < 6; ++night) {
      const std::string scene = shire.chance.among(shire.scenes);
      sleeper.enter(scene);
      waiter.enter(scene);
      sleeper.skip("8h");
      sleeper.step();
      waiter.step(8 * 60 + 1);
      for (const std::string& person : shire.people) {
        ASSERT_EQ(sleeper.scene_of(person), waiter.scene_of(person)) << "seed " << seed;
        ASSERT_EQ(sleeper.agent_of(person) == Id::none, waiter.agent_of(person) == Id::none);
      }
    }
  }
}

TEST(Properties, WhereaboutsAreThoseOfSomeoneWhoWalksMinuteByMinute) {
  const Names stops{"A", "B", "C"};
  const std::array<int, 3> minutes_from_a{0, 25, 65};
  const std::string scenes = "scenes: {A: {}, B: {}, C: {}}, ";
  for (unsigned seed = 1; seed <= 20; ++seed) {
    Chance chance(seed);
    std::string people = "people: {Ann: {home: A, plan: [";
    for (int entry = 0; entry < 6; ++entry) {
      const int from = 8 * 60 + chance.below(600);
      const int to = from + 5 + chance.below(90);
      people += join("{at: ", chance.among(stops), ", from: '", clock_text(from * 60), "', to: '", clock_text(to * 60),
                     "'},");
    }
    people += "]}}";
    const Village wishes(scenes + people);
    const Village village(
        join(scenes, people,
             ", roads: [{between: [A, B], takes: 25min, via: AB}, {between: [B, C], takes: 40min, via: BC}]"));

    int at = 0;
    int goal = 0;
    for (int minute = 7 * 60; minute < 23 * 60; ++minute) {
      const std::string time = "2022-05-04 " + clock_text(minute * 60);
      if (at == minutes_from_a[goal]) goal = wishes.scene_of("Ann", time)[0] - 'A';
      const int step = (minutes_from_a[goal] > at ? 1 : 0) - (minutes_from_a[goal] < at ? 1 : 0);
      const std::string road = 2 * at + step < 2 * minutes_from_a[1] ? "AB" : "BC";
      ASSERT_EQ(village.scene_of("Ann", time), step == 0 ? stops[goal] : road) << "seed " << seed << " at " << time;
      at += step;
    }
  }
}

TEST(Properties, ASceneChangesExactlyWhenItWasSaidTo) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    const Shire shire(seed);
    const Village village = shire.make();
    for (const std::string& scene : shire.scenes) {
      const Document next = village.ask("schedule.next", join("'scene': '", scene, "'"));
      const auto seconds = next["at"] ? next["seconds"].integer() : 7 * tumult::calendar::day;
      for (int part = 1; part <= 20; ++part) {
        ASSERT_EQ(village.who(scene, moment_text(village.now() + (seconds - 1) * part / 20)), village.who(scene));
      }
      EXPECT_EQ(village.who(scene, moment_text(village.now() + seconds)) != village.who(scene), next["at"].is_text());
    }
  }
}

}  // namespace
