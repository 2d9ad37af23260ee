// An intent's token is its row's id, which is never used again: so an answer that comes too late finds nothing.
#include "intents.hpp"

#include <tumult/unstable/type_names.hpp>

namespace tumult::trees {

namespace {

std::uint32_t port_type_of(const NamedType& type) {
  if (type.lanes != 1) return type.lanes == 3 ? TUMULT_PORT_POSITION : TUMULT_PORT_ANY;
  if (type.type == TUMULT_SYMBOL) return TUMULT_PORT_TEXT;
  if (type.type == TUMULT_ID) return TUMULT_PORT_ID;
  return type.duration ? TUMULT_PORT_DURATION : TUMULT_PORT_NUMBER;
}

Field host_leaves_field() {
  return {"host_leaves",
          "map of object",
          "Leaves that the game carries out, by their names in trees",
          "{}",
          {{"help", "text", "What it does, for the editor", "''"},
           {"ports",
            "map of object or text",
            "Its arguments, each a type or a description",
            "{}",
            {{"type", "text", "What it takes, named as a column's type is"},
             {"help", "text", "What it means", "''"},
             {"default", "expression", "Its value if a tree leaves it out", optional}}}}};
}

void write_argument(const Call& call, const tumult_column* column, Row row, Json& out) {
  out.key(column->name);
  if (column->type == TUMULT_SYMBOL) {
    out.value(call.text(Read<Symbol>(column)[row]));
  } else if (column->type == TUMULT_ID) {
    out.value(Read<Id>(column)[row]);
  } else if (column->lanes == 1) {
    out.value(Read<float>(column)[row]);
  } else {
    out.list(Read<Vec3>(column)[row]);
  }
}

}  // namespace

class Intents::Leaf : public RequestLeaf {
 public:
  Leaf(NodeBuilder& builder, Intents* owner)
      : RequestLeaf(builder), name(builder.context().setup.intern(builder.expanded().type->id)), owner_(*owner) {
    owner_.leaves_[token] = this;
    for (const tumult_port* port : builder.ports()) {
      ports_.emplace_back(port);
      columns.push_back(owner_.arguments_.at(port->name));
    }
  }

  Symbol name;
  std::vector<const tumult_column*> columns;

 private:
  // Arguments are read now: the branch that this one displaces may yet change the variables as it is halted.
  void ask(const TickContext& run, Row row) const override {
    Requests::Arguments arguments{};
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const auto store = [&](auto value) { std::memcpy(&arguments[2 * index], &value, sizeof(value)); };
      const Port& port = ports_[index];
      if (columns[index]->type == TUMULT_SYMBOL) {
        store(port.symbol(row));
      } else if (columns[index]->type == TUMULT_ID) {
        store(port.id(row));
      } else if (columns[index]->lanes == 1) {
        store(static_cast<float>(port.number(row)));
      } else if (port) {
        store(Read<Vec3>(port.column())[row]);
      }
    }
    owner_.requests_.send(run, row, token, arguments);
  }

  Intents& owner_;
  std::vector<Port> ports_;
};

Intents::Intents(const Setup& setup, NodeRegistry& registry, const TreeRunner& runner, Requests& requests,
                 TreeErrors& errors)
    : runner_(runner),
      requests_(requests),
      keep_halted_(setup.to_ticks(setup.seconds("keep_halted", 5, "How long a halted intent stays in the table"))) {
  const Value leaves = setup.setting(host_leaves_field());
  if (leaves.size() == 0 && !setup.listing()) return;
  define_table(setup);
  for (const Value leaf : leaves) add_leaf(setup, leaf, registry, errors);

  std::vector<Field> fields{{"agent", "integer", "Whose it is"},
                            {"token", "integer", "What to answer with"},
                            {"leaf", "text", "The leaf's name"}};
  halted_ = setup.topic("intent.halt", "The game should stop doing something", fields);
  fields.push_back({"arguments", "map of any", "The values of its ports"});
  started_ = setup.topic("intent.start", "The game should start doing something", fields);
  setup.command({"trees.answer",
                 "Ends an intent. An answer that comes too late is ignored, and is not `accepted`",
                 {{"token", "integer 0..", "The intent's"}, {"status", "one of success|failure", "How it went"}}},
                [this](Call& call, Value params, Json& result) {
                  const Row row = table_.row(params["token"].id());
                  const bool accepted = row != no_row && deliver(call, row, params["status"].text() == "success");
                  result.object([&] { result.field("accepted", accepted); });
                });
}

