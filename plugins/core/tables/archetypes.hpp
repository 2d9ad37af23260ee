// Named kinds of row.
#pragma once

#include <map>

#include "values.hpp"

namespace tumult::tables {

struct Archetype {
  Value source;
  Setup setup;  ///< Has the access that spawning it needs.
  std::string table{};
  std::vector<Value>
      lineage{};  ///< The sources of all that it is like, each once and after those that they are like, and its own.
  enum class Progress { unread, reading, read } progress = Progress::unread;
  Write<Symbol> label{};          ///< Where each of its rows says which archetype it is.
  std::vector<Setter> setters{};  ///< For its own values and those it inherits, each column once.
};

/// The private column that marks the starting rows which override one of their archetype's expressions. A patch must
/// not work that out for them, even where their own value is the same as a new row's.
Write<bool> overrides_column(const Setup& setup, Table table);

class ArchetypeLibrary {
 public:
  explicit ArchetypeLibrary(Setup& setup);

  const Archetype* find(Symbol name) const;
  Table table_of(const Archetype& archetype) const { return setup_.find_table(archetype.table); }
  bool empty() const { return all_.empty(); }
  /// Gives new rows the archetype's values, and says whether that went without a fault.
  bool fill(const Call& call, const Archetype& archetype, Row first, Row count);
  Row spawn(const Call& call, Symbol name, Row count);

 private:
  void inherit(Archetype& archetype, int depth);
  void add_templates(const Call& call) const;
  void fill_new_columns(const Call& call);

  Setup setup_;
  std::map<Symbol, Archetype> all_;
  PerWorker<std::vector<std::uint32_t>> indexes_;
};

}  // namespace tumult::tables
