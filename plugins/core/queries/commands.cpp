// Runs a named query for a game, or shows its workings to a designer.
#include <algorithm>
#include <cmath>
#include <tumult/unstable/queries.hpp>
#include <utility>

#include "named.hpp"

namespace tumult::queries {
namespace {

/// The query and the seeker that a command gives. It is refused if they do not go together.
std::pair<const CompiledQuery&, Batch> query_given(const NamedQueries& all, const Call& call, Value params) {
  const NamedQuery& named = *std::ranges::find(all, params["query"].text(), &NamedQuery::name);
  const Table seekers = named.query->seeker_table;
  if (static_cast<bool>(params["id"]) != static_cast<bool>(seekers)) {
    throw Error(join("the query ", backquoted(named.name()),
                     seekers ? join(" needs the `id` of a row of ", backquoted(seekers.name()))
                             : " has no seeker, so it takes no `id`"));
  }
  const Row row = seekers ? call.row_given(seekers, params["id"]) : 0;
  require(row != no_row ? TUMULT_OK : TUMULT_REFUSED);
  return {*named.query, Batch::of(row)};
}

std::string as_sentence(std::string text) {
  text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text + ".";
}

void answer_picks(const CompiledQuery& query, const Call& call, const Batch& seeker, Json& out) {
  const auto picks = picks_of(run_query(query, call, {.seekers = seeker.raw()}));
  out.object([&] {
    out.array("picks", [&] {
      for (const tumult_pick& pick : picks) {
        out.object([&] {
          if (query.table != nullptr) out.field("id", pick.id);
          if (query.table == nullptr || query.row_positions) out.key("position").list(position_of(pick));
          out.field("score", pick.score);
        });
      }
    });
    out.field("text", as_sentence(explain_query(query, call)));
  });
}

/// Every candidate of one seeker: those that passed, best first, and then the rest.
class Inspection {
 public:
  /// `run()` runs the query. If it does so more than once, the last run is shown.
  template <class Run>
  Inspection(const CompiledQuery& query, const Call& call, Run run) : query_(query), call_(call) {
    std::optional<std::vector<Verdict>> seen;
    QueryMemory& memory = query.memory[call];
    memory.verdicts = &seen;
    const tumult_status status = run();
    memory.verdicts = nullptr;
    require(status);
    if (!seen) return;
    ran_ = true;
    verdicts_ = std::move(*seen);
    picked_ = memory.picks.size();
    const auto failed = std::stable_partition(verdicts_.begin(), verdicts_.end(),
                                              [](const Verdict& each) { return each.failure.empty(); });
    passed_ = static_cast<std::size_t>(failed - verdicts_.begin());
    std::stable_sort(failed, verdicts_.end(), [](const Verdict& one, const Verdict& other) {
      return std::pair(one.row, one.position) < std::pair(other.row, other.position);
    });
  }

  bool ran() const { return ran_; }

  void write(Json& out) const {
    constexpr std::size_t most_rows = 100;
    constexpr std::size_t most_shapes = 2000;
    const bool placed = query_.table == nullptr || query_.row_positions;
    out.field("text", as_sentence(explain_query(query_, call_)));
    out.object("table", [&] {
      out.key("columns").list(std::array{"candidate", "score", "verdict"});
      out.array("rows", [&] {
        for (std::size_t at = 0; at < std::min(verdicts_.size(), most_rows); ++at) write_row(out, at);
      });
      if (picked_ > 0) out.field("chosen", 0);
      out.array("dimmed", [&] {
        for (std::size_t at = passed_; at < std::min(verdicts_.size(), most_rows); ++at) out.value(at);
      });
    });
    out.array("shapes", [&] {
      for (std::size_t at = 0; placed && at < std::min(verdicts_.size(), most_shapes); ++at) write_shape(out, at);
    });
  }

 private:
  static std::string rounded(double number) { return Json().value(std::round(number * 100) / 100 + 0.0).text(); }

  std::string_view verdict(std::size_t at) const {
    if (at >= passed_) return verdicts_[at].failure;
    return at < picked_ ? "picked" : "passed";
  }

  std::string name(const Verdict& candidate) const {
    if (query_.table == nullptr) {
      const Vec2 ground = query_.axes.ground(candidate.position);
      return join(rounded(ground[0]), ", ", rounded(ground[1]));
    }
    const Table table(query_.table);
    const Read<Symbol> names(table.find("name"));
    if (names && names.raw()->type == TUMULT_SYMBOL && names.lanes(candidate.row)[0] != Symbol::none) {
      return std::string(call_.text(names.lanes(candidate.row)[0]));
    }
    return join("#", std::to_string(static_cast<std::uint32_t>(table.id(candidate.row))));
  }

