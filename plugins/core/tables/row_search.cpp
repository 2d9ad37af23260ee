// See row_search.hpp.
#include "row_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "conditions.hpp"

namespace tumult::tables {
namespace {

/// Summing up a table costs about as much as searching it this many times.
constexpr std::uint64_t searches_worth_summary = 32;

/// Adding zero makes -0 the same key as 0.
std::uint64_t key_of(double number) { return std::bit_cast<std::uint64_t>(number + 0.0); }

/// What lies on either side of the first `sign` that is outside brackets and quotes.
std::optional<std::array<std::string_view, 2>> sides_of(std::string_view text, std::string_view sign) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'' || text[at] == '"') at = std::min(text.find(text[at], at + 1), text.size() - 1);
    depth += (text[at] == '(' || text[at] == '[' ? 1 : 0) - (text[at] == ')' || text[at] == ']' ? 1 : 0);
    if (depth == 0 && text.substr(at).starts_with(sign))
      return std::array{trimmed(text.substr(0, at)), trimmed(text.substr(at + sign.size()))};
  }
  return {};
}

}  // namespace

/// Looks at one part of a condition.
class RowSearch::Reader {
 public:
  Reader(const Setup& setup, Place place, const Vocabulary& names, std::span<const tumult_column* const> written)
      : setup_(setup), place_(place), names_(names), written_(written) {}

  std::optional<RowSearch> equality(std::string_view part) const {
    auto sides = sides_of(part, "==");
    if (!sides) return {};
    if (column_named((*sides)[0]) == nullptr) std::ranges::reverse(*sides);
    const tumult_column* const column = column_named((*sides)[0]);
    if (column == nullptr || column->lanes > 1 || column->type == TUMULT_BOOL) return {};
    const bool is_key = column->type == TUMULT_SYMBOL || column->type == TUMULT_ID;
    const Program value = is_key || !is_written(column) ? of_subject((*sides)[1]) : Program{};
    if (!value || value.raw()->lanes > 1 || value.type() != (is_key ? column->type : std::uint32_t{TUMULT_F64}))
      return {};
    return RowSearch(setup_, column, value, {});
  }

  std::optional<RowSearch> vicinity(std::string_view part) const {
    constexpr std::string_view opening = "distance(";
    const auto sides = sides_of(part, sides_of(part, "<=") ? "<=" : "<");
    if (!sides || !(*sides)[0].starts_with(opening) || !(*sides)[0].ends_with(')')) return {};
    auto ends = sides_of((*sides)[0].substr(opening.size(), (*sides)[0].size() - opening.size() - 1), ",");
    if (!ends) return {};
    if (positions_named((*ends)[0]) == nullptr) std::ranges::reverse(*ends);
    const tumult_column* const column = positions_named((*ends)[0]);
    if (column == nullptr || is_written(column)) return {};
    Program centre = of_subject((*ends)[1]);
    if (centre && centre.type() == TUMULT_ID) centre = of_subject(join("(", (*ends)[1], ").position"));
    const Program radius = of_subject((*sides)[1]);
    const bool is_point = centre && centre.type() == TUMULT_F64 && centre.raw()->lanes == column->lanes;
    if (!is_point || !radius || radius.type() != TUMULT_F64 || radius.raw()->lanes > 1) return {};
    return RowSearch(setup_, column, centre, radius);
  }

 private:
  bool is_written(const tumult_column* column) const { return std::ranges::find(written_, column) != written_.end(); }

  const tumult_column* column_named(std::string_view name) const {
    if (name.starts_with("it.")) return names_.table.find(name.substr(3));
    const bool is_input = std::ranges::find(names_.inputs, name, &tumult_input::name) != names_.inputs.end();
    return is_input ? nullptr : names_.table.find(name);
  }

  const tumult_column* positions_named(std::string_view name) const {
    const tumult_column* const column = column_named(name == "it" ? "it.position" : name);
    return column != nullptr && column->type == TUMULT_F32 && (column->lanes == 2 || column->lanes == 3) ? column
                                                                                                         : nullptr;
  }

  /// False unless it has one value for all the rows, which shows by its compiling without their table.
  Program of_subject(std::string_view text) const {
    Vocabulary names = names_;
    names.table = {};
    names.flags |= TUMULT_COMPILE_QUIET | TUMULT_COMPILE_MAY_LACK_VALUE;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
      for (end = at; end < text.size() && is_name_letter(text[end]);) ++end;
      // Without the table, its column `time` would be taken for the clock.
      const std::string_view path = text.substr(at, end - at);
      if (column_named(path.substr(0, path.find('.'))) != nullptr) return {};
    }
    const Program program = Expressions(setup_).compile(Source(std::string(text), place_), names);
    return program && !program.random() ? program : Program{};
  }

  const Setup& setup_;
  Place place_;
  const Vocabulary& names_;
  std::span<const tumult_column* const> written_;
};

