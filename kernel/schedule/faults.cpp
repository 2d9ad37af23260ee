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
  for (const Fault& fault : outbox.take_faults()) {
    const std::string place = where(fault.place);
    Tally& tally = by_place_[place];
    tally.latest = Error(fault.place, fault.text).what();
    if (++tally.count < tally.next_told) continue;
    tally.next_told *= 10;
    Json members;
    members.field("place", place);
    if (fault.table != nullptr && fault.row != 0) members.field("table", fault.table->name).field("row", fault.row);
    outbox.emit(*topic_, members.field("count", tally.count).field("text", tally.latest).text());
  }
}

}  // namespace tumult::kernel
