#include "schedule/faults.hpp"

namespace tumult::kernel {

void Faults::declare(const Setup& setup, const Records& records) {
  setup.topic("fault", "Content went wrong for one row, whose step was skipped. Repeats are told at 10, 100 and so on",
              {{"place", "text", "Where in the content"},
               {"table", "text", "The row's table", optional},
               {"row", "integer", "The row's id", optional},
               {"count", "integer", "How many faults this place has had"},
               {"text", "text", "What went wrong, as a sentence"}});
  topic_ = &records.topics().back();
  setup.query({"faults", "Each place in the content that has had faults, with their count and the latest"},
              [this](Call&, Value, Json& out) {
                out.array([&] {
                  for (const auto& entry : by_place_) {
                    const Tally& tally = entry.second;
                    out.object([&] {
                      out.field("place", entry.first).field("count", tally.count).field("text", tally.latest);
                    });
                  }
                });
              });
}

void Faults::tell(Outbox& outbox) {
  const std::vector<Fault> faults = outbox.take_faults();
  auto entry = by_place_.end();
  // One mistake often spoils many rows running, so only what will be read is worded.
  const auto is_repeat = [&faults](std::size_t at) {
    const auto key = [](Place place) { return std::tuple(place.file, place.line, place.column); };
    return at > 0 && at < faults.size() && key(faults[at].place) == key(faults[at - 1].place);
  };
  for (std::size_t at = 0; at < faults.size(); ++at) {
    const Fault& fault = faults[at];
    if (!is_repeat(at)) entry = by_place_.try_emplace(where(fault.place)).first;
    auto& [place, tally] = *entry;
    const bool is_told = ++tally.count >= tally.next_told;
    if (is_told || !is_repeat(at + 1)) tally.latest = Error(fault.place, fault.text).what();
    if (!is_told) continue;
    tally.next_told *= 10;
    Json members;
    members.field("place", place);
    if (fault.table != nullptr && fault.row != 0) members.field("table", fault.table->name).field("row", fault.row);
    outbox.emit(*topic_, members.field("count", tally.count).field("text", tally.latest).text());
  }
}

}  // namespace tumult::kernel
