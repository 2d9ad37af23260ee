// An intent's token is its row's id, which is never used again: so an answer that comes too late finds nothing.
#include "intents.hpp"

#include <tumult/index.hpp>
#include <tumult/unstable/complete_providers.hpp>
#include <tumult/unstable/game_answers.hpp>
#include <tumult/unstable/name_sets.hpp>

#include "tools.hpp"

namespace tumult::trees {

namespace {

constexpr const char* offered_nodes = "node of the game's";

std::byte* cell_of(const tumult_column* column, Row row) {
  return static_cast<std::byte*>(column->writable) + row * cell_bytes(column->type, column->lanes);
}

bool is_blank(const std::byte* cell, std::size_t size) {
  return std::all_of(cell, cell + size, [](std::byte byte) { return byte == std::byte{0}; });
}

/// Gives an intent's cell the port's present value, and says whether that changed it.
bool read_again(const HostLeaf::Argument& argument, Row agent, Row row) {
  std::array<std::byte, sizeof(Vec3)> now{};
  argument.read(agent, now.data());
  const bool changed = std::memcmp(cell_of(argument.column, row), now.data(), argument.size()) != 0;
  std::memcpy(cell_of(argument.column, row), now.data(), argument.size());
  return changed;
}

/// What tells apart the columns of ports that share a name.
std::string type_word(ColumnShape shape, const std::string& target) {
  if (shape.lanes != 1) return "vec3";
  if (shape.type == TUMULT_ID) return target.empty() ? "id" : target;
  if (shape.type == TUMULT_SYMBOL) return "text";
  return shape.type == TUMULT_F32 ? "number" : std::string(type_names[shape.type]);
}

}  // namespace

Intents::Intents(const Setup& setup, const TreeDocuments& documents, const TreeRunner& runner, Requests& requests,
                 TreeErrors& errors)
    : setup_(setup),
      runner_(runner),
      requests_(requests),
      keep_halted_(setup.to_ticks(setup.seconds("keep_halted", 5, "How long a halted intent stays in the table"))),
      nodes_(read_host_nodes(setup, documents, errors)) {
  if (nodes_.empty() && !setup.listing()) return;
  define_table();
  halt_on_removal();
  setup.reads(runner.agents().name);

  const auto topic = [&](const char* name, const char* help, bool with_arguments) {
    std::vector<Field> fields{{"agent", "integer", "Whose it is"},
                              {"token", "integer", "What to answer with"},
                              {"leaf", "name of host leaf", "The leaf's name"},
                              {"text", "text", "The same as a sentence"}};
    if (with_arguments) fields.push_back({"arguments", "map of any", "The values of its ports"});
    setup.view([&](Json& view) { view.field("kind", "detail").field("name", name).field("topic", name); });
    return setup.topic(name, help, fields);
  };
  started_ = topic("intent.start", "The game should start doing something", true);
  updated_ = topic("intent.update", "A port that `follows` its variable has changed", true);
  halted_ = topic("intent.halt", "The game should stop doing something", false);
  setup.command({"trees.answer",
                 "Ends an intent. An answer that comes too late is ignored, and is not `accepted`",
                 {{"token", "integer 0..", "The intent's"},
                  {"status", "one of success|failure", "How it went"},
                  {"outputs", "map of any", "The values of its output ports", "{}"}}},
                [this](Call& call, Value params, Json& result) { answer(call, params, result); });
}

void Intents::define_table() {
  const Setup& setup = setup_;
  table_ = setup.spawns(setup.table("intents", "What trees ask the game to do", {.flags = TUMULT_GUARDED}));
  agent_ = setup.guarded_column<Id>(table_, "agent", "Whose it is", {.target = std::string(runner_.table().name())});
  token_ = setup.guarded_column<std::uint64_t>(table_, "token", "What to answer with: the row's id");
  leaf_ = setup.guarded_column<Symbol>(table_, "leaf", "The leaf's name", {.names = "host leaf"});
  state_ = setup.guarded_column<Symbol>(table_, "state", "open or halted", {.names = "intent state"});
  since_ = setup.guarded_column<Tick>(table_, "since", "The tick in which it opened or was halted");
  use_ = setup.private_column<std::uint32_t>(table_, "use", "Which node of which tree asked");
  answer_ =
      setup.column<Symbol>(table_, "answer", "For the game to set to success or failure", {.names = "intent answer"});
  for (const char* set : {"host leaf", "intent state", "intent answer"}) setup.name_set(set);
  for (const char* word : {"open", "halted"}) setup.name("intent state", setup.text(setup.intern(word)));
  for (const char* word : {"success", "failure"}) setup.name("intent answer", setup.text(setup.intern(word)));
}

void Intents::add_nodes(NodeRegistry& registry, TreeErrors& errors) {
  std::map<std::string_view, BehaviourProvider> undeclared;
  for (const auto& provider : sized_providers<tumult_behaviour>(setup_, TUMULT_GAME_BEHAVIOUR_ID, "behaviour")) {
    check_functions(provider);
    undeclared[provider.name] = provider;
  }
  std::erase_if(nodes_, [&](const HostNode& node) {
    const NodeType* known = registry.find(node.name);
    if (known != nullptr && node.describes(*known) && !undeclared.contains(node.name)) return true;
    if (is_replaceable(node.name)) return false;
    if (!node.from_model) errors.error(node.place, join("nothing can replace ", backquoted(node.name)));
    return true;
  });
  const auto ordinary = setup_.providers<tumult_behaviour>(offered_by_game(TUMULT_BEHAVIOUR_ID).c_str());
  for (const HostNode& node : nodes_) {
    const BehaviourProvider game = undeclared[node.name];
    undeclared.erase(node.name);
    if (!game) setup_.expect_name(offered_nodes, node.name, node.place);
    if (!game && std::ranges::find(ordinary, node.name, &BehaviourProvider::name) != ordinary.end()) {
      errors.error(node.place, join("the game provides ", backquoted(node.name),
                                    " as an ordinary behaviour, which this declaration would hide; provide it under "
                                    "TUMULT_GAME_BEHAVIOUR_ID, or with `provide_game_behaviour`"));
    }
    NodeType type = node.type();
    type.make = [this, &node, game](NodeBuilder& builder) -> std::unique_ptr<TreeNode> {
      check_literals(node, builder);
      if (!node.is_leaf()) return make_host_control(builder, game, node);
      std::unique_ptr<HostLeaf> leaf = make_host_leaf(builder, game, node, requests_);
      leaves_.push_back(leaf.get());
      by_token_[leaf->token] = leaf.get();
      return leaf;
    };
    registry.replace(type);
    setup_.name("host leaf", node.name);
  }
  // If the game offers a node that is nearly a declared one, it is a slip.
  setup_.name_set(offered_nodes, true);
  for (const auto& [name, provider] : undeclared) {
    setup_.name(offered_nodes, name);
    NodeType type = behaviour_type(provider);
    type.origin = Origin::game;
    type.make = [](NodeBuilder& builder) {
      builder.error(
          "is known only to the game. Declare it under `host_leaves` or in a TreeNodesModel, so that the tools and "
          "replays can build this tree too");
      return builder.context().registry.find("Script")->make(builder);
    };
    registry.add(type);
  }
}

void Intents::define_arguments() {
  struct Column {
    ColumnShape shape{};
    std::string target{};
    bool written = false;
    const tumult_column* made = nullptr;
  };
  std::map<std::string, std::map<std::string, Column>> columns;  // By the port's name, and then by `type_word`.
  const auto column_for = [&](const HostPort& port, ColumnShape shape) -> Column& {
    Column& column =
        columns[port.name].try_emplace(type_word(shape, port.target), Column{shape, port.target}).first->second;
    column.written |= port.output;
    return column;
  };
  for (const HostNode& node : nodes_) {
    if (node.from_model || !node.is_leaf()) continue;
    for (const HostPort& port : node.ports) column_for(port, argument_shape(port, nullptr));
  }
  for (const HostLeaf* leaf : leaves_) {
    for (const HostLeaf::Argument& argument : leaf->arguments) column_for(*argument.declared, argument.shape);
  }
  for (auto& [port, by_type] : columns) {
    const auto is_id = [](const auto& entry) { return entry.second.shape.type == TUMULT_ID; };
    const bool several_ids = std::ranges::count_if(by_type, is_id) > 1;
    for (auto& [word, column] : by_type) {
      const std::string suffix = "_" + (several_ids ? word : type_word(column.shape, ""));
      std::string name = port;
      if (by_type.size() > 1) name += suffix;
      while (table_.find(name) != nullptr) name += suffix;
      column.made = setup_.column(table_, name, column.shape.type, column.shape.lanes, "The value of a port",
                                  {.target = column.target, .guarded = !column.written, .flags = TUMULT_DISPOSABLE});
    }
  }
  for (const auto& [port, by_type] : columns) {
    std::vector<const tumult_column*>& all = port_columns_[port];
    std::set<std::string> names{port};
    for (const char* word : {"number", "f64", "bool", "text", "id", "vec3"}) names.insert(join(port, "_", word));
    for (const auto& [word, column] : by_type) {
      if (column.made != nullptr) all.push_back(column.made);
      names.insert(join(port, "_", word));
    }
    for (const std::string& name : names) {
      if (table_.find(name) == nullptr) all.push_back(setup_.former_column(table_, name.c_str()));
    }
  }
  for (HostLeaf* leaf : leaves_) {
    for (HostLeaf::Argument& argument : leaf->arguments) {
      argument.column = column_for(*argument.declared, argument.shape).made;
      if (argument.column == nullptr || argument.column->type != TUMULT_SYMBOL) continue;
      const tumult_column* const variable = argument.port.column();
      const std::string source =
          variable != nullptr ? whole_set(names_of(variable)) : std::string(argument.port.text());
      expect_stored(setup_, argument.column, source, argument.port.place());
    }
  }
}

bool Intents::is_open(Row row) const { return state_[row] == symbol("open"); }

std::pair<const HostLeaf*, Row> Intents::asker(Row row) const {
  const auto leaf = by_token_.find(use_[row]);
  if (!is_open(row) || leaf == by_token_.end()) return {nullptr, no_row};
  return {leaf->second, leaf->second->waiting(runner_, agent_[row])};
}

void Intents::answer(Call& call, Value params, Json& result) {
  const Row row = table_.row(params["token"].id());
  const auto [leaf, agent] = row != no_row ? asker(row) : std::pair<const HostLeaf*, Row>(nullptr, no_row);
  if (agent != no_row) {
    std::vector<const HostLeaf::Argument*> outputs;
    for (const HostLeaf::Argument& argument : leaf->arguments) {
      if (argument.declared->output) outputs.push_back(&argument);
    }
    const auto name_of = [](const HostLeaf::Argument* output) { return output->declared->name; };
    for (const Value given : params["outputs"]) {
      const auto found =
          std::find_if(outputs.begin(), outputs.end(), [&](auto* each) { return name_of(each) == given.key(); });
      if (found == outputs.end()) return call.unknown(given.key_place(), "output port", given.key(), outputs, name_of);
      const tumult_column* variable = (*found)->port.column();
      if (variable == nullptr) continue;
      call.touch(variable, agent);
      if (!call.parse_cell(variable, given, cell_of(variable, agent))) return;
    }
    leaf->answer(runner_, agent, params["status"].text() == "success");
  }
  if (row != no_row) call.remove(table_, table_.id(row));
  result.object([&, accepted = agent != no_row] { result.field("accepted", accepted); });
}

void Intents::take_answers(Call& call) {
  if (!table_) return;
  for (Row row = 0; row < table_.rows(); ++row) {
    const Symbol given = answer_[row];
    if (given == Symbol::none && (is_open(row) || call.tick() <= since_[row] + keep_halted_)) continue;
    call.remove(table_, table_.id(row));
    const auto [leaf, agent] = asker(row);
    if (agent == no_row) continue;
    if (given != symbol("success") && given != symbol("failure")) {
      call.fault(leaf->place, runner_.table(), agent_[row],
                 join("an intent's answer must be `success` or `failure`, not ", backquoted(call.text(given))));
    }
    for (const HostLeaf::Argument& argument : leaf->arguments) {
      if (!argument.declared->output || argument.port.column() == nullptr) continue;
      std::memcpy(cell_of(argument.port.column(), agent), cell_of(argument.column, row), argument.size());
    }
    leaf->answer(runner_, agent, given == symbol("success"));
  }
}

void Intents::publish(Call& call) {
  if (!table_) return;
  using Request = Requests::Request;
  const std::span<const Request> requests = requests_.sorted();
  // Whether a leaf asked for an agent, in the message `first` or a later one.
  const auto asked = [&](Id agent, std::uint32_t token, Row first) {
    auto later = std::lower_bound(requests.begin(), requests.end(), Request{agent, first, 0});
    while (later != requests.end() && later->agent == agent && later->token != token) ++later;
    return later != requests.end() && later->agent == agent;
  };
  for (Row row = 0; row < table_.rows(); ++row) {
    if (!is_open(row)) continue;
    if (const auto [leaf, agent] = asker(row); agent != no_row && !asked(agent_[row], use_[row], 0)) {
      follow(call, row, *leaf, agent);
      continue;
    }
    halt(call, row);
  }
  // The game need not hear of what started and was halted in one tick.
  for (const Request& request : requests) {
    const auto leaf = by_token_.find(request.token);
    if (leaf == by_token_.end() || leaf->second->waiting(runner_, request.agent) == no_row) continue;
    if (!asked(request.agent, request.token, request.message + 1)) open(call, *leaf->second, request);
  }
}

void Intents::follow_patch(const Call& call) const {
  if (!table_ || call.load().patched == 0) return;
  const std::span added(call.load().new_columns, call.load().new_column_count);
  for (Row row = 0; row < table_.rows(); ++row) {
    const auto [leaf, agent] = asker(row);
    if (agent == no_row) continue;
    bool changed = false;
    for (const HostLeaf::Argument& argument : leaf->arguments) {
      const bool is_new = std::ranges::find(added, argument.column) != added.end();
      // A constant is content. What a variable gave is play's, and stays.
      const bool kept = argument.port.column() != nullptr && recover(argument, row, is_new);
      if (!kept && !argument.declared->output) changed |= read_again(argument, agent, row);
    }
    if (changed) tell(call, updated_, row, " goes on with ", leaf);
  }
}

// A port's cells are blank in the rows of other leaves, so a value in a namesake's column was this port's.
bool Intents::recover(const HostLeaf::Argument& argument, Row row, bool is_new) const {
  if (!is_blank(cell_of(argument.column, row), argument.size())) return true;
  bool had_column = !is_new;
  for (const tumult_column* other : port_columns_.at(argument.declared->name)) {
    if (other == argument.column || other->readable == nullptr) continue;
    const std::size_t size = cell_bytes(other->type, other->lanes);
    const std::byte* const cell = static_cast<const std::byte*>(other->readable) + row * size;
    const bool fits = ColumnShape{other->type, other->lanes} == argument.shape;
    had_column |= fits;
    if (is_blank(cell, size)) continue;
    if (fits) std::memcpy(cell_of(argument.column, row), cell, size);
    return fits;
  }
  // With the tree as it was, only a port that it leaves out can be new to the leaf.
  return had_column && !argument.by_default;
}

void Intents::halt(const Call& call, Row row) const {
  state_[row] = symbol("halted");
  since_[row] = call.tick();
  tell(call, halted_, row, " stops ", nullptr);
}

// At once, as a paused game would otherwise never hear of it.
void Intents::halt_on_removal() {
  const Setup setup = setup_.part();
  setup.writes(state_, since_);
  setup.reads(token_, leaf_, runner_.agents().name, runner_.agents().archetype);
  setup.on_remove(runner_.table(), [this, by_agent = Index<Id>(setup, agent_.read()), rows = std::vector<Row>()](
                                       Call& call, Row agent) mutable {
    for (const Row row : by_agent.list(rows, runner_.table().id(agent))) {
      if (is_open(row)) halt(call, row);
    }
  });
}

void Intents::open(Call& call, const HostLeaf& leaf, const Requests::Request& request) {
  const Row row = call.spawn(table_);
  agent_[row] = request.agent;
  token_[row] = static_cast<std::uint64_t>(table_.id(row));
  leaf_[row] = leaf.name;
  state_[row] = symbol("open");
  since_[row] = call.tick();
  use_[row] = leaf.token;
  const auto* cell = reinterpret_cast<const std::byte*>(requests_.arguments(request).data());
  for (const HostLeaf::Argument& argument : leaf.arguments) {
    std::memcpy(cell_of(argument.column, row), std::exchange(cell, cell + argument.size()), argument.size());
  }
  tell(call, started_, row, leaf.is_condition ? " asks " : " starts ", &leaf);
}

void Intents::follow(Call& call, Row row, const HostLeaf& leaf, Row agent) {
  bool changed = false;
  for (const HostLeaf::Argument& argument : leaf.arguments) {
    if (argument.declared->follows && !argument.declared->output) changed |= read_again(argument, agent, row);
  }
  if (changed) tell(call, updated_, row, " goes on with ", &leaf);
}

void Intents::tell(const Call& call, const Topic& topic, Row row, const char* verb, const HostLeaf* leaf) const {
  topic.emit(call, [&](Json& record) {
    const Row agent = runner_.table().row(agent_.read()[row]);
    const std::string_view name = call.text(leaf_.read()[row]);
    record.field("agent", agent_.read()[row]).field("token", token_.read()[row]).field("leaf", name);
    record.field("text",
                 join(agent != no_row ? runner_.agents().called(call, agent) : "Someone who is gone", verb, name));
    if (leaf == nullptr) return;
    record.object("arguments", [&] {
      for (const HostLeaf::Argument& argument : leaf->arguments) {
        write_cell(call, argument.column, row, record.key(argument.declared->name));
      }
    });
  });
}

}  // namespace tumult::trees