void Intents::define_table(const Setup& setup) {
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

void Intents::add_leaf(const Setup& setup, Value leaf, NodeRegistry& registry, TreeErrors& errors) {
  NodeType type{std::string(leaf.key()),          Category::action, maker<Leaf>(this), {},
                std::string(leaf["help"].text()), Origin::added};
  if (leaf["ports"].size() > Requests::most_arguments) {
    return errors.error(leaf.key_place(),
                        join("a host leaf may have at most ", std::to_string(Requests::most_arguments), " ports"));
  }
  for (const Value port : leaf["ports"]) {
    const std::string name(port.key());
    const std::optional<NamedType> named = read_type(setup, port.is_map() ? port["type"] : port);
    if (!named) return errors.count();
    const std::uint32_t port_type = port_type_of(*named);
    if (port_type == TUMULT_PORT_ANY) return errors.error(port.place(), "a port's vector must be a `vec3`");
    if (name == "name" || name == "ID" || (!arguments_.contains(name) && table_.find(name) != nullptr)) {
      return errors.error(port.key_place(),
                          join("a port cannot be called ", backquoted(name), ": the name has another use"));
    }
    const ColumnShape shape = shape_for(port_type);
    arguments_[name] = setup.column(table_, name, shape.type, shape.lanes, "An argument",
                                    {.guarded = true, .place = port.key_place()});
    type.ports.push_back({port.key().data(), port_type, port["help"].text().data(),
                          port["default"] ? port["default"].text().data() : required});
  }
  setup.name("host leaf", type.id);
  if (!registry.add(type)) errors.error(leaf.key_place(), join("there is already a node called ", backquoted(type.id)));
}

bool Intents::is_open(Row row) const { return state_[row] == symbol("open"); }

std::pair<const Intents::Leaf*, Row> Intents::asker(Row row) const {
  const auto leaf = leaves_.find(use_[row]);
  if (leaf == leaves_.end()) return {nullptr, no_row};
  return {leaf->second, leaf->second->waiting(runner_, agent_[row])};
}

bool Intents::deliver(Call& call, Row row, bool success) {
  call.remove(table_, table_.id(row));
  const auto [leaf, agent] = asker(row);
  if (!is_open(row) || agent == no_row) return false;
  leaf->answer(runner_, agent, success);
  return true;
}

void Intents::take_answers(Call& call) {
  if (!table_) return;
  for (Row row = 0; row < table_.rows(); ++row) {
    const Symbol answer = answer_[row];
    if (answer == symbol("success") || answer == symbol("failure")) {
      deliver(call, row, answer == symbol("success"));
    } else if (answer != Symbol::none) {
      throw Error(join("an intent's answer must be success or failure, not ", backquoted(call.text(answer))));
    } else if (!is_open(row) && call.tick() > since_[row] + keep_halted_) {
      call.remove(table_, table_.id(row));
    }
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
    if (is_open(row) && (asker(row).second == no_row || asked(agent_[row], use_[row], 0))) halt(call, row);
  }
  // The game need not hear of what started and was halted in one tick.
  for (const Request& request : requests) {
    const auto leaf = leaves_.find(request.token);
    if (leaf == leaves_.end() || leaf->second->waiting(runner_, request.agent) == no_row) continue;
    if (!asked(request.agent, request.token, request.message + 1)) open(call, *leaf->second, request);
  }
}

void Intents::open(Call& call, const Leaf& leaf, const Requests::Request& request) {
  const Row row = call.spawn(table_);
  agent_[row] = request.agent;
  token_[row] = static_cast<std::uint64_t>(table_.id(row));
  leaf_[row] = leaf.name;
  state_[row] = symbol("open");
  since_[row] = call.tick();
  use_[row] = leaf.token;
  for (std::size_t index = 0; index < leaf.columns.size(); ++index) {
    const tumult_column* column = leaf.columns[index];
    const std::size_t size = cell_bytes(column->type, column->lanes);
    std::memcpy(static_cast<std::byte*>(column->writable) + row * size, &requests_.arguments(request)[2 * index], size);
  }
  started_.emit(call, [&](Json& record) {
    describe(call, row, record);
    record.object("arguments", [&] {
      for (const tumult_column* column : leaf.columns) write_argument(call, column, row, record);
    });
  });
}

void Intents::halt(Call& call, Row row) {
  state_[row] = symbol("halted");
  since_[row] = call.tick();
  halted_.emit(call, [&](Json& record) { describe(call, row, record); });
}

void Intents::describe(const Call& call, Row row, Json& record) const {
  record.field("agent", agent_[row]).field("token", token_[row]).field("leaf", call.text(leaf_[row]));
}

}  // namespace tumult::trees
