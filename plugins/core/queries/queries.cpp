// The plugin: the scenario's named queries, and the service through which other plugins run queries.
#include <algorithm>
#include <tumult/kinds/behaviour.hpp>
#include <tumult/plugin.hpp>
#include <tumult/unstable/vocabulary.hpp>

#include "named.hpp"

namespace tumult::queries {
namespace {

class QueryService {
 public:
  explicit QueryService(Setup& setup) {
    Field setting{"", "map of object", "Each query, by its name", "{}", query_fields()};
    setting.fields.insert(setting.fields.begin(), {"for", "text", "The table whose rows are its seekers", optional});
    setup.name_set("query");
    for (const Value source : setup.setting(setting)) {
      if (!source) continue;
      setup.name("query", source.key());
      named_.push_back({source, setup.part(), &setup.keep<CompiledQuery>(setup), &setup.keep<QueryUsers>()});
    }
    static constexpr tumult_queries functions{sizeof(functions), compile, run, explain};
    setup.part().provide(TUMULT_QUERIES, "queries", &functions, this);
    add_built_in_command(setup.part(), built_in_);
    if (!setup.config() && !setup.listing()) {
      setup.on_connect([this](Setup& own) { offer_find_unless_taken(own); }, TUMULT_STAGE_LINK);
      return;
    }
    add_find_leaf(setup.part(), named_);
    add_query_commands(setup.part(), named_);
    setup.on_connect([this](Setup&) { std::ranges::for_each(named_, compile_named); }, TUMULT_STAGE_COMPILE);
  }

 private:
  /// A world that has this plugin only because another needs it may have a `Find` of its own.
  void offer_find_unless_taken(const Setup& setup) const {
    const auto leaves = setup.providers<void>(TUMULT_BEHAVIOUR_ID);
    if (std::ranges::none_of(leaves, [](const auto& leaf) { return leaf.name == "Find"; }))
      add_find_leaf(setup.part(), named_);
  }

  static void compile_named(const NamedQuery& named) {
    const Table seekers = named.setup.find_table(named.seekers());
    if (named.source["for"] && !seekers)
      return named.setup.unknown(named.source["for"].place(), "table", named.seekers());
    compile_query(named.setup, named.source, {.table = seekers}, {}, *named.query);
  }

  /// A named query is compiled again for each user, whose seekers may come as rows or as the input `self`.
  const tumult_query* compile_use(const Setup& setup, Value source, const Vocabulary& seekers,
                                  const tumult_query_options& options) {
    if (source.is_map()) {
      source = setup.check(source, {"", "object", "", required, query_fields()});
    } else {
      const NamedQuery* const named = find_query(named_, setup, source.text(), source.place());
      if (named == nullptr || !expect_seekers(*named, setup, seeker_table_of(seekers), source.place())) return nullptr;
      source = named->source;
      if (options.tree != nullptr) {
        named->users->trees.push_back(symbol(options.tree));
      } else {
        named->users->others = true;
      }
    }
    auto& query = setup.keep<CompiledQuery>(setup);
    if (!source || !compile_query(setup, source, seekers, options, query)) return nullptr;
    if (options.shown_as != nullptr) show(setup, query, options);
    return &query;
  }

  void show(const Setup& setup, const CompiledQuery& query, const tumult_query_options& options) {
    std::vector<BuiltInQuery>& uses = built_in_[options.shown_as];
    uses.push_back({&query, options.tree != nullptr ? symbol(options.tree) : Symbol::none, options});
    if (uses.size() > 1) return;
    setup.view([&](Json& view) {
      view.field("kind", "panel").field("name", options.shown_as).field("command", "queries.inspect_built_in");
      view.field("table", query.seeker_table.name());
      view.object("with", [&] { view.field("query", options.shown_as); });
    });
  }

  static const tumult_query* compile(void* self, tumult_scope* scope, const tumult_value* source,
                                     const tumult_vocabulary* seekers, const tumult_query_options* options) {
    try {
      return static_cast<QueryService*>(self)->compile_use(Setup(scope), Value(source), borrow_vocabulary(seekers),
                                                           *options);
    } catch (const std::exception& error) {
      Context(scope).error(source->place, error.what());
      return nullptr;
    }
  }

  static tumult_status run(void* /*self*/, tumult_call* call, const tumult_query* query,
                           const tumult_query_request* request, tumult_query_result* result) {
    return guard(call, [&] { *result = run_query(*static_cast<const CompiledQuery*>(query), Call(call), *request); });
  }

  static const char* explain(void* /*self*/, tumult_call* call, const tumult_query* query) {
    return explain_query(*static_cast<const CompiledQuery*>(query), Call(call)).c_str();
  }

  NamedQueries named_;
  BuiltInQueries built_in_;
};

}  // namespace

const NamedQuery* find_query(const NamedQueries& all, const Context& context, std::string_view name, Place place) {
  const auto found = std::ranges::find(all, name, &NamedQuery::name);
  if (found != all.end()) return &*found;
  context.unknown(place, "query", name);
  return nullptr;
}

bool expect_seekers(const NamedQuery& named, const Context& context, Table asking, Place place) {
  if (named.seekers().empty() || (asking && asking.name() == named.seekers())) return true;
  context.error(place, join("the query ", backquoted(named.name()), " is for a row of ", backquoted(named.seekers()),
                            ", and there is none here"));
  return false;
}

}  // namespace tumult::queries

TUMULT_PLUGIN("queries", tumult::queries::QueryService,
              "Finds the best row or point: cover, a target, a place to spawn", "expressions")
