// Misspells the names and quoted values in the shipped content, one at a time. It tries a fixed sample of them. With
// TUMULT_ALL_SLIPS set it tries every one, which takes some minutes, and lists those that change a run and are not
// caught.
#include <gmock/gmock.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <regex>
#include <set>
#include <sstream>
#include <tumult/host.hpp>

namespace {

namespace fs = std::filesystem;
using tumult::Value;
using tumult::World;

/// Of this many names, one is in the sample.
constexpr std::uint64_t sampled_from = 12;

bool tries_all() { return std::getenv("TUMULT_ALL_SLIPS") != nullptr; }

/// The files on the disk, any of which can be edited.
class EditedFiles {
 public:
  std::string& operator[](const std::string& path) {
    const auto [entry, fresh] = texts_.try_emplace(fs::weakly_canonical(path).string());
    if (fresh) entry->second = (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
    return entry->second;
  }

  World open(const std::string& scenario) {
    return World({.scenario = scenario, .flags = TUMULT_STOP_ON_FAULT, .files = &files_});
  }

 private:
  static const void* read(void* self, const char* path, std::uint64_t* length) {
    if (!fs::is_regular_file(path)) return nullptr;
    const std::string& text = (*static_cast<EditedFiles*>(self))[path];
    *length = text.size();
    return text.data();
  }
  static void list(void* /*self*/, const char* folder, void (*found)(void*, const char*), void* all) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(folder, absent)) {
      if (entry.is_regular_file()) found(all, entry.path().c_str());
    }
  }

  std::map<std::string, std::string> texts_;
  tumult_files files_{sizeof(tumult_files), this, read, list, TUMULT_FILES_MIRROR_DISK};
};

/// What a run comes to, whatever things are called in it: its outcomes, and how many records each topic had.
std::string course_of(const World& world) {
  std::map<std::string, int> told;
  std::multiset<std::string> outcomes;
  try {
    const tumult::Document described = world.call("describe");
    // A crowd shows in a few ticks what a handful of rows take many to.
    std::uint64_t rows = 40;
    for (const Value table : described["tables"]) rows = std::max<std::uint64_t>(rows, table["rows"].integer());
    const std::uint64_t most_ticks = 60'000 / rows;
    const double ticks =
        described["duration"] ? described["duration"].number() / described["tick"].number() : most_ticks;
    world.subscribe("");
    world.step(std::min(static_cast<std::uint64_t>(ticks), most_ticks));
    while (const char* record = tumult_poll(world.raw())) {
      const std::string_view topic = std::strstr(record, "\"topic\":") + 9;
      ++told[std::string(topic.substr(0, topic.find('"')))];
    }
    const tumult::Document final_outcomes = world.outcomes();
    for (const Value outcome : final_outcomes) outcomes.emplace(outcome.text());
  } catch (const tumult::HostError&) {
    return "a failure";
  }
  std::string course;
  for (const auto& [topic, count] : told) course += tumult::join(topic, " ", std::to_string(count), " ");
  for (const std::string& outcome : outcomes) course += outcome + " ";
  return course;
}

/// Where each name begins, and its length. Comments hold none. A sentence that is shown to people is one value, of
/// which the first word and any {expressions} are misspelt.
std::vector<std::pair<std::size_t, std::size_t>> names_in(const std::string& text) {
  static const std::regex piece(
      R"((?:^|\s)#\s.*|<!--[^>]*-->|description:.*|(\b(?:help|text|say): +(?:"[^"\n]*"|[^,}\n]*))|([A-Za-z_]\w+))");
  static const std::regex word(R"([A-Za-z_]\w+)");
  std::vector<std::pair<std::size_t, std::size_t>> names;
  for (std::sregex_iterator match(text.begin(), text.end(), piece); match != std::sregex_iterator(); ++match) {
    if ((*match)[2].matched) names.emplace_back(match->position(2), match->length(2));
    const std::string sentence = match->str(1);
    int words = 0;
    for (std::sregex_iterator each(sentence.begin(), sentence.end(), word); each != std::sregex_iterator(); ++each) {
      const std::size_t brace = sentence.find_last_of("{}", each->position());
      if (++words <= 2 || (brace != std::string::npos && sentence[brace] == '{'))
        names.emplace_back(match->position(1) + each->position(), each->length());
    }
  }
  return names;
}

