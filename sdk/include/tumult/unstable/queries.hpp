// Running queries from C++. Compile in connect; the scenario must load the plugin `queries`, or yours must need it.
//
//   cover = Query(setup, config["cover"], {.table = agents});
//   for (const tumult_pick& pick : cover.run(call, Batch(call))) goal[call.begin() + pick.seeker] = position_of(pick);
#pragma once

#include <tumult/unstable/queries.h>

#include <functional>
#include <span>
#include <string>
#include <tumult/services/expressions.hpp>

namespace tumult {

inline Vec3 position_of(const tumult_pick& pick) { return std::to_array(pick.position); }
inline std::span<const tumult_pick> picks_of(const tumult_query_result& result) {
  return {result.picks, result.pick_count};
}

/// See tumult_query_options.
struct QueryOptions {
  std::string tree{};
  Value where{};
  const char* shown_as = nullptr;
  std::function<void(const Call& call, Row seeker)> rehearse{};
};

/// It is false, and must not be run, if its source was absent or at fault.
class Query {
 public:
  Query() = default;
  Query(const Setup& setup, Value source, const Vocabulary& seekers, QueryOptions options = {}) {
    if (!source) return;
    const auto found = setup.providers<tumult_queries>(TUMULT_QUERIES);
    if (found.empty()) {
      setup.error(source.place(), "a query needs the plugin `queries`: add it under `plugins`");
      return;
    }
    service_ = found.front();
    const tumult_vocabulary names = seekers.raw();
    auto& kept = setup.keep<QueryOptions>(std::move(options));
    const auto rehearse = [](void* self, tumult_call* call, Row seeker) {
      return guard(call, [&] { static_cast<QueryOptions*>(self)->rehearse(Call(call), seeker); });
    };
    const tumult_query_options raw{kept.tree.empty() ? nullptr : kept.tree.c_str(),
                                   kept.where ? kept.where.raw() : nullptr, kept.shown_as, rehearse, &kept};
    query_ = service_.functions->compile(service_.self, setup.scope(), source.raw(), &names, &raw);
  }
  /// A query that a plugin writes itself, in YAML. Its faults are reported at `place`.
  static Query built_in(const Setup& setup, const std::string& yaml, Place place, const Vocabulary& seekers,
                        QueryOptions options = {}) {
    return {setup, setup.parse_yaml(Source(yaml, place)), seekers, std::move(options)};
  }

  explicit operator bool() const { return query_ != nullptr; }
  /// Whose rows its candidates are; false if they are points.
  Table table() const { return Table(query_->table); }
  /// How to name a pick in other expressions, given its `id` or its `position` as the input's cell.
  tumult_input input(const char* name) const {
    return table() ? tumult::input<Id>(name, table()) : tumult::input<Vec3>(name);
  }

  /// The picks, by seeker and then best first. They last until this call next runs the query.
  std::span<const tumult_pick> run(const Call& call, const Batch& seekers = {}) const {
    return picks_of(ask(call, {.seekers = seekers.raw()}));
  }
  /// See tumult_query_request.
  tumult_query_result ask(const Call& call, const tumult_query_request& request) const {
    tumult_query_result result{};
    require(service_.functions->run(service_.self, call.raw(), query_, &request, &result));
    return result;
  }
  /// Straight after a run: what became of the candidates, as the reason for a refusal.
  std::string explain(const Call& call) const { return service_.functions->explain(service_.self, call.raw(), query_); }

 private:
  Provider<tumult_queries> service_;
  const tumult_query* query_ = nullptr;
};

}  // namespace tumult
