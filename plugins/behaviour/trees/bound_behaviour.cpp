// What the game answers is recorded as bytes: the answers, each agent's memory, and the cells of the output ports.
#include "bound_behaviour.hpp"

#include <cmath>
#include <tumult/unstable/blame.hpp>
#include <tumult/unstable/game_answers.hpp>
#include <tumult/unstable/required_members.hpp>

#include "tree.hpp"

namespace tumult::trees {

namespace {

std::vector<MemoryField> fields_of(const Context& context, const tumult_behaviour& functions) {
  std::vector<MemoryField> fields;
  for (const tumult_memory_field& field : std::span(functions.memory_fields, functions.memory_field_count))
    fields.push_back({context.intern(field.name), field.type, field.lanes, field.offset});
  return fields;
}

/// Only content's names are saved, so it must repeat the game's. A lone value may have any name there, or none.
bool agree(std::vector<MemoryField> games, const std::vector<MemoryField>& declared) {
  if (games.size() == 1 && !declared.empty()) games.front().name = declared.front().name;
  return games.empty() || (games.size() == 1 && declared.empty()) || std::ranges::is_permutation(games, declared);
}

/// A member that is left out would be lost at a change of layout, so any gap must be one that padding explains.
void check_memory_fields(const BehaviourProvider& provider) {
  const tumult_behaviour& functions = *provider.functions;
  const auto refuse = [&](const std::string& why) {
    throw Error(join("the memory of the behaviour ", backquoted(provider.name), " ", why));
  };
  std::vector fields(functions.memory_fields, functions.memory_fields + functions.memory_field_count);
  std::ranges::sort(fields, {}, &tumult_memory_field::offset);
  std::set<std::string_view> names{""};
  std::size_t end = 0;
  std::size_t widest = 0;
  for (const tumult_memory_field& field : fields) {
    if (field.name == nullptr || !names.insert(field.name).second) refuse("needs a name of its own for each field");
    const std::string name = backquoted(field.name);
    if (field.type < TUMULT_BOOL || field.type > TUMULT_ID || field.lanes == 0)
      refuse("needs a type and lanes for " + name);
    if (field.offset < end) refuse("has another field in the bytes of " + name);
    if (field.offset - end >= cell_bytes(field.type)) refuse("has a member with no name before " + name);
    end = field.offset + cell_bytes(field.type, field.lanes);
    widest = std::max(widest, cell_bytes(field.type));
    if (end > functions.memory_size) refuse("is too small for " + name);
  }
  if (!fields.empty() && functions.memory_size - end >= widest) refuse("has a member with no name at its end");
}

}  // namespace

void check_functions(const BehaviourProvider& provider) {
  const tumult_behaviour& functions = *provider.functions;
  if (functions.bind == nullptr || (functions.start == nullptr) == (functions.choose == nullptr) ||
      functions.memory_size > TUMULT_MOST_MEMORY) {
    throw Error(join("the behaviour ", backquoted(provider.name), " needs bind, either start or choose, and at most ",
                     std::to_string(TUMULT_MOST_MEMORY), " bytes of memory"));
  }
  require_list(functions.ports, functions.port_count, "behaviour", provider.name, "ports");
  for (const tumult_port_spec& port : std::span(functions.ports, functions.port_count))
    require_member(port.name != nullptr, "port of the behaviour", provider.name, "name");
  require_list(functions.memory_fields, functions.memory_field_count, "behaviour", provider.name, "memory_fields");
  check_memory_fields(provider);
}

BoundBehaviour::BoundBehaviour(NodeBuilder& builder, const BehaviourProvider& provider, const HostNode* declared)
    : functions_(provider ? *provider.functions : tumult_behaviour{}),
      recorded_(declared != nullptr),
      // Whole words suit whatever the game keeps there.
      memory_(recorded_ ? builder.memory((declared->memory + 7) / 8 * 8, declared->memory_fields)
                        : builder.memory(functions_.memory_size, fields_of(builder.context().setup, functions_))),
      name_(builder.expanded().element->id) {
  BuildContext& context = builder.context();
  for (const tumult_port* port : builder.ports()) ports_.push_back(*port);
  if (recorded_) match_ports(builder, *declared);
  for (const ExpandedNode& child : builder.expanded().children) labels_.push_back(child.label());
  for (const std::string& label : labels_) children_.push_back(label.c_str());
  const auto shares = [](const tumult_use* use, const tumult_column* column, std::uint32_t access) {
    Setup(static_cast<tumult_scope*>(use->tree)).uses(column, access);
  };
  use_ = {sizeof(tumult_use),
          builder.token(),
          context.store.table.raw(),
          ports_.data(),
          children_.data(),
          static_cast<std::uint32_t>(ports_.size()),
          static_cast<std::uint32_t>(children_.size()),
          builder.expanded().element->place,
          shares,
          context.setup.scope(),
          builder.tree().id.c_str()};
  if (!provider || context.errors.so_far() != 0) return;
  context.setup.inherit(provider.scope);
  require(functions_.bind(provider.self, context.call, &use_, &bound_));
}

/// The game's plugin gets the ports that it lists, in its own order, or else all that are declared.
void BoundBehaviour::match_ports(const NodeBuilder& builder, const HostNode& declared) {
  for (std::size_t index = 0; index < ports_.size(); ++index) {
    if (declared.ports[index].output && ports_[index].column != nullptr) outputs_.push_back(ports_[index].column);
  }
  if (functions_.bind == nullptr) return;
  const auto refuse = [&](const std::string& why) {
    builder.context().errors.error(declared.place, join("the game's ", backquoted(name_), " ", why));
  };
  if (declared.is_leaf() != (functions_.start != nullptr)) refuse("is another kind of node than is declared here");
  if (functions_.memory_size > memory_.size)
    refuse(join("needs `memory: ", std::to_string(functions_.memory_size), "`"));
  if (!agree(fields_of(builder.context().setup, functions_), declared.memory_fields))
    refuse("has other fields in its memory than are declared here: list each under `memory`, in the struct's order");
  if (functions_.port_count == 0) return;
  std::vector<tumult_port> listed;
  for (const PortSpec& spec : std::span(functions_.ports, functions_.port_count)) {
    const auto found = std::find_if(declared.ports.begin(), declared.ports.end(), [&](const HostPort& port) {
      const bool same_type = spec.type == TUMULT_PORT_ANY ||
                             (port.type != TUMULT_PORT_ANY && shape_for(port.type) == shape_for(spec.type));
      return port.name == spec.name && same_type && port.output == (spec.output != 0);
    });
    if (found == declared.ports.end())
      return refuse(join("has a port ", backquoted(spec.name), " that is not declared here with the same type"));
    listed.push_back(ports_[found - declared.ports.begin()]);
  }
  ports_ = std::move(listed);
}

bool BoundBehaviour::provides(Step step) const {
  if (step == Step::child_ended) return functions_.child_ended != nullptr;
  return std::array{functions_.start, functions_.tick, functions_.halt,
                    functions_.choose}[static_cast<std::size_t>(step)] != nullptr;
}

void BoundBehaviour::invoke(const TickContext& run, Step step, Rows rows, std::uint8_t* answers,
                            std::uint32_t child) const {
  const tumult_agent_batch batch{sizeof(batch),         static_cast<std::uint32_t>(rows.size()), rows.data(), answers,
                                 run.bytes(memory_, 0), run.memory.lanes * sizeof(std::uint64_t)};
  if (step == Step::child_ended)
    return require_of(functions_.child_ended(bound_, run.call.raw(), &batch, child), "node", name_);
  const std::array functions{functions_.start, functions_.tick, functions_.halt, functions_.choose};
  require_of(functions[static_cast<std::size_t>(step)](bound_, run.call.raw(), &batch), "node", name_);
}

bool BoundBehaviour::call(const TickContext& run, Step step, Rows rows, std::uint8_t* answers,
                          std::uint32_t child) const {
  if (rows.empty()) return false;
  if (recorded_) return call_recorded(run, step, rows, answers, child);
  if (!provides(step)) return false;
  invoke(run, step, rows, answers, child);
  return true;
}

/// Calls `visit(address, size)` with everything that the game may have written.
template <class Visit>
void BoundBehaviour::each_result(const TickContext& run, Rows rows, std::uint8_t* answers, Visit visit) const {
  visit(answers, rows.size());
  if (memory_.size != 0) {
    for (const Row row : rows) visit(run.bytes(memory_, row), memory_.size);
  }
  for (const tumult_column* column : outputs_) {
    const std::size_t size = cell_bytes(column->type, column->lanes);
    for (const Row row : rows) visit(static_cast<std::uint8_t*>(column->writable) + row * size, size);
  }
}

bool BoundBehaviour::call_recorded(const TickContext& run, Step step, Rows rows, std::uint8_t* answers,
                                   std::uint32_t child) const {
  std::string& texts = run.buffers.texts;
  std::vector<std::uint8_t>& bytes = run.buffers.answer;
  std::uint32_t text_length = 0;
  std::size_t each = 1 + memory_.size;
  for (const tumult_column* column : outputs_) each += cell_bytes(column->type, column->lanes);
  bytes.resize(sizeof(text_length) + rows.size() * each);
  std::uint8_t* next = bytes.data() + sizeof(text_length);

  bool live = false;
  const auto ask = [&] {
    if (step == Step::halt) std::memset(answers, 0, rows.size());
    invoke(run, step, rows, answers, child);
    live = true;
    // With no `tick`, nothing would ever end it.
    if (step == Step::start && !provides(Step::tick))
      std::replace(answers, answers + rows.size(), int{TUMULT_NODE_RUNNING}, 0);
    each_result(run, rows, answers,
                [&](const std::uint8_t* at, std::size_t size) { next = std::copy_n(at, size, next); });
    texts.clear();
    for (const tumult_column* column : outputs_) {
      if (column->type != TUMULT_SYMBOL) continue;
      for (const Row row : rows) texts.append(run.call.text(Read<Symbol>(column)[row])).push_back('\0');
    }
    text_length = static_cast<std::uint32_t>(texts.size());
    std::memcpy(bytes.data(), &text_length, sizeof(text_length));
  };
  if (!ask_game(run.call, bytes.data(), bytes.size(), provides(step), ask)) return false;
  if (!live) {
    std::memcpy(&text_length, bytes.data(), sizeof(text_length));
    each_result(run, rows, answers,
                [&](std::uint8_t* at, std::size_t size) { std::memcpy(at, std::exchange(next, next + size), size); });
  }
  if (text_length != 0) record_game_texts(run.call, texts, text_length, live);
  for (const tumult_column* column : outputs_) {
    if (column->type == TUMULT_F32) clear_nans<float>(run, column, rows);
    if (column->type == TUMULT_F64) clear_nans<double>(run, column, rows);
  }
  return true;
}

// No column may hold NaN: it would spread to whatever is worked out from it.
template <class Number>
void BoundBehaviour::clear_nans(const TickContext& run, const tumult_column* column, Rows rows) const {
  for (const Row row : rows) {
    const std::span cell(static_cast<Number*>(column->writable) + std::size_t{row} * column->lanes, column->lanes);
    if (std::ranges::none_of(cell, [](Number lane) { return std::isnan(lane); })) continue;
    std::ranges::fill(cell, Number{0});
    fault(run, row, join("gave NaN for ", backquoted(column->name), ", which is set to 0"));
  }
}

}  // namespace tumult::trees