  void write_row(Json& out, std::size_t at) const {
    const Verdict& each = verdicts_[at];
    out.array([&] {
      out.value(name(each));
      if (each.score && std::isfinite(*each.score)) {
        out.value(*each.score);
      } else {
        out.value(nullptr);
      }
      out.value(verdict(at));
    });
  }

  void write_shape(Json& out, std::size_t at) const {
    const Verdict& candidate = verdicts_[at];
    const char* colour = 2 * at < passed_ ? "teal" : "blue";
    if (at < picked_) colour = "green";
    if (at >= passed_) colour = "red";
    out.object([&] {
      out.field("shape", "point").key("at").list(query_.axes.ground(candidate.position));
      out.field("colour", colour);
      if (at < passed_) out.field("label", rounded(candidate.score.value_or(0)));
    });
  }

  const CompiledQuery& query_;
  const Call& call_;
  std::vector<Verdict> verdicts_;
  bool ran_ = false;
  std::size_t picked_ = 0;
  std::size_t passed_ = 0;
};

/// The answer is empty if the seeker has no use for the query now.
void inspect_built_in(const std::vector<BuiltInQuery>& uses, const Call& call, Value params, Json& out) {
  const Table seekers = uses.front().query->seeker_table;
  const Row row = call.row_given(seekers, params["id"]);
  require(row != no_row ? TUMULT_OK : TUMULT_REFUSED);
  std::int64_t left = params["use"].integer();
  out.object([&] {
    for (const BuiltInQuery& use : uses) {
      if (use.tree != Symbol::none && Read<Symbol>(seekers.find("tree"))[row] != use.tree) continue;
      const Inspection inspection(*use.query, call,
                                  [&] { return use.options.rehearse(use.options.self, call.raw(), row); });
      if (inspection.ran() && --left == 0) return inspection.write(out);
    }
  });
}

/// Whether only trees run the query, and the seeker's is not one of them.
bool is_for_other_trees(const NamedQuery& named, const Batch& seeker) {
  const auto& [trees, others] = *named.users;
  if (others || trees.empty() || named.seekers().empty()) return false;
  const Read<Symbol> tree(named.query->seeker_table.find("tree"));
  return tree && std::ranges::find(trees, tree[seeker[0]]) == trees.end();
}

}  // namespace

void add_built_in_command(const Setup& setup, const BuiltInQueries& all) {
  setup.query({"queries.inspect_built_in",
               "As queries.inspect, for the queries behind FindNearest, Flee and the choice of a spot",
               {{"query", "text", "`FindNearest`, `Flee` or `Spot`"},
                {"id", "any", "The agent's id or name"},
                {"use", "integer 1..", "Which of the leaves of that name in its tree", "1"}}},
              [&all](Call& call, Value given, Json& out) {
                const auto found = all.find(given["query"].text());
                if (found != all.end()) return inspect_built_in(found->second, call, given, out);
                call.unknown(given["query"].place(), "built-in query", given["query"].text(), all,
                             [](const auto& each) { return each.first; });
              });
}

void add_query_commands(const Setup& setup, const NamedQueries& all) {
  const std::vector<Field> params{{"query", "name of query", "Which query"},
                                  {"id", "any", "The seeker's id or name, if the query has `for`", optional}};
  setup.query({"queries.run", "What a query picks now, best first", params},
              [&all](Call& call, Value given, Json& out) {
                const auto [query, seeker] = query_given(all, call, given);
                answer_picks(query, call, seeker, out);
              });
  std::vector<Field> inspecting = params;
  inspecting.push_back(
      {"if_used", "bool", "Whether to answer with nothing if only other trees than the seeker's run it", "false"});
  setup.query({"queries.inspect", "Each candidate of a query, with its score or the test that it failed", inspecting},
              [&all](Call& call, Value given, Json& out) {
                const auto asked = query_given(all, call, given);
                const NamedQuery& named = *std::ranges::find(all, given["query"].text(), &NamedQuery::name);
                if (given["if_used"].flag() && is_for_other_trees(named, asked.second)) return void(out.raw("{}"));
                const Inspection inspection(asked.first, call, [&] {
                  return guard(call.raw(), [&] { run_query(asked.first, call, {.seekers = asked.second.raw()}); });
                });
                out.object([&] { inspection.write(out); });
              });
  for (const NamedQuery& named : all) {
    setup.view([&](Json& view) {
      view.field("kind", "panel").field("name", named.name()).field("command", "queries.inspect");
      // A seeker may never run it, so it waits below what the seeker is doing.
      if (!named.seekers().empty()) view.field("table", named.seekers()).field("closed", true);
      view.object("with", [&] { view.field("query", named.name()).field("if_used", true); });
    });
  }
}

}  // namespace tumult::queries
