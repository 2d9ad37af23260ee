// The queries that a scenario names, and the ways of running one by its name.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "query.hpp"

namespace tumult::queries {

/// Who runs a named query.
struct QueryUsers {
  std::vector<Symbol> trees;
  bool others = false;  ///< Rules, events or plugins.
};

struct NamedQuery {
  Value source;
  Setup setup;  ///< It has the access that the query needs.
  CompiledQuery* query;
  QueryUsers* users;

  std::string_view name() const { return source.key(); }
  /// The name of its seekers' table; empty if it has no seeker.
  std::string_view seekers() const { return source["for"].text(); }
};

using NamedQueries = std::vector<NamedQuery>;

/// A query that a plugin runs for itself, and lets the inspector show.
struct BuiltInQuery {
  const CompiledQuery* query;
  Symbol tree;  ///< Whose leaf runs it, if any.
  tumult_query_options options;
};

/// By the name of their panel.
using BuiltInQueries = std::map<std::string, std::vector<BuiltInQuery>, std::less<>>;

/// The query of that name. If there is none it reports that, and gives null.
const NamedQuery* find_query(const NamedQueries& all, const Context& context, std::string_view name, Place place);
/// Reports a query that is asked for by rows other than its seekers.
bool expect_seekers(const NamedQuery& named, const Context& context, Table asking, Place place);

/// The tree leaf `Find`.
void add_find_leaf(const Setup& setup, const NamedQueries& all);
/// The commands `queries.run` and `queries.inspect`, and the monitor's panels.
void add_query_commands(const Setup& setup, const NamedQueries& all);
/// The command `queries.inspect_built_in`.
void add_built_in_command(const Setup& setup, const BuiltInQueries& all);

}  // namespace tumult::queries
