// `tumult report`
#include "monitor/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <tumult/paths.hpp>
#include <tumult/recording.hpp>

#include "common/files.hpp"
#include "common/page.hpp"
#include "common/terminal.hpp"
#include "monitor/subcommands.hpp"

namespace tumult::tools {
namespace {

/// A browser opens this much at ease. Past it, the bulkiest topics are thinned out evenly.
constexpr std::size_t most_report_bytes = 32U << 20U;

bool is_structure(std::string_view topic) { return topic.starts_with("recording."); }

/// The share of each topic's records to keep: all of the small topics, and equal room for the large.
std::map<std::string, double, std::less<>> shares_of_topics(const std::string& recording) {
  std::map<std::string, double, std::less<>> topics;
  for_each_record(recording, [&](const std::string& line, Value record, Place) {
    if (!is_structure(record["topic"].text())) topics[std::string(record["topic"].text())] += line.size();
  });
  std::vector<double*> by_size;
  by_size.reserve(topics.size());
  for (auto& topic : topics) by_size.push_back(&topic.second);
  std::sort(by_size.begin(), by_size.end(), [](const double* a, const double* b) { return *a < *b; });
  double room = most_report_bytes;
  std::size_t left = by_size.size();
  for (double* bytes : by_size) {
    const double granted = std::min(*bytes, room / left--);
    room -= granted;
    *bytes = granted / *bytes;
  }
  return topics;
}

void write_report_page(const std::string& recording, const std::string& page) {
  const auto shares = shares_of_topics(recording);
  std::map<std::string_view, double> owed;
  Json data;
  const auto add = [&](const std::string& line, Value record, Place) {
    const std::string_view topic = record["topic"].text();
    if (const auto share = shares.find(topic); share != shares.end()) {
      double& credit = owed[share->first];
      if (credit >= 0) data.raw(line);
      credit += share->second - (credit >= 0 ? 1 : 0);
    } else if (topic == "recording.load") {
      data.object([&] { data.field("time", record["time"]).field("topic", topic); });
    } else if (topic == "recording.header" || topic == "recording.sample" || topic == "recording.end") {
      data.raw(line);
    }
  };
  data.object([&] {
    data.array("lines", [&] { for_each_record(recording, add); });
    data.array("thinned", [&] {
      for (const auto& [topic, share] : shares) {
        if (share < 1) data.value(topic);
      }
    });
  });
  write_whole_file(page, assemble_page("monitor.html", {{"recording", data.text()}}));
}

ExitStatus report_recording(const Arguments& arguments) {
  const std::string recording = arguments.text("RECORDING");
  const std::string page = arguments.text("out", to_text(to_path(recording).replace_extension(".html")));
  require_room_for_page("monitor.html", page);
  write_report_page(recording, page);
  fmt::print("Wrote {}\n", page);
  return done;
}

}  // namespace

RunReport::RunReport(const Arguments& arguments, const World& world)
    : world_(world.raw()),
      page_(arguments.text("report")),
      recording_(arguments.text("record")),
      temporary_(recording_.empty()) {
  require_room_for_page("monitor.html", page_);
  if (!temporary_) return;
  recording_ = fmt::format("{}.{:x}.jsonl", page_, std::random_device()());
  succeed(tumult_record(world.raw(), recording_.c_str(), UINT32_MAX));
}

RunReport::~RunReport() {
  try {
    // A run that has failed is the one most worth looking at.
    if (tumult_step(world_, 0) == TUMULT_FAILED && tumult_stop_recording(world_) == TUMULT_OK) write();
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  std::error_code ignored;
  if (temporary_) std::filesystem::remove(to_path(recording_), ignored);
}

void RunReport::write() const { write_report_page(recording_, page_); }

Subcommand report_subcommand() {
  return {"report",
          {"RECORDING"},
          "Write a recording as one web page",
          {{"out", "FILE.html", "Where to write it (default: beside the recording)"}},
          report_recording};
}

}  // namespace tumult::tools
