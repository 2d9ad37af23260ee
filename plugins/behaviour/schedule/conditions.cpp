// Compiles conditions, and keeps their history in a table.
#include "conditions.hpp"

namespace tumult::schedule {

PlanConditions::PlanConditions(Setup& setup)
    : typed_(
          setup.setting({"conditions", "map of expression",
                         "Conditions on globals and on a row of `people`, by name, for the `if` of entries.", "{}"})),
      table_(
          setup.spawns(setup.table("conditions", "What plans depend on.", {.flags = TUMULT_PRIVATE | TUMULT_FIXED}))),
      name_(setup.column<Symbol>(table_, "name", "Its name, or its text.")),
      holds_(setup.column<bool>(table_, "holds", "Whether it holds.")),
      changes_(setup.column<Changes>(table_, "changes", "When it last changed, latest first.")) {}

void PlanConditions::connect(ContentReader& reader) {
  for (const Value typed : typed_) add(reader, typed.key(), typed);
}

std::uint32_t PlanConditions::add(ContentReader& reader, std::string_view name, Value source) {
  const Expressions expressions(reader.context());
  const bool on_person = !expressions.condition(source, {.flags = TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET});
  const Program program =
      expressions.condition(source, {.table = on_person ? reader.context().find_table("people") : Table()});
  if (!program) reader.fail();
  all_.push_back({reader.context().intern(name), program, on_person});
  return named_[all_.back().name] = static_cast<std::uint32_t>(all_.size() - 1);
}

std::uint32_t PlanConditions::find(Symbol name) const {
  const auto found = named_.find(name);
  return found != named_.end() ? found->second : no_index;
}

std::uint32_t PlanConditions::expect(ContentReader& reader, Value typed) {
  const std::uint32_t found = find(symbol(typed.text()));
  if (found != no_index) return found;
  if (!sealed_) return add(reader, typed.text(), typed);
  reader.unknown(typed.place(), "condition", typed.text(), all_, &PlanCondition::name);
  return no_index;
}

void PlanConditions::make_rows(Call& call) const {
  for (const PlanCondition& condition : all_) {
    const Row row = call.spawn(table_);
    name_[row] = condition.name;
    changes_[row].fill(long_ago);
  }
}

void PlanConditions::start(Call& call) {
  for (Row row = 0; row < all_.size(); ++row) holds_[row] = !all_[row].on_person && all_[row].program.holds(call);
}

void PlanConditions::restore() {
  for (Row row = 0; row < table_.rows(); ++row) {
    const std::uint32_t index = find(name_[row]);
    if (index == no_index) continue;
    all_[index].row = row;
    all_[index].holds = holds_[row];
    all_[index].changes = changes_[row];
  }
  if (std::ranges::any_of(all_, [&](const PlanCondition& each) { return each.row >= table_.rows(); }))
    throw Error("the save lacks a condition");
}

bool PlanConditions::update(Call& call, Moment when, const std::function<void(std::uint32_t, Moment)>& forgetting) {
  bool changed = false;
  for (PlanCondition& condition : all_) {
    if (condition.on_person || condition.program.holds(call) == condition.holds) continue;
    changed = true;
    Changes& changes = condition.changes;
    if (changes.back() != long_ago) forgetting(static_cast<std::uint32_t>(&condition - all_.data()), changes.back());
    std::rotate(changes.begin(), changes.end() - 1, changes.end());
    changes.front() = when;
    condition.holds = !condition.holds;
    holds_[condition.row] = condition.holds;
    changes_[condition.row] = changes;
  }
  return changed;
}

bool PlanConditions::holds(std::uint32_t condition, Moment when) const {
  bool held = all_[condition].holds;
  for (const Moment change : all_[condition].changes) {
    if (change <= when) break;
    held = !held;
  }
  return held;
}

Moment PlanConditions::next_change(std::uint32_t condition, Moment when) const {
  Moment next = forever;
  for (const Moment change : all_[condition].changes) {
    if (change > when) next = change;
  }
  return next;
}

Moment PlanConditions::last_change(std::uint32_t condition, Moment when) const {
  for (const Moment change : all_[condition].changes) {
    if (change <= when) return change;
  }
  return long_ago;
}

}  // namespace tumult::schedule