/// Swaps two letters, drops one, or changes the first's case.
std::string misspelt(std::string name, std::size_t way) {
  const std::size_t middle = name.size() / 2;
  if (way % 3 == 0 && name.size() > 2 && name[middle] != name[middle + 1]) {
    std::swap(name[middle], name[middle + 1]);
  } else if (way % 3 == 1 && name[0] != '_') {
    name[0] ^= 'a' ^ 'A';
  } else {
    name.erase(middle, 1);
  }
  return name;
}

struct Tally {
  int caught = 0;
  int missed = 0;
  int harmless = 0;
};

/// One scenario, through which the files that it reads are tried.
class SlipTrial {
 public:
  SlipTrial(EditedFiles& files, std::string scenario, Tally& tally)
      : files_(files), scenario_(std::move(scenario)), tally_(tally), sound_(files.open(scenario_)) {
    EXPECT_EQ(sound_.warnings(), "") << scenario_;
  }

  std::vector<fs::path> files() const {
    std::vector<fs::path> paths;
    const tumult::Document described = sound_.call("describe");
    for (const Value file : described["files"]) paths.push_back(fs::canonical(file.text()));
    return paths;
  }

  void misspell_names_in(const fs::path& path) {
    std::string& text = files_[path.string()];
    const std::string sound = text;
    for (const auto& [at, length] : names_in(sound)) {
      const auto lot = static_cast<std::uint64_t>(tumult::symbol(path.filename().string() + std::to_string(at)));
      if (!tries_all() && (lot >> 32U) % sampled_from != 0) continue;
      const std::string slip = misspelt(sound.substr(at, length), at);
      text = std::string(sound).replace(at, length, slip);
      if (!is_missed() || !tries_all()) continue;
      const std::size_t line = sound.rfind('\n', at) + 1;
      std::cout << path.string() << "@" << at << ": " << slip << " in "
                << sound.substr(line, sound.find('\n', at) - line) << std::endl;
    }
    text = sound;
  }

 private:
  /// Only a slip that draws no complaint needs a run.
  bool is_missed() {
    std::optional<World> world;
    try {
      world.emplace(files_.open(scenario_));
    } catch (const tumult::HostError&) {
      world.reset();
    }
    if (!world || !world->warnings().empty()) {
      ++tally_.caught;
      return false;
    }
    if (!course_) course_ = course_of(sound_);
    const bool matters = course_of(*world) != *course_;
    ++(matters ? tally_.missed : tally_.harmless);
    return matters;
  }

  EditedFiles& files_;
  std::string scenario_;
  Tally& tally_;
  World sound_;
  std::optional<std::string> course_;
};

TEST(MisspellingFigures, NineteenInTwentySlipsThatMatterAreCaughtBeforeTheRun) {
  std::set<fs::path> untried;
  std::vector<fs::path> scenarios;
  for (const char* folder : {"configs", "scenarios"}) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
      // A map is a drawing, and holds no names.
      if (!entry.is_regular_file() || entry.path().extension() == ".map") continue;
      untried.insert(fs::canonical(entry.path()));
      if (folder == std::string("scenarios") && entry.path().extension() == ".yaml")
        scenarios.push_back(fs::canonical(entry.path()));
    }
  }
  // The city's files are tried through its smallest part, the street.
  const auto size = [](const fs::path& path) { return path.stem() == "city" ? 2 : path.stem() == "quarter" ? 1 : 0; };
  std::ranges::sort(scenarios, {}, [&](const fs::path& path) { return std::pair(size(path), path); });

  EditedFiles files;
  Tally tally;
  for (const fs::path& scenario : scenarios) {
    if (!untried.contains(scenario)) continue;
    SlipTrial trial(files, scenario.string(), tally);
    for (const fs::path& path : trial.files()) {
      if (untried.erase(path) != 0) trial.misspell_names_in(path);
    }
  }
  EXPECT_THAT(untried, testing::IsEmpty()) << "no scenario reads these";
  std::cout << tally.caught << " slips caught, " << tally.missed << " missed, " << tally.harmless << " harmless\n";
  EXPECT_GT(tally.caught, 500);
  EXPECT_GE(tally.caught, 19 * tally.missed);
}

}  // namespace
