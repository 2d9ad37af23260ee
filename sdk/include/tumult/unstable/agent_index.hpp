// The one index of agents by position, which the plugin `agents` keeps for all who ask.
#pragma once

#include <tumult/agents.hpp>
#include <tumult/neighbours.hpp>

namespace tumult {

/// Where every agent stood when the system `agents.index` ran, in this tick's sense phase.
class AgentIndex {
 public:
  static constexpr const char* id = "tumult.agent_index/1";
  /// A system of the sense phase that reads the index runs after this one.
  static constexpr const char* system = "agents.index";

  /// Declares reading the index, for queries of about this radius in metres. It is built only if someone asks.
  static AgentIndex& use(const Setup& setup, float radius) {
    auto& index = *static_cast<AgentIndex*>(setup.providers<void>(id).at(0).self);
    setup.uses_cache(system, TUMULT_READ);
    if (index.square_ == unused) index.add_system();
    index.square_ = std::min(index.square_, std::clamp(radius * 1.1F, 4.0F, 16.0F));
    return index;
  }

  /// For the plugin `agents`.
  explicit AgentIndex(const Setup& setup) : setup_(setup.part()), agents_(setup), neighbours_(Axes(setup)) {
    setup.part().provide(id, "agents", this, this);
  }

  /// Brings it up to date again, in a serial system that reads `position` and writes the cache named `system`.
  void refresh() {
    const std::array now{agents_.position.changes(), agents_.table.changes()};
    if (!has_same_rows()) ids_.assign(agents_.table.ids().begin(), agents_.table.ids().end());
    if (std::exchange(built_at_, now) != now) neighbours_.build(agents_.position.all(), square_);
  }

  const Neighbours& neighbours() const { return neighbours_; }
  /// Whether no agent has come or gone since, so that an entry's `row` still holds.
  bool has_same_rows() const { return built_at_[1] == agents_.table.changes(); }
  /// The row that an entry's agent has now, or `no_row`.
  Row row_now(const Neighbours::Entry& entry) const { return agents_.table.row(ids_[entry.row]); }

 private:
  static constexpr float unused = 1e9;

  void add_system() {
    setup_.reads(agents_.position);
    setup_.uses_cache(system, TUMULT_WRITE);
    setup_.system({.name = system, .phase = Phase::sense}, [this](Call&) { refresh(); });
  }

  Setup setup_;
  Agents agents_;
  Neighbours neighbours_;
  float square_ = unused;
  std::vector<Id> ids_;
  std::array<std::uint64_t, 2> built_at_{UINT64_MAX, UINT64_MAX};  ///< The changes of `position`, and of the table.
};

}  // namespace tumult
