#include "recording/sampler.hpp"

#include <cmath>
#include <utility>

#include "bytes.hpp"
#include "commands/dispatch.hpp"

namespace tumult::kernel {
namespace {

constexpr Row most_sampled_dots = 1000;
constexpr Row most_sampled_rows = 200;
constexpr std::size_t most_remembered_subjects = 100'000;

}  // namespace

Sampler::Sampler(World& world, std::function<void(std::string_view)> write)
    : world_(world),
      write_(std::move(write)),
      rounds_{{{&Sampler::take_moving, 3e6, 1000},
               {&Sampler::take_layers, 1e6, 200},
               {&Sampler::take_tables, 1e6, 60},
               {&Sampler::take_panels, 3e6, 100}}},
      first_tick_(world.clock.tick) {}

void Sampler::sample_due() {
  for (Round& round : rounds_) {
    if (world_.clock.tick >= round.due) take(round);
  }
}

void Sampler::sample_all() {
  for (Round& round : rounds_) take(round);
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

void Sampler::take_moving() {
  for (const Value view : views("dots")) {
    std::set<std::string_view> columns;
    TableStore* const table = world_.store.find(view["table"].text());
    for (const char* key : {"position", "colour", "label", "facing", "shown"}) {
      if (table != nullptr && table->find(view[key].text()) != nullptr) columns.insert(view[key].text());
    }
    if (!columns.empty()) read_table(table->name, columns, most_sampled_dots);
  }
  for (const Value view : views("status")) read_table(view["table"].text(), {}, most_sampled_rows);
}

void Sampler::take_layers() {
  for (const Value view : views("grid")) ask(view["command"].text());
  for (const Value view : views("panel")) {
    if (!view["table"]) ask(view["command"].text());
  }
}

void Sampler::take_tables() {
  for (const TableStore* table : world_.store.tables()) read_table(table->name, {}, most_sampled_rows);
}

void Sampler::take_panels() {
  for (const Value view : views("panel")) {
    const TableStore* const table = world_.store.find(view["table"].text());
    for (Row row = 0; table != nullptr && row < std::min(table->rows, most_sampled_rows); ++row) {
      ask(view["command"].text(), table->ids[row]);
    }
  }
}

std::vector<Value> Sampler::views(std::string_view kind) const {
  std::vector<Value> found;
  for (const ViewStore& view : world_.registry.views) {
    if (view.members["kind"].text() == kind) found.push_back(view.members);
  }
  return found;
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

void Sampler::ask(std::string_view command, tumult_id id) {
  Json about;
  if (id != 0) about.field("id", id);
  Json params;
  if (const auto answer = query(command, params.raw(join("{", about.text(), "}")))) {
    const std::string subject = about.field("command", command).text();
    keep(subject, about.key("answer").raw(*answer).text());
  }
}

std::optional<std::string> Sampler::query(std::string_view command, const Json& params) {
  try {
    if (find_command(world_, command).changes_state) return std::nullopt;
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
