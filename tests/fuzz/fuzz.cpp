// One libFuzzer program for every parser of ours; TUMULT_FUZZ names which. Any input may be refused, but none may
// crash, hang or get an answer that is not JSON.
#include <dlfcn.h>
#include <xxhash.h>

#include <cstring>
#include <functional>
#include <map>
#include <tumult/host.hpp>

#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace {

using tumult::join;
using tumult::Json;
using tumult::Options;
using tumult::World;

std::string as_json(std::string_view text) { return Json().value(text).text(); }

/// A huge count or duration is legal and only slow, so it is no finding.
bool asks_for_much(std::string_view text) {
  std::size_t digits = 0;
  for (const char letter : text) {
    if (digits > 0 && (letter == 'e' || letter == 'E' || letter == 'x')) return true;
    digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
    if (digits > 4) return true;
  }
  return false;
}

const support::Scratch& files() {
  static const support::Scratch folder;
  return folder;
}

void run_briefly(const std::string& text) {
  const World world(Options{.scenario = files().path("scenario.yaml"), .text = text, .flags = TUMULT_CHECK_ACCESS});
  world.call("step", R"({"ticks": 5})");
  world.outcomes();
  world.call("describe");
}

void fuzz_scenario(const std::string& input) {
  if (!asks_for_much(input)) run_briefly(input + "\n");
}

void fuzz_expression(const std::string& input) {
  run_briefly(join(
      "plugins: {tables: {globals: {ship: {food: 20}}, tables: {"
      "rooms: {columns: {name: symbol, heat: 20}, rows: [{name: Hold}]},"
      "crew: {columns: {hunger: 5, age: u8, big: i64, afraid: false, mood: symbol, position: vec3, room: id of rooms},"
      " rows: [{count: 2}, {room: Hold}]}}, rules: {rule: {table: crew, do: ",
      as_json(input), "}}}}"));
}

/// A duration is read in a setting, in an expression, as a time of day, and by the C API.
void fuzz_duration(const std::string& input) {
  std::int64_t microseconds = 0;
  if (tumult_parse_duration(input.c_str(), &microseconds) == TUMULT_OK && microseconds < 0) std::abort();
  const std::string text = as_json(input);
  const bool is_time_of_day = input.find(':') != std::string::npos || input.ends_with("am") || input.ends_with("pm");
  run_briefly(join("plugins: {calendar: {rate: 60}, tables: {globals: {clock: {due: 0}}, rules: {rule: {",
                   is_time_of_day ? "at: " : "every: ", text,
                   ", do: ", is_time_of_day ? "clock.due = 1" : as_json("clock.due = " + input), "}}}}"));
}

void fuzz_tree(const std::string& input) {
  files().write("tree.xml", input);
  run_briefly(
      "plugins: {trees: {files: [tree.xml]}, tables: {tables: {agents: {columns: {a: 1, mood: symbol}, rows: [{tree: "
      "Main, count: 3}]}}}}");
}

void fuzz_meme(const std::string& input) {
  files().write("memes/cannon.meme", input);
  files().write("memes/casey.meme", "cannon 1\n");
  const World world(Options{.text = "plugins: {memes: {folder: " + as_json(files().path("memes")) + "}}"});
  world.call("memes.new_profile", R"({"profile": "player"})");
  world.call("memes.choose", R"({"profile": "player", "choice": "casey"})");
  world.call("memes.profile", R"({"profile": "player"})");
}

void fuzz_map(const std::string& input) {
  const World world(Options{.text = "plugins: {map: {file: " + as_json(files().write("grid.map", input)) + "}}"});
  world.call("map.path", R"({"from": [0, 0], "to": [3, 2]})");
}

void fuzz_sheet(const std::string& input) {
  files().write("items.csv", input);
  run_briefly(
      "plugins: {tables: {tables: {rooms: {columns: {name: text}, rows: [{name: Hold}]}, items: {file: items.csv, "
      "columns: {name: text, price: 0, count: u8, rare: false, position: vec3, room: id of rooms}}}}}");
}

