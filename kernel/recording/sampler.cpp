#include "recording/sampler.hpp"

#include <cmath>
#include <utility>

#include "bytes.hpp"
#include "commands/dispatch.hpp"

namespace tumult::kernel {
namespace {

constexpr Row most_rows_of_some_columns = 1000;
constexpr Row most_sampled_rows = 200;
constexpr std::size_t most_remembered_subjects = 100'000;

}  // namespace

Sampler::Sampler(World& world, std::function<void(std::string_view)> write)
    : world_(world),
      write_(std::move(write)),
      rounds_{{{&Sampler::take_columns, 3e6, 1000},
               {&Sampler::take_queries, 1e6, 200},
               {&Sampler::take_tables, 1e6, 60},
               {&Sampler::take_row_queries, 3e6, 100}}},
      first_tick_(world.clock.tick) {
  for (const ViewStore& view : world.registry.views) add_subject(view.members);
}

void Sampler::sample_due() {
  for (Round& round : rounds_) {
    if (world_.clock.tick >= round.due) take(round);
  }
}

void Sampler::sample_all() {
  for (Round& round : rounds_) take(round);
}

void Sampler::make_room() {
  for (Round& round : rounds_) round.budget /= 8;
}

void Sampler::start_again() {
  first_tick_ = world_.clock.tick;
  checksums_.clear();
  sample_all();
}

void Sampler::take(Round& round) {
  written_ = 0;
  (this->*round.take)();
  // A run may stop long before the scenario's duration or go on past it, so its length is guessed from its past.
  const auto past = static_cast<double>(world_.clock.tick - first_tick_);
  double length = std::max(4 * past, 600.0);
  if (const Value duration = world_.scenario["duration"])
    length = std::min(length, duration.number() / world_.seconds(1));
  const double share = std::max(static_cast<double>(written_) / round.budget, 1 / round.most_rounds);
  round.due = world_.clock.tick + static_cast<Tick>(std::ceil(std::max(length, past) * share));
}

void Sampler::take_columns() {
  for (const ViewSubject& subject : subjects_) {
    if (subject.table == nullptr || !subject.query.empty()) continue;
    read_table(subject.table->name, subject.columns,
               subject.columns.empty() ? most_sampled_rows : most_rows_of_some_columns);
  }
}

void Sampler::take_queries() {
  for (const ViewSubject& subject : subjects_) {
    if (subject.table == nullptr) ask(subject);
  }
}

void Sampler::take_tables() {
  for (const TableStore* table : world_.store.tables()) read_table(table->name, {}, most_sampled_rows);
}

void Sampler::take_row_queries() {
  for (const ViewSubject& subject : subjects_) {
    if (subject.table == nullptr || subject.query.empty()) continue;
    for (Row row = 0; row < std::min(subject.table->rows, most_sampled_rows); ++row)
      ask(subject, subject.table->ids[row]);
  }
}

void Sampler::add_subject(Value view) {
  ViewSubject subject;
  for (const Value member : view) {
    if (TableStore* table = world_.store.find(member.text())) subject.table = table;
    if (member.is_map()) subject.params = member;
    const auto command = world_.registry.commands.find(member.text());
    if (command == world_.registry.commands.end()) continue;
    if (command->second.changes_state) return;
    subject.query = member.text();
  }
  const auto add_column = [&subject](Value name) {
    if (subject.table != nullptr && subject.table->find(name.text()) != nullptr) subject.columns.insert(name.text());
  };
  for (const Value member : view) {
    if (member.key() == "setting") continue;
    add_column(member);
    for (const Value item : member) add_column(item);
  }
  if (subject.table != nullptr || !subject.query.empty()) subjects_.push_back(std::move(subject));
}

void Sampler::read_table(std::string_view table, const std::set<std::string_view>& columns, Row limit) {
  Json params;
  params.object([&] {
    params.field("table", table).field("limit", limit);
    if (!columns.empty()) params.key("columns").list(columns);
  });
  if (const auto rows = query("world.read", params)) {
    keep(params.text(), Json().field("table", table).key("answer").raw(*rows).text());
  }
}

void Sampler::ask(const ViewSubject& subject, tumult_id id) {
  Json about;
  if (id != 0) about.field("id", id);
  Json params = about;
  for (const Value each : subject.params) params.field(each.key(), each);
  if (const auto answer = query(subject.query, Json().raw(join("{", params.text(), "}")))) {
    if (subject.params) about.field("with", subject.params);
    const std::string asked = about.field("command", subject.query).text();
    keep(asked, about.key("answer").raw(*answer).text());
  }
}

std::optional<std::string> Sampler::query(std::string_view command, const Json& params) {
  try {
    Arena arena;
    return run_command(world_, command, read_json(arena, params.text()));
  } catch (const Error&) {
    // A view of something that is not there is left out, here as on the page.
    return std::nullopt;
  }
}

void Sampler::keep(const std::string& subject, std::string_view members) {
  if (checksums_.size() > most_remembered_subjects) checksums_.clear();
  const std::uint64_t sum = checksum(members);
  if (std::exchange(checksums_[subject], sum) == sum) return;
  written_ += members.size();
  write_(members);
}

}  // namespace tumult::kernel
