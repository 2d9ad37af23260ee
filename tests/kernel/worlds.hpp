// Worlds made of the plugins in this folder.
#pragma once

#include <gmock/gmock.h>

#include <tumult/testing.hpp>

#include "support/paths.hpp"
#include "support/scratch.hpp"

namespace kernel_tests {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using tumult::Document;
using tumult::Id;
using tumult::Options;
using tumult::Value;
using tumult::World;
using tumult::testing::refusal;
using tumult::testing::Stage;

inline const std::string colony = "plugins: {colony: {}}\n";

inline Options from_text(const std::string& text, const std::vector<std::string>& settings = {}) {
  return {.text = text, .settings = settings, .plugin_folders = {support::test_plugins()}};
}

inline Options from_file(const std::string& path, const std::vector<std::string>& settings = {}) {
  return {.scenario = path, .settings = settings, .plugin_folders = {support::test_plugins()}};
}

inline std::string sketch(const std::string& tables) { return "plugins: {sketch: {tables: " + tables + "}}\n"; }
inline std::string unruly(const std::string& fault) { return "plugins: {unruly: {fault: " + fault + "}}\n"; }

inline std::string errors_in(const Options& options) {
  return refusal([&] { return World(options); });
}
inline std::string errors_in(const std::string& text) { return errors_in(from_text(text)); }

inline std::string refusal_of(const World& world, const std::string& method, const std::string& params = "{}") {
  return refusal([&] { world.call(method, params); });
}

inline std::string json_of(Value value) { return tumult::Json().value(value).text(); }

inline std::string cells_of(const World& world, const std::string& table) {
  return json_of(world.call("world.read", R"({"table": ")" + table + "\"}")["columns"]);
}

}  // namespace kernel_tests
