// Reads a query from content.
#include <algorithm>
#include <cmath>
#include <set>
#include <tumult/math.hpp>
#include <tumult/unstable/one_or_list.hpp>

#include "query.hpp"

namespace tumult::queries {
namespace {

std::optional<std::size_t> self_input_of(const Vocabulary& names) {
  for (std::size_t index = 0; index < names.inputs.size(); ++index) {
    const tumult_input& input = names.inputs[index];
    if (std::string_view(input.name) == "self" && input.target != nullptr) return index;
  }
  return {};
}

class QueryCompiler {
 public:
  QueryCompiler(const Setup& setup, Value source, const Vocabulary& seekers, const tumult_query_options& options,
                CompiledQuery& query)
      : setup_(setup), source_(source), seekers_(seekers), options_(options), query_(query) {}

  bool compile() {
    query_.self_input = self_input_of(seekers_);
    query_.seeker_table = seeker_table_of(seekers_);
    query_.caller_inputs = seekers_.inputs;
    if (query_.seeker_table) setup_.rows_of(std::string(query_.seeker_table.name()));
    constexpr std::array<std::string_view, 4> picks{"best", "weighted", "nearest", "nearest_by_path"};
    query_.pick = static_cast<Pick>((std::ranges::find(picks, source_["pick"].text()) - picks.begin()) % picks.size());
    compile_candidates();
    if (!sound_) return false;
    compile_tests();
    set_budgets();
    query_.count = kept(Expressions(setup_).number(source_["count"], seekers_), source_["count"]);
    return sound_;
  }

 private:
  void refuse(Place place, const std::string& message) {
    setup_.error(place, message);
    sound_ = false;
  }

  Program kept(Program program, Value source) {
    sound_ = sound_ && (program || !source);
    return program;
  }

  void compile_candidates() {
    constexpr std::array kinds{"rows", "ring", "grid", "place"};
    if (std::ranges::count_if(kinds, [&](const char* kind) { return static_cast<bool>(source_[kind]); }) != 1) {
      return refuse(source_.place(),
                    "a query takes its candidates from exactly one of `rows`, `ring`, `grid` and `place`");
    }
    if (source_["within"] && !source_["rows"]) refuse(source_["within"].key_place(), "`within` limits only `rows`");
    if (!source_["rows"] || query_.pick == Pick::nearest_by_path) query_.navigation = Navigation(setup_);
    if (source_["rows"]) compile_rows(source_["rows"], source_["within"]);
    if (source_["ring"]) compile_ring(source_["ring"]);
    if (source_["grid"]) compile_grid(source_["grid"]);
    if (source_["place"]) compile_places(source_["place"]);
    if (source_["ring"] || source_["grid"] || source_["within"] || query_.pick >= Pick::nearest) {
      compile_centre(source_["around"]);
    } else if (source_["around"]) {
      refuse(source_["around"].key_place(),
             "`around` is the centre of a `ring`, a `grid`, `within` or a pick of the nearest, and there is none");
    }
  }

  void compile_rows(Value name, Value within) {
    const Table table = setup_.find_table(name.text());
    if (!table) {
      setup_.unknown(name.place(), "table", name.text());
      sound_ = false;
      return;
    }
    query_.table = setup_.rows_of(std::string(table.name())).raw();
    query_.row_positions = PositionColumn(table, query_.axes);
    if (!query_.row_positions && within)
      return refuse(within.place(), join(backquoted(table.name()), " has no `position` to be within"));
    if (!query_.row_positions && query_.pick >= Pick::nearest)
      return refuse(source_["pick"].place(), join(backquoted(table.name()), " has no `position` to be near"));
    const Program radius = kept(Expressions(setup_).number(within, seekers_), within);
    if (radius) query_.radii.push_back(radius);
    if (radius && options_.tree != nullptr && table.raw() == query_.seeker_table.raw()) {
      const double usual = radius.constant() ? std::clamp(radius.constant_number(), 0.0, 1e6) : 10;
      query_.agent_index = &AgentIndex::use(setup_, static_cast<float>(usual));
    } else if (query_.row_positions) {
      setup_.uses(query_.row_positions.raw(), TUMULT_READ);
    }
  }