void fuzz_tiled(const std::string& input) {
  const std::string path = files().write(input.starts_with('{') ? "level.tmj" : "level.tmx", input);
  const World world(
      Options{.text = join("plugins: {map: {file: ", as_json(path), ", walls: {layer: Walls, shapes: true}}}")});
  world.call("map.path", R"({"from": [0, 0], "to": [3, 2]})");
}

void walk_on_mesh(const char* setting, const std::string& path) {
  const World world(Options{
      .text = join("plugins: {navmesh: {cache: false, voxel: 0.5, tile: 8, ", setting, ": ", as_json(path), "}}")});
  world.call("navmesh.unload", R"({"box": [0, 0, 0, 2, 2, 0]})");
  world.call("navmesh.load");
  world.call("navmesh.path", R"({"from": [1, 1, 0], "to": [7, 2, 1]})");
}

void fuzz_obj(const std::string& input) {
  if (!asks_for_much(input)) walk_on_mesh("file", files().write("level.obj", input));
}

void fuzz_tiles(const std::string& input) { walk_on_mesh("baked", files().write("level.bin", input)); }

void fuzz_command(const std::string& input) {
  static const World world(Options{.scenario = "mutiny/directed"});
  static const std::string start(world.save());
  if (asks_for_much(input) || input.find("step") != std::string::npos) return;
  world.load(start);
  const std::string reply = tumult_request(world.raw(), input.data(), input.size());
  const tumult_value* parsed = tumult_parse_json(reply.data(), reply.size());
  if (!reply.empty() && parsed == nullptr) std::abort();
  tumult_free_json(parsed);
  world.step(3);
}

/// The input is laid over a good save's body, and the checksum mended, so that the reader behind it is reached.
void fuzz_save(const std::string& input) {
  constexpr std::size_t checksum_at = 24;
  constexpr std::size_t header = 32;
  static const World world(
      Options{.text = "plugins: {colony: {ants: 3}}", .plugin_folders = {support::test_plugins()}});
  static const std::string good(world.save());
  std::string save = good;
  for (std::size_t at = 0; at + 2 < input.size(); at += 3) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(input[at + index]); };
    save[(byte(0) * 256U + byte(1)) % save.size()] = input[at + 2];
  }
  const std::uint64_t checksum =
      XXH3_64bits_withSeed(save.data() + header, save.size() - header, XXH3_64bits(save.data(), checksum_at));
  std::memcpy(save.data() + checksum_at, &checksum, sizeof(checksum));
  world.load(save);
  world.step(3);
}

std::function<void(const std::string&)> chosen_parser() {
  const std::map<std::string, void (*)(const std::string&)> parsers{
      {"scenario", fuzz_scenario}, {"expression", fuzz_expression},
      {"tree", fuzz_tree},         {"meme", fuzz_meme},
      {"map", fuzz_map},           {"tiled", fuzz_tiled},
      {"obj", fuzz_obj},           {"tiles", fuzz_tiles},
      {"command", fuzz_command},   {"save", fuzz_save},
      {"sheet", fuzz_sheet},       {"duration", fuzz_duration}};
  const char* name = std::getenv("TUMULT_FUZZ");
  return parsers.at(name != nullptr ? name : "scenario");
}

}  // namespace

/// libFuzzer must know every library's counters from the start, and they must never be unloaded.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*words*/) {
  for (const auto& plugin : std::filesystem::directory_iterator(support::built("lib/tumult"))) {
    dlopen(plugin.path().c_str(), RTLD_NOW | RTLD_LOCAL);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const auto parser = chosen_parser();
  // What a refusal of the seeds themselves would hide, this shows.
  static const bool strict = std::getenv("TUMULT_FUZZ_STRICT") != nullptr;
  try {
    parser(std::string(bytes, bytes + size));
  } catch (const tumult::HostError& error) {
    if (strict || std::string_view(error.what()).starts_with("bad JSON")) throw;
  }
  return 0;
}
