// Each leaf first offers its whole batch to the game's plugin, or to a recording of it. If neither answers, it asks.
#include "host_leaf.hpp"

#include <tumult/unstable/updates.hpp>

namespace tumult::trees {

namespace {

class HostAction : public HostLeaf {
 public:
  HostAction(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared, const Requests& requests)
      : HostLeaf(builder, game, declared, requests, false) {}

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    RowList resumed = run.list(rows);
    RowList fresh = run.list(rows);
    run.split(running_, rows, resumed, fresh);
    std::uint8_t* const statuses = run.scratch.bytes(rows.size());
    const auto settle = [&](Rows part, bool answered) {
      if (!answered) return RequestLeaf::on_tick(run, part, exits);
      for (std::size_t at = 0; at < part.size(); ++at) take(run, part[at], statuses[at], exits);
    };
    std::memset(statuses, 0, resumed.size);
    settle(resumed, game_.tick(run, resumed, statuses));
    std::memset(statuses, 0, fresh.size);
    game_.clear_memory(run, fresh);
    settle(fresh, game_.start(run, fresh, statuses));
  }

  void take(const TickContext& run, Row row, std::uint8_t status, const Exits& exits) const {
    run.cells(progress_).set(row, status == TUMULT_NODE_RUNNING ? asked : idle);
    if (status == TUMULT_NODE_RUNNING) return exits.running.push(row);
    const bool success = status == TUMULT_NODE_SUCCESS;
    if (!success && status != TUMULT_NODE_FAILURE) game_.refuse_answer(run, row);
    (success ? exits.success : exits.failure).push(row);
    run.remember(row, index_, success ? Ending::success : Ending::failure);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    game_.halt(run, rows);
    RequestLeaf::on_halt(run, rows);
  }
};

/// While it is ticked in each of its agent's updates, it holds its last answer and keeps a new question open. An older
/// answer is stale, so it then waits: it answers RUNNING, and is undecided, which keeps a reactive parent from halting
/// anything for it.
class HostCondition : public HostLeaf {
 public:
  HostCondition(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared, const Requests& requests)
      : HostLeaf(builder, game, declared, requests, true),
        held_(builder.bits(failed)),
        held_until_(builder.bits(UINT32_MAX)),
        updates_(builder.context().setup) {
    running_ = builder.bits();
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    std::uint8_t* const statuses = run.scratch.bytes(rows.size());
    std::memset(statuses, 0, rows.size());
    game_.clear_memory(run, rows);
    if (!game_.start(run, rows, statuses)) {
      for (const Row row : rows) tick_late(run, row, exits);
      return;
    }
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const bool holds = statuses[at] == TUMULT_NODE_SUCCESS;
      if (!holds && statuses[at] != TUMULT_NODE_FAILURE) game_.refuse_answer(run, rows[at]);
      (holds ? exits.success : exits.failure).push(rows[at]);
    }
    run.set(running_, rows, 0);
  }

  void tick_late(const TickContext& run, Row row, const Exits& exits) const {
    const bool waited = run.cells(running_).any(row);
    const bool recent =
        static_cast<std::uint32_t>(run.now + 1 - run.cells(held_until_).get(row)) <= updates_.ticks(row);
    std::uint64_t stage = run.cells(progress_).get(row);
    std::uint64_t held = recent ? run.cells(held_).get(row) : std::uint64_t{idle};
    if (stage > asked) {
      if (waited || recent) held = stage;
      stage = idle;
    }
    // After a first answer it may not be ticked again, so a new question would be wasted.
    if (stage == idle && !(waited && held != idle)) {
      ask(run, row);
      stage = asked;
    }
    run.cells(progress_).set(row, stage);
    run.cells(held_).set(row, held);
    run.cells(held_until_).set(row, run.now + 1);
    run.cells(running_).set(row, held == idle ? 1 : 0);
    (held == idle ? exits.running : (held == succeeded ? exits.success : exits.failure)).push(row);
    if (held == idle) run.buffers.undecided.push_back(row);
  }

  void on_halt(const TickContext& run, Rows rows) const override { run.set(progress_, rows, idle); }

  Bits held_;        ///< The last answer, or `idle`.
  Bits held_until_;  ///< The low bits of the tick after the one in which it was last ticked.
  AgentUpdates updates_;
};

}  // namespace

ColumnShape argument_shape(const HostPort& declared, const Port* given) {
  const bool wide = declared.type == TUMULT_PORT_NUMBER && declared.precise && !declared.output;
  if (declared.type != TUMULT_PORT_ANY) return wide ? ColumnShape{TUMULT_F64, 1} : shape_for(declared.type);
  const tumult_column* column = given != nullptr ? given->column() : nullptr;
  if (column == nullptr) return {given != nullptr && to_number(given->text()) ? TUMULT_F64 : TUMULT_SYMBOL, 1};
  if (column->lanes != 1) return {TUMULT_F32, 3};
  return {column->type == TUMULT_BOOL || column->type >= TUMULT_SYMBOL ? column->type : std::uint32_t{TUMULT_F64}, 1};
}

void HostLeaf::Argument::read(Row row, std::byte* cell) const {
  const auto store = [cell](auto value) { std::memcpy(cell, &value, sizeof(value)); };
  if (shape.lanes != 1) return store(port ? Read<Vec3>(port.column())[row] : Vec3{});
  switch (shape.type) {
    case TUMULT_SYMBOL: return store(port.symbol(row));
    case TUMULT_ID: return store(port.id(row));
    case TUMULT_BOOL: return store(port.flag(row));
    case TUMULT_F64: return store(port.number(row));
    default: return store(static_cast<float>(port.number(row)));
  }
}

HostLeaf::HostLeaf(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared,
                   const Requests& requests, bool condition)
    : RequestLeaf(builder),
      name(builder.context().setup.intern(declared.name)),
      place(builder.expanded().element->place),
      is_condition(condition),
      game_(builder, game, &declared),
      requests_(requests) {
  std::size_t size = 0;
  for (const HostPort& each : declared.ports) {
    const Port port = builder.port(each.name);
    // A model lists every port that the game knows, and the game has its own defaults for them.
    if (declared.from_model && !port && !each.output) continue;
    const tumult_column* column = port.column();
    if (column != nullptr && column->lanes != 1 && (column->lanes != 3 || column->type != TUMULT_F32)) {
      builder.error(join("cannot take ", backquoted(column->name), ": a port's vector must be a `vec3`"));
    }
    const bool by_default = builder.expanded().element->find(each.name) == nullptr;
    size += arguments.emplace_back(Argument{&each, port, argument_shape(each, &port), by_default}).size();
  }
  if (size > sizeof(Requests::Arguments)) {
    builder.error(join("has ports of more than ", std::to_string(sizeof(Requests::Arguments)), " bytes in all"));
  }
}

// Arguments are read now: the branch that this one displaces may yet change the variables as it is halted.
void HostLeaf::ask(const TickContext& run, Row row) const {
  Requests::Arguments cells{};
  auto* cell = reinterpret_cast<std::byte*>(cells.data());
  for (const Argument& argument : arguments) argument.read(row, std::exchange(cell, cell + argument.size()));
  requests_.send(run, row, token, cells);
}

std::unique_ptr<HostLeaf> make_host_leaf(NodeBuilder& builder, const BehaviourProvider& game, const HostNode& declared,
                                         const Requests& requests) {
  if (declared.category == Category::condition || builder.expanded().element->category == Category::condition) {
    return std::make_unique<HostCondition>(builder, game, declared, requests);
  }
  return std::make_unique<HostAction>(builder, game, declared, requests);
}

}  // namespace tumult::trees
