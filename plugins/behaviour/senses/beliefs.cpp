// Defines the columns of beliefs, and fills them from saves of format 1.
#include "beliefs.hpp"

#include <algorithm>
#include <cstring>

namespace tumult::senses {

BeliefColumns::BeliefColumns(const Setup& setup, Table table, std::string_view prefix, const char* news_name,
                             ColumnOptions slots)
    : packed_(setup.former_column(table, join(prefix, "details").c_str())) {
  const auto define = [&]<class T>(Write<T>& column, const std::string& name, const char* help) {
    ColumnOptions options = slots;
    options.lanes *= lanes_of<T>;
    if (std::is_same_v<T, Symbol>) options.names = "sight or stimulus";
    column = setup.column<T>(table, name, help, options);
  };
  define(kind, join(prefix, "kind"), "The sight or stimulus");
  define(key, join(prefix, "key"), "Tells apart beliefs of one kind");
  define(sensed, join(prefix, "sensed"), "The tick when it was last true");
  define(news, news_name, "The tick when it is noticed");
  define(at, join(prefix, "at"), "Where it is believed to be");
  define(radius, join(prefix, "radius"), "How many metres out that may be");
  define(strength, join(prefix, "strength"), "1 if it is novel; less if the agent is used to it");
  define(amount, join(prefix, "amount"), "What the stimulus carried");
  define(how, join(prefix, "how"), "The sum of 1 if seen, 2 if heard and 4 if in sight");
  define(hops, join(prefix, "hops"), "How many alarms it has passed through");
}

void BeliefColumns::unpack_former() const {
  struct Packed {
    Tick sensed, news;
    Vec3 at;
    float radius, strength, amount;
    std::uint32_t how, hops;
  };
  if (packed_->readable == nullptr) return;
  const BeliefCells<CellsToWrite> cells(*this);
  const std::size_t slots = kind.raw()->lanes;
  const std::size_t former_slots = cell_bytes(packed_->type, packed_->lanes) / sizeof(Packed);
  for (Row row = 0; row < kind.table().rows(); ++row) {
    for (std::size_t lane = 0; lane < std::min(slots, former_slots); ++lane) {
      Packed old{};
      std::memcpy(&old, static_cast<const std::byte*>(packed_->readable) + (row * former_slots + lane) * sizeof(old),
                  sizeof(old));
      const std::size_t slot = row * slots + lane;
      cells.put(slot, {cells.kind[slot], cells.key[slot], old.sensed, old.news, old.at, old.radius, old.strength,
                       old.amount, static_cast<std::uint16_t>(old.how), static_cast<std::uint16_t>(old.hops)});
    }
  }
}

}  // namespace tumult::senses
