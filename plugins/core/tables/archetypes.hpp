// Named kinds of row, and the rows that a world starts with.
#pragma once

#include <map>

#include "values.hpp"

namespace tables {

/// The most rows that one entry or one effect may add.
inline constexpr std::uint32_t most_new_rows = 50'000'000;

struct Archetype {
  tumult::Value source;
  tumult::Setup setup;  ///< Has the access that spawning it needs.
  std::string table{};
  std::vector<tumult::Value> values{};  ///< Its own and those it inherits, each column once.
  enum class Stage { unread, reading, read } stage = Stage::unread;
  tumult::Write<tumult::Symbol> label{};
  std::vector<Setter> setters{};
};

class Archetypes {
 public:
  explicit Archetypes(tumult::Setup& setup);

  const Archetype* find(tumult::Symbol name) const;
  tumult::Table table_of(const Archetype& archetype) const { return setup_.find_table(archetype.table); }
  std::vector<std::string> names() const;
  /// Gives new rows the archetype's values.
  void fill(const tumult::Call& call, const Archetype& archetype, tumult::Row first, tumult::Row count,
            Directory* directory = nullptr);
  tumult::Row spawn(const tumult::Call& call, tumult::Symbol name, tumult::Row count);

 private:
  void inherit(Archetype& archetype, int depth);
  void compile(Archetype& archetype) const;

  tumult::Setup setup_;
  std::map<tumult::Symbol, Archetype> all_;
  tumult::PerWorker<std::vector<std::uint32_t>> indexes_;
};

/// Has the `rows` of the setting `tables` made when the world starts.
void add_first_rows(const tumult::Setup& setup, tumult::Value tables, Archetypes& archetypes);

}  // namespace tables