std::optional<RowSearch> RowSearch::of(const Setup& setup, Value where, const Vocabulary& names,
                                       std::span<const tumult_column* const> written) {
  const Reader reader(setup, where.place(), names, written);
  std::optional<RowSearch> found;
  for (const std::string_view part : parts_of_condition(where.text())) {
    if (std::optional<RowSearch> search = reader.vicinity(part)) return search;
    // A constant is the same for every subject, and leaves more rows to test.
    if (found && !found->value_.constant()) continue;
    if (std::optional<RowSearch> search = reader.equality(part)) found = std::move(search);
  }
  return found;
}

RowSearch::RowSearch(const Setup& setup, const tumult_column* column, Program value, Program radius)
    : column_(column), value_(std::move(value)), radius_(std::move(radius)), axes_(radius_ ? Axes(setup) : Axes()) {
  if (column->type == TUMULT_SYMBOL || column->type == TUMULT_ID)
    index_ = setup.kernel().use_index(setup.scope(), &column_, 1);
}

void RowSearch::prepare(const Call& call, Cache& cache, Row subjects) const {
  // Changes are counted only when a call ends, so one that may write the column cannot rely on them.
  const bool may_change = call.kernel().may_write(call.raw(), column_) != 0;
  // Rows that are not tested cannot fault, so the count starts again in each tick, whatever went before.
  const auto version =
      may_change ? std::nullopt : std::optional(std::pair(call.tick(), column_->changes + column_->table->changes));
  if (std::exchange(cache.version, version) != version || !version) {
    cache.searches = 0;
    cache.built = false;
  }
  cache.searches += subjects;
}

bool RowSearch::find(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const {
  if (cache.searches < searches_worth_summary && (index_ == nullptr || cache.version)) return false;
  if (index_ != nullptr) return find_by_index(call, subject, rows);
  return radius_ ? find_near(call, cache, subject, rows) : find_number(call, cache, subject, rows);
}

bool RowSearch::find_by_index(const Call& call, const Batch& subject, std::vector<Row>& rows) const {
  const bool is_id = column_->type == TUMULT_ID;
  const std::uint64_t key = is_id ? static_cast<tumult_id>(value_.value<Id>(call, subject))
                                  : static_cast<tumult_symbol>(value_.value<Symbol>(call, subject));
  // The index holds no empty cell, and the id of a row that has gone equals one.
  const bool is_empty =
      key == 0 || (is_id && (column_->target == nullptr || Table(column_->target).row(Id{key}) == no_row));
  if (is_empty || !value_.faults(call).empty()) return false;
  rows.clear();
  for (Row count = 0; (count = call.kernel().list_rows(index_, &key, rows.data(), rows.size())) > rows.size();)
    rows.resize(count);
  return true;
}

bool RowSearch::find_number(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const {
  const double number = value_.value(call, subject);
  if (!value_.faults(call).empty()) return false;
  // `==` rounds a literal to meet an f32. Where it would not round, `where` turns the candidates down.
  const std::uint64_t wanted = key_of(column_->type == TUMULT_F32 ? static_cast<float>(number) : number);
  if (!std::exchange(cache.built, true)) {
    cache.sorted.clear();
    visit_type(column_->type, [&]<class T>(T) {
      if constexpr (std::is_arithmetic_v<T>) {
        for (const T cell : Read<T>(column_).all())
          cache.sorted.emplace_back(key_of(static_cast<double>(cell)), static_cast<Row>(cache.sorted.size()));
      }
    });
    std::sort(cache.sorted.begin(), cache.sorted.end());
  }
  rows.clear();
  auto entry = std::lower_bound(cache.sorted.begin(), cache.sorted.end(), std::pair(wanted, Row{0}));
  for (; entry != cache.sorted.end() && entry->first == wanted; ++entry) rows.push_back(entry->second);
  return true;
}

bool RowSearch::find_near(const Call& call, Cache& cache, const Batch& subject, std::vector<Row>& rows) const {
  constexpr double farthest = 1e7;
  Vec3 centre{};
  value_.evaluate(call, subject, centre.data());
  centre = axes_.position_of(std::span(centre).first(value_.raw()->lanes == 2 ? 2 : 3));
  if (!value_.faults(call).empty()) return false;
  // It reaches a little too far, so that rounding never decides.
  const double reach =
      radius_.value(call, subject) * 1.001 + 1e-6 * (std::abs(centre[0]) + std::abs(centre[1]) + std::abs(centre[2]));
  if (!radius_.faults(call).empty() || !(reach > 0 && reach < farthest)) return false;
  if (!std::exchange(cache.built, true)) {
    const auto* const cells = static_cast<const float*>(column_->readable);
    cache.positions.assign(column_->table->rows, {});
    for (std::size_t row = 0; row < cache.positions.size(); ++row)
      cache.positions[row] = axes_.position_of({cells + row * column_->lanes, column_->lanes});
    if (!cache.neighbours) cache.neighbours.emplace(axes_);
    cache.neighbours->build(cache.positions, std::max(static_cast<float>(reach), 0.1F));
  }
  rows.clear();
  cache.neighbours->candidates(centre, static_cast<float>(reach), [&](std::span<const Neighbours::Entry> entries) {
    for (const Neighbours::Entry& entry : entries) {
      if (distance_squared(entry.position, centre) <= reach * reach) rows.push_back(entry.row);
    }
  });
  std::sort(rows.begin(), rows.end());
  return true;
}

}  // namespace tumult::tables