  void compile_ring(Value ring) {
    for (const Value radius : one_or_list(ring["radius"])) {
      query_.radii.push_back(kept(Expressions(setup_).number(radius, seekers_), radius));
    }
    query_.turn = kept(Expressions(setup_).number(ring["turn"], seekers_), ring["turn"]);
    query_.along_paths = ring["along_paths"].flag();
    const auto count = static_cast<std::size_t>(ring["points"].integer());
    if (query_.radii.empty()) return refuse(ring.place(), "a ring needs a `radius`");
    if (count * query_.radii.size() > most_points) return refuse_size(ring);
    for (std::size_t point = 0; point < count; ++point) {
      const double angle = 2 * math::pi * static_cast<double>(point) / static_cast<double>(count);
      // Rounded, so that the points due east, south, west and north lie exactly on the axes.
      const auto lane = [](double value) { return static_cast<float>(std::round(value * 0x1p24) * 0x1p-24); };
      query_.points.push_back(query_.axes.position({lane(math::cos(angle)), lane(math::sin(angle))}));
    }
    seek_footing();
  }

  void compile_grid(Value grid) {
    const double spacing = grid["spacing"].number();
    const double steps = grid["radius"].number() / spacing + 1e-9;
    if (!(math::pi * steps * steps <= most_points)) return refuse_size(grid);
    const int reach = static_cast<int>(steps);
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        if (x * x + y * y > steps * steps) continue;
        query_.points.push_back(
            query_.axes.position({static_cast<float>(x * spacing), static_cast<float>(y * spacing)}));
      }
    }
    seek_footing();
  }

  void refuse_size(Value shape) {
    refuse(shape.place(), join("this gives each seeker more than ", std::to_string(most_points), " points"));
  }

  /// On a level with heights, a point is made at its centre's height and must first be moved onto the ground.
  void seek_footing() {
    constexpr float metres = 2;
    if (query_.navigation && query_.navigation.level().flat == 0) query_.footing_reach = metres;
  }

  /// Places may overlap, and a point that they share is one candidate.
  void compile_places(Value names) {
    query_.of_places = true;
    std::set<Vec3> seen;
    for (const Value name : one_or_list(names)) {
      const std::uint32_t place = query_.navigation.expect_place(setup_, name.text(), name.place());
      sound_ = sound_ && place != TUMULT_NO_PLACE;
      for (std::uint32_t point = 0; sound_ && point < query_.navigation.places()[place].points; ++point) {
        const Vec3 position = query_.navigation.point_of(place, point);
        if (seen.insert(position).second) query_.points.push_back(position);
      }
    }
  }

  void compile_centre(Value given) {
    const bool has_position = query_.seeker_table && PositionColumn(query_.seeker_table);
    if (!given && !has_position) {
      return refuse(source_.place(), "this query has no seeker with a `position`, so it needs `around`");
    }
    if (!given && !query_.self_input) {
      query_.centre_positions = PositionColumn(query_.seeker_table, query_.axes);
      return setup_.uses(query_.centre_positions.raw(), TUMULT_READ_OWN);
    }
    const std::string own = "self";
    const Source fallback(own, source_.place());
    const Value source = given ? given : Value(fallback);
    query_.around = kept(Expressions(setup_).compile(source, seekers_), source);
    if (!query_.around) return;
    const tumult_program& centre = *query_.around.raw();
    if (centre.type == TUMULT_F64 && (centre.lanes == 2 || centre.lanes == 3)) return;
    if (centre.target != nullptr) query_.centre_positions = PositionColumn(Table(centre.target), query_.axes);
    if (query_.centre_positions) return setup_.uses(query_.centre_positions.raw(), TUMULT_READ);
    refuse(source.place(), join(backquoted(source.text()), " is neither a position nor a row that has one"));
  }

