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
  const auto picks = run_query(query, call, seeker);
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
  Inspection(const CompiledQuery& query, const Call& call, const Batch& seeker)
      : query_(query), call_(call), picked_(run_query(query, call, seeker, &verdicts_).size()) {
    const auto failed = std::stable_partition(verdicts_.begin(), verdicts_.end(),
                                              [](const Verdict& each) { return each.failure.empty(); });
    passed_ = static_cast<std::size_t>(failed - verdicts_.begin());
    std::ranges::sort(failed, verdicts_.end(), {}, [](const Verdict& each) { return each.candidate.number; });
  }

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

  std::string name(const Candidate& candidate) const {
    if (query_.table == nullptr) {
      const Vec2 ground = query_.axes.ground(candidate.position);
      return join(rounded(ground[0]), ", ", rounded(ground[1]));
    }
    const Table table(query_.table);
    const Read<Symbol> names(table.find("name"));
    if (names && names.raw()->type == TUMULT_SYMBOL && names.lanes(candidate.row)[0] != Symbol::none) {
      return std::string(call_.text(names.lanes(candidate.row)[0]));
    }
    return join("#", std::to_string(static_cast<tumult_id>(table.id(candidate.row))));
  }

  void write_row(Json& out, std::size_t at) const {
    const Verdict& each = verdicts_[at];
    out.array([&] {
      out.value(name(each.candidate));
      if (each.scored && std::isfinite(each.candidate.score)) {
        out.value(each.candidate.score);
      } else {
        out.value(nullptr);
      }
      out.value(verdict(at));
    });
  }

  void write_shape(Json& out, std::size_t at) const {
    const Candidate& candidate = verdicts_[at].candidate;
    const char* colour = 2 * at < passed_ ? "teal" : "blue";
    if (at < picked_) colour = "green";
    if (at >= passed_) colour = "red";
    out.object([&] {
      out.field("shape", "point").key("at").list(query_.axes.ground(candidate.position));
      out.field("colour", colour).field("label", at < passed_ ? rounded(candidate.score) : std::string(verdict(at)));
    });
  }

  const CompiledQuery& query_;
  const Call& call_;
  std::vector<Verdict> verdicts_;
  std::size_t picked_;
  std::size_t passed_ = 0;
};

}  // namespace

void add_query_commands(const Setup& setup, const NamedQueries& all) {
  const std::vector<Field> params{{"query", "name of query", "Which query"},
                                  {"id", "any", "The seeker's id or name, if the query has `for`", optional}};
  setup.query({"queries.run", "What a query picks now, best first", params},
              [&all](Call& call, Value given, Json& out) {
                const auto [query, seeker] = query_given(all, call, given);
                answer_picks(query, call, seeker, out);
              });
  setup.query({"queries.inspect", "Each candidate of a query, with its score or the test that it failed", params},
              [&all](Call& call, Value given, Json& out) {
                const auto [query, seeker] = query_given(all, call, given);
                const Inspection inspection(query, call, seeker);
                out.object([&] { inspection.write(out); });
              });
  for (const NamedQuery& named : all) {
    setup.view([&](Json& view) {
      view.field("kind", "panel").field("name", named.name()).field("command", "queries.inspect");
      if (!named.seekers().empty()) view.field("table", named.seekers());
      view.object("with", [&] { view.field("query", named.name()); });
    });
  }
}

}  // namespace tumult::queries
