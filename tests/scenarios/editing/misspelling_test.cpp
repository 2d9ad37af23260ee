// Misspells every name and quoted value in the shipped content, one at a time. With TUMULT_LIST_SLIPS set, it lists
// those that change a run and are not caught.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>
#include <sstream>
#include <tumult/host.hpp>

namespace {

namespace fs = std::filesystem;
using tumult::Value;
using tumult::World;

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

/// Where each name begins and ends. Comments, and sentences that are only shown to people, hold none.
std::vector<std::pair<std::size_t, std::size_t>> names_in(const std::string& text) {
  static const std::regex piece(
      R"((?:^|\s)#\s.*|<!--[^>]*-->|\b(?:description|help|text|say|end):.*|([A-Za-z_][A-Za-z0-9_]{2,}))");
  std::vector<std::pair<std::size_t, std::size_t>> names;
  for (std::sregex_iterator match(text.begin(), text.end(), piece); match != std::sregex_iterator(); ++match) {
    if ((*match)[1].matched) names.emplace_back(match->position(1), match->length(1));
  }
  return names;
}

/// Swaps two letters, drops one, or changes the first's case.
std::string misspelt(std::string name, std::size_t way) {
  const std::size_t middle = name.size() / 2;
  if (way % 3 == 0 && name[middle] != name[middle + 1]) {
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

void misspell_each_name(EditedFiles& files, const std::string& scenario, const std::string& path,
                        const std::string& course, Tally& tally) {
  std::string& text = files[path];
  const std::string sound = text;
  for (const auto& [at, length] : names_in(sound)) {
    const std::string slip = misspelt(sound.substr(at, length), at);
    text = std::string(sound).replace(at, length, slip);
    try {
      const World world = files.open(scenario);
      int& count =
          !world.warnings().empty() ? tally.caught : (course_of(world) == course ? tally.harmless : tally.missed);
      ++count;
      if (&count != &tally.missed || std::getenv("TUMULT_LIST_SLIPS") == nullptr) continue;
      const std::size_t line = sound.rfind('\n', at) + 1;
      std::cout << path << ": " << slip << " in " << sound.substr(line, sound.find('\n', at) - line) << std::endl;
    } catch (const tumult::HostError&) {
      ++tally.caught;
    }
  }
  text = sound;
}

TEST(MisspellingFigures, NineteenInTwentySlipsThatMatterAreCaughtBeforeTheRun) {
  std::set<fs::path> scenarios;
  for (const auto& entry : fs::recursive_directory_iterator("scenarios")) {
    // The larger cities are the street with more people.
    const bool large = entry.path().stem() == "city" || entry.path().stem() == "quarter";
    if (entry.path().extension() == ".yaml" && !large) scenarios.insert(fs::canonical(entry.path()));
  }
  EditedFiles files;
  std::set<fs::path> tried;
  Tally tally;
  for (const fs::path& scenario : scenarios) {
    const World world = files.open(scenario.string());
    EXPECT_EQ(world.warnings(), "") << scenario;
    const tumult::Document described = world.call("describe");
    const std::string course = course_of(world);
    for (const Value file : described["files"]) {
      const fs::path path = fs::canonical(file.text());
      const bool is_text = path.extension() == ".yaml" || path.extension() == ".xml" || path.extension() == ".package";
      if (is_text && tried.insert(path).second)
        misspell_each_name(files, scenario.string(), path.string(), course, tally);
    }
  }
  std::cout << tally.caught << " slips caught, " << tally.missed << " missed, " << tally.harmless << " harmless\n";
  EXPECT_GT(tally.caught, 5000);
  EXPECT_GE(tally.caught, 19 * tally.missed);
}

}  // namespace
