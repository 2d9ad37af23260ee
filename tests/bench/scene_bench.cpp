// Asking who is in a scene: through the scene's table, and by looking at everyone's plan.
//
// Everyone has a home, a workplace and a pub, each shared by 50. Whatever the size of the world, the questions go round
// the same number of scenes, and each is answered with sorted names.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <tumult/host.hpp>
#include <unordered_map>

namespace {

using tumult::join;

constexpr int in_each_table = 50;
constexpr int asked_of_each_kind = 20;
constexpr std::array<const char*, 3> scene_kinds{"House", "Shop", "Pub"};

/// At a quarter past five on a weekday, when some are at work, some in the pub and some at home.
tumult::Options scene_world(std::int64_t people) {
  const std::string scenes = join(": {count: ", std::to_string(people / in_each_table), "}");
  const std::string each = join(": {count: ", std::to_string(people / 2),
                                ", home: House, places: {work: Shop, pub: Pub}, spread: 30min, plan: ");
  return {.text = join("{plugins: {calendar: {start: 2022-05-03 17:15}, schedule: {places: [work, pub],",
                       "scenes: {House", scenes, ", Shop", scenes, ", Pub", scenes, "},",
                       "plans: {Early: [{at: pub, from: noon, to: 1pm}, {at: work, from: 7am, to: 3pm, days: weekdays},"
                       "                {at: pub, from: 5pm, to: 7pm}],"
                       "        Late: [{at: pub, from: 2pm, to: 3pm}, {at: work, from: 9am, to: 5pm, days: weekdays},"
                       "               {at: pub, from: 9pm, to: 1am}]},",
                       "people: {Lark", each, "Early}, Owl", each, "Late}}}}}")};
}

void scene_tumult(benchmark::State& state, std::int64_t people) {
  const tumult::World world(scene_world(people));
  std::vector<std::string> questions;
  for (int number = 0; number < asked_of_each_kind; ++number) {
    const std::string spread_out = std::to_string(1 + number * (people / in_each_table / asked_of_each_kind));
    for (const char* kind : scene_kinds) questions.push_back(join(R"({"scene":")", kind, " ", spread_out, "\"}"));
  }
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    const char* names = nullptr;
    tumult::succeed(tumult_command(world.raw(), "schedule.who", questions[next++ % questions.size()].c_str(), &names));
    benchmark::DoNotOptimize(names);
  }
}

/// The same people as plain structs, side by side.
class EveryPlan {
 public:
  explicit EveryPlan(const tumult::World& world) {
    const auto places = [&](const char* role) { return world.column<tumult::Symbol>("people", role).all(); };
    const auto names = places("name");
    const auto numbers = world.column<std::uint32_t>("people", "number").all();
    const auto shifts = world.column<std::int32_t>("people", "shift").all();
    const auto homes = places("home");
    const auto shops = places("work");
    const auto pubs = places("pub");
    for (std::size_t row = 0; row < names.size(); ++row) {
      const auto entry = [&](tumult::Symbol scene, int from, int to, std::uint32_t days = 0x7f) {
        return Entry{index_of(scene), (from * 3600 + shifts[row]) % day, (to * 3600 + shifts[row]) % day, days};
      };
      const bool early = names[row] == tumult::symbol("Lark");
      plans_.push_back({index_of(homes[row]),
                        {early ? entry(pubs[row], 12, 13) : entry(pubs[row], 14, 15),
                         early ? entry(shops[row], 7, 15, 0x1f) : entry(shops[row], 9, 17, 0x1f),
                         early ? entry(pubs[row], 17, 19) : entry(pubs[row], 21, 1)}});
      names_.push_back(join(world.text(names[row]), " ", std::to_string(numbers[row])));
    }
  }

  std::uint32_t index_of(tumult::Symbol scene) {
    return scenes_.try_emplace(scene, static_cast<std::uint32_t>(scenes_.size())).first->second;
  }

  std::vector<std::string_view> who(std::uint32_t scene, unsigned weekday, int time) const {
    std::vector<std::string_view> found;
    for (std::size_t person = 0; person < plans_.size(); ++person) {
      std::uint32_t at = plans_[person].home;
      for (const Entry& entry : plans_[person].entries) {
        const bool inside =
            entry.from < entry.to ? time >= entry.from && time < entry.to : time >= entry.from || time < entry.to;
        if (!inside || (entry.days >> (time >= entry.from ? weekday : (weekday + 6) % 7) & 1U) == 0) continue;
        at = entry.scene;
        break;
      }
      if (at == scene) found.emplace_back(names_[person]);
    }
    std::sort(found.begin(), found.end());
    return found;
  }

 private:
  static constexpr int day = 24 * 3600;
  struct Entry {
    std::uint32_t scene;
    int from, to;
    std::uint32_t days;
  };
  struct Plan {
    std::uint32_t home;
    std::array<Entry, 3> entries;
  };

  std::vector<Plan> plans_;
  std::vector<std::string> names_;
  std::unordered_map<tumult::Symbol, std::uint32_t> scenes_;
};

void scene_scan(benchmark::State& state, std::int64_t people) {
  const tumult::World world(scene_world(people));
  EveryPlan everyone(world);
  unsigned weekday = 1;
  int time = 17 * 3600 + 15 * 60;
  std::vector<std::uint32_t> scenes;
  for (const char* kind : scene_kinds) {
    scenes.push_back(everyone.index_of(tumult::symbol(join(kind, " 1"))));
    const std::string expected = tumult::Json().list(everyone.who(scenes.back(), weekday, time)).text();
    const tumult::Document answer = world.call("schedule.who", join(R"({"scene":")", kind, " 1\"}"));
    if (tumult::Json().value(tumult::Value(answer.raw())).text() != expected)
      return state.SkipWithError("the answers differ");
  }
  std::size_t next = 0;
  for ([[maybe_unused]] const auto round : state) {
    benchmark::DoNotOptimize(weekday);
    benchmark::DoNotOptimize(time);
    benchmark::DoNotOptimize(everyone.who(scenes[next++ % scenes.size()], weekday, time));
  }
}

/// Making the world, and what it then holds on the heap.
void scene_start(benchmark::State& state, std::int64_t people) {
  const auto heap = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  for ([[maybe_unused]] const auto round : state) {
    const double before = heap();
    const tumult::World world(scene_world(people));
    state.counters["bytes_per_person"] = (heap() - before) / static_cast<double>(people);
  }
}

BENCHMARK_CAPTURE(scene_tumult, , 1'000'000)->Name("scene/tumult");
BENCHMARK_CAPTURE(scene_scan, , 1'000'000)->Name("scene/scan");
BENCHMARK_CAPTURE(scene_tumult, , 1'000)->Name("scene/tumult/1000");
BENCHMARK_CAPTURE(scene_start, , 1'000'000)->Name("start/tumult/a_million_people")->Unit(benchmark::kMillisecond);

}  // namespace