  /// Tests run over candidates' rows, or for points over their seekers'.
  Vocabulary pair_names() const {
    const Table rows(query_.table);
    Vocabulary names = seekers_;
    if (rows) names.table = rows;
    names.create = {};
    names.inputs.insert(
        names.inputs.begin(),
        {rows ? row_input<Id>("candidate", rows) : row_input<Vec3>("candidate"), row_input<Id>(TUMULT_RANDOM_KEY),
         row_input<Id>(rows && seekers_.table && !query_.self_input ? "self" : "", seekers_.table),
         row_input<float>(query_.along_paths ? "walked" : "")});
    if (!names.input_names.empty()) names.input_names.insert(names.input_names.begin(), first_caller_input, nullptr);
    return names;
  }

  /// Whether an expression of a candidate row may name the seeker's columns without saying `self`.
  bool may_imply_seeker(Value source) const {
    if (query_.table == nullptr) return true;
    if (!query_.seeker_table || query_.seeker_table.raw() == query_.table) return false;
    return seekers_.resolve ||
           !Expressions(setup_).compile(
               source, {.table = Table(query_.table), .flags = TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET});
  }

  /// An input that the text does not spell out need not be filled.
  PairProgram compile_pair(const Setup& pairs, Value source, const Vocabulary& names, std::uint32_t type) {
    PairProgram made{kept(Expressions(pairs).compile(source, names, type), source)};
    for (std::size_t input = 0; made && input < names.inputs.size(); ++input) {
      const std::string_view name = names.inputs[input].name;
      const bool spelt = !name.empty() && source.text().find(name) != std::string_view::npos;
      if (spelt || (input == random_key_input && made.program.random()) || (name == "self" && may_imply_seeker(source)))
        made.inputs.push_back(input);
    }
    return made;
  }

  static bool is_costly(const PairProgram& made) {
    return made && (made.program.raw()->flags & TUMULT_PROGRAM_COSTLY) != 0;
  }

  void add_filter(const PairProgram& test, Value source) {
    if (!test) return;
    // It may be moved only past others that are common too, since an earlier test may be guarding it.
    const bool common = query_.table != nullptr && test.inputs.empty() && query_.cheap_filters.empty();
    std::vector<Filter>& cheap = common ? query_.common_filters : query_.cheap_filters;
    (is_costly(test) ? query_.costly_filters : cheap).push_back({test, query_.failure_texts.size()});
    query_.failure_texts.push_back(join("failed ", backquoted(source.text())));
    constexpr std::size_t longest_quoted = 20;
    const std::string numbered = join("failed test ", std::to_string(query_.failure_texts.size() - first_test_failure));
    query_.verdict_texts.push_back(source.text().size() <= longest_quoted ? query_.failure_texts.back() : numbered);
  }

  void compile_where(const Setup& pairs, Value source) {
    Vocabulary names{Table(query_.table), std::vector(seeker_input, input<Id>(""))};
    names.inputs.push_back(row_input<Id>("seeker", query_.seeker_table));
    const PairProgram test{kept(Expressions(pairs).condition(source, names), source), {seeker_input}};
    add_filter(test, source);
    // It comes before the query's own costly tests.
    if (is_costly(test))
      std::rotate(query_.costly_filters.begin(), query_.costly_filters.end() - 1, query_.costly_filters.end());
  }

  void compile_tests() {
    const Setup pairs = setup_.part();
    if (query_.table != nullptr) {
      setup_.inherit_any_row(pairs.scope());
    } else {
      setup_.inherit(pairs.scope());
    }
    Vocabulary names = pair_names();
    // A point that cannot be stood on must not use up the budget.
    if (query_.table == nullptr && query_.navigation && query_.footing_reach == 0 && !query_.along_paths)
      (source_["budget"] ? query_.cheap_filters : query_.costly_filters).emplace_back();
    for (const Value test : one_or_list(source_["if"])) add_filter(compile_pair(pairs, test, names, TUMULT_BOOL), test);
    if (options_.where != nullptr) compile_where(pairs, Value(options_.where));
    query_.score_above = compile_pair(pairs, source_["score_above"], names, TUMULT_F64);
    if (query_.pick == Pick::weighted) {
      const std::string text = "random()";
      Vocabulary keyed = names;
      keyed.stream_key = Symbol{static_cast<tumult_symbol>(names.stream_key) +
                                static_cast<tumult_symbol>(setup_.path_of(source_["pick"]))};
      query_.random = compile_pair(pairs, Source(text, source_["pick"].place()), keyed, TUMULT_F64);
    }
    names.flags |= TUMULT_COMPILE_MAY_LACK_VALUE;
    query_.score = compile_pair(pairs, source_["score"], names, TUMULT_F64);
    query_.score_place = source_["score"].place();
  }

  /// A tick too short to hide a burst of work gets an allowance of candidates, by how dear each is likely to be.
  void set_budgets() {
    constexpr double short_tick = 0.1;
    constexpr double cheap_per_second = 480'000;
    const bool finds_paths = query_.pick == Pick::nearest_by_path || query_.along_paths;
    const bool tests_dearly = !query_.costly_filters.empty() || query_.footing_reach != 0;
    if (source_["budget"] && (!query_.costly_filters.empty() || query_.pick == Pick::nearest_by_path))
      query_.budget = static_cast<Row>(std::min<std::int64_t>(source_["budget"].integer(), UINT32_MAX));
    if (source_["per_tick"]) {
      query_.per_tick = static_cast<std::size_t>(source_["per_tick"].integer());
    } else if (setup_.dt() < short_tick) {
      const double dearness = finds_paths || is_costly(query_.score) ? 64 : (tests_dearly ? 8 : 1);
      query_.per_tick = static_cast<std::size_t>(std::max(std::round(setup_.dt() * cheap_per_second / dearness), 1.0));
    }
  }

  Setup setup_;
  Value source_;
  const Vocabulary& seekers_;
  const tumult_query_options& options_;
  CompiledQuery& query_;
  bool sound_ = true;
};

}  // namespace

std::vector<Field> query_fields() {
  return {
      {"rows", "text", "The table whose rows are the candidates", optional},
      {"within", "expression", "With `rows`: only those this many metres from the centre, or nearer", optional},
      {"ring",
       "object",
       "Candidates on circles about the centre",
       optional,
       {{"radius", "expression or list of expression", "In metres, for each circle"},
        {"points", "integer 1..10000", "How many on each circle", "16"},
        {"turn", "expression", "How far round the first point lies, in whole turns", optional},
        {"along_paths", "bool", "Whether the radius is walked, along the path toward each point", "false"}}},
      {"grid",
       "object",
       "Candidates on a square grid about the centre",
       optional,
       {{"radius", "number 0..", "How far it reaches, in metres"},
        {"spacing", "number 0.001..", "Metres between points", "1"}}},
      {"place", "text or list of text", "The places whose standing points are the candidates", optional},
      {"around", "expression", "The centre, as a position or a row; by default the seeker", optional},
      {"if", "expression or list of expression", "Tests that a candidate must pass", optional},
      {"score", "expression", "How good a candidate is", optional},
      {"score_above", "expression", "A candidate's score must be higher than this", optional},
      {"pick", "one of best|weighted|nearest|nearest_by_path",
       "Take the highest scores, draw with them as weights, or take the highest less the metres from the centre",
       "best"},
      {"count", "expression", "The most to pick for each seeker; by default 1", optional},
      {"budget", "integer 1..", "The most candidates of each seeker on which costly tests are tried", optional},
      {"per_tick", "integer 1..",
       "How many candidates a tree's leaf looks at in a tick before other agents must wait; by default a number that "
       "suits the query if the tick is under 0.1 s",
       optional}};
}

Table seeker_table_of(const Vocabulary& seekers) {
  const std::optional<std::size_t> self = self_input_of(seekers);
  return self ? Table(seekers.inputs[*self].target) : seekers.table;
}

bool compile_query(const Setup& setup, Value source, const Vocabulary& seekers, const tumult_query_options& options,
                   CompiledQuery& query) {
  return QueryCompiler(setup, source, seekers, options, query).compile();
}

}  // namespace tumult::queries
