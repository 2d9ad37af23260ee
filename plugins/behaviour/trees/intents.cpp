// An intent's token is its row's id, which is never used again: so an answer that comes too late finds nothing.
#include "intents.hpp"

#include "request.hpp"

namespace trees {

using tumult::Call;
using tumult::Id;
using tumult::join;
using tumult::Json;
using tumult::Symbol;
using tumult::Value;

namespace {

constexpr std::array<std::pair<std::string_view, std::uint32_t>, 5> host_port_types{
    {{"number", TUMULT_PORT_NUMBER},
     {"duration", TUMULT_PORT_DURATION},
     {"text", TUMULT_PORT_TEXT},
     {"id", TUMULT_PORT_ID},
     {"position", TUMULT_PORT_POSITION}}};

tumult::Field host_leaves_field() {
  const char* const types = "one of number|duration|text|id|position";
  return {"host_leaves",
          "map of object",
          "Leaves that the game carries out, by their names in trees",
          "{}",
          {{"help", "text", "What it does, for the editor", "''"},
           {"ports",
            "map of object or one of number|duration|text|id|position",
            "Its arguments, each a type or a description",
            "{}",
            {{"type", types, "What it takes"},
             {"help", "text", "What it means", "''"},
             {"default", "expression", "Its value if a tree leaves it out", tumult::optional}}}}};
}

void write_argument(const Call& call, const tumult_column* column, Row row, Json& out) {
  out.key(column->name);
  if (column->type == TUMULT_SYMBOL) {
    out.value(call.text(tumult::Read<Symbol>(column)[row]));
  } else if (column->type == TUMULT_ID) {
    out.value(tumult::Read<Id>(column)[row]);
  } else if (column->lanes == 1) {
    out.value(tumult::Read<float>(column)[row]);
  } else {
    out.list(tumult::Read<tumult::Vec3>(column)[row]);
  }
}

}  // namespace

class Intents::Leaf : public Request {
 public:
  Leaf(Site& site, Intents* owner)
      : Request(site), name(site.workshop().setup.intern(site.placed().type->id)), token(site.token()), owner_(*owner) {
    owner_.leaves_[token] = this;
    for (const tumult_port* port : site.ports()) {
      ports_.emplace_back(port);
      columns.push_back(owner_.arguments_.at(port->name));
    }
  }

  Symbol name;
  std::uint32_t token;
  std::vector<const tumult_column*> columns;

 private:
  // Arguments are read now: the branch that this one displaces may yet change the variables as it is halted.
  void ask(const Run& run, Row row) const override {
    Notice notice{run.table.id(row), this, Change::start};
    for (std::size_t index = 0; index < ports_.size(); ++index) {
      const auto store = [&](auto value) { std::memcpy(notice.arguments[index].data(), &value, sizeof(value)); };
      const tumult::Port& port = ports_[index];
      if (columns[index]->type == TUMULT_SYMBOL) {
        store(port.symbol(row));
      } else if (columns[index]->type == TUMULT_ID) {
        store(port.id(row));
      } else if (columns[index]->lanes == 1) {
        store(static_cast<float>(port.number(row)));
      } else if (port) {
        store(tumult::Read<tumult::Vec3>(port.column())[row]);
      }
    }
    owner_.notices_.post(run.call, notice);
  }
  void withdraw(const Run& run, Row row) const override {
    owner_.notices_.post(run.call, {run.table.id(row), this, Change::halt});
  }

  Intents& owner_;
  std::vector<tumult::Port> ports_;
};

Intents::Intents(const tumult::Setup& setup, Catalogue& catalogue, const Agents& agents, Faults& faults)
    : agents_(agents),
      keep_halted_(setup.to_ticks(setup.seconds("keep_halted", 5, "How long a halted intent stays in the table"))),
      notices_(setup) {
  const Value leaves = setup.setting(host_leaves_field());
  if (leaves.size() == 0 && !setup.listing()) return;
  define_table(setup);
  for (const Value leaf : leaves) add_leaf(setup, leaf, catalogue, faults);

  std::vector<tumult::Field> fields{{"agent", "integer", "Whose it is"},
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
                  const bool accepted =
                      row != tumult::no_row && deliver(call, row, params["status"].text() == "success");
                  result.object([&] { result.field("accepted", accepted); });
                });
}

void Intents::define_table(const tumult::Setup& setup) {
  table_ = setup.spawns(setup.table("intents", "What trees ask the game to do", {.flags = TUMULT_GUARDED}));
  agent_ = setup.column<Id>(table_, "agent", "Whose it is",
                            {.target = std::string(agents_.table().name()), .guarded = true});
  token_ = setup.column<std::uint64_t>(table_, "token", "What to answer with: the row's id", {.guarded = true});
  leaf_ = setup.column<Symbol>(table_, "leaf", "The leaf's name", {.guarded = true});
  state_ = setup.column<Symbol>(table_, "state", "open or halted", {.guarded = true});
  since_ = setup.column<tumult::Tick>(table_, "since", "The tick in which it opened or was halted", {.guarded = true});
  use_ = setup.column<std::uint32_t>(table_, "use", "Which node of which tree asked", {.guarded = true});
  answer_ = setup.column<Symbol>(table_, "answer", "For the game to set to success or failure");
  for (const char* word : {"open", "halted", "success", "failure"}) setup.intern(word);
}

void Intents::add_leaf(const tumult::Setup& setup, Value leaf, Catalogue& catalogue, Faults& faults) {
  NodeType type{std::string(leaf.key()),          Category::action, maker<Leaf>(this), {},
                std::string(leaf["help"].text()), Origin::added};
  if (leaf["ports"].size() > most_ports) {
    return faults.error(leaf.key_place(), join("a host leaf may have at most ", std::to_string(most_ports), " ports"));
  }
  for (const Value port : leaf["ports"]) {
    const std::string name(port.key());
    const std::string_view kind = port.is_map() ? port["type"].text() : port.text();
    const auto* found =
        std::find_if(host_port_types.begin(), host_port_types.end(), [&](auto each) { return each.first == kind; });
    if (found == host_port_types.end()) return faults.count();
    if (name == "name" || name == "ID" || (!arguments_.contains(name) && table_.find(name) != nullptr)) {
      return faults.error(port.key_place(), join("a port cannot be called ", name, ": the name has another use"));
    }
    const ColumnShape shape = shape_for(found->second);
    arguments_[name] = setup.column(table_, name, shape.type, shape.lanes, "An argument",
                                    {.guarded = true, .place = port.key_place()});
    type.ports.push_back({port.key().data(), found->second, port["help"].text().data(),
                          port["default"] ? port["default"].text().data() : tumult::required});
  }
  if (!catalogue.add(type)) faults.error(leaf.key_place(), join("there is already a node called ", type.id));
}

bool Intents::is_open(Row row) const { return state_[row] == tumult::symbol("open"); }

bool Intents::deliver(Call& call, Row row, bool success) {
  call.remove(table_, table_.id(row));
  const Row agent = agents_.table().row(agent_[row]);
  const auto leaf = leaves_.find(use_[row]);
  if (!is_open(row) || agent == tumult::no_row || leaf == leaves_.end()) return false;
  leaf->second->answer(agents_, agent, success);
  return true;
}

void Intents::take_answers(Call& call) {
  if (!table_) return;
  for (Row row = 0; row < table_.rows(); ++row) {
    const Symbol answer = answer_[row];
    if (answer == tumult::symbol("success") || answer == tumult::symbol("failure")) {
      deliver(call, row, answer == tumult::symbol("success"));
    } else if (answer != Symbol::none) {
      throw tumult::Error(join("an intent's answer must be success or failure, not \"", call.text(answer), "\""));
    } else if (!is_open(row) && call.tick() > since_[row] + keep_halted_) {
      call.remove(table_, table_.id(row));
    }
  }
}

void Intents::publish(Call& call) {
  if (!table_) return;
  const std::span<Notice> notices = notices_.collect();
  halts_.clear();
  for (auto notice = notices.begin(); notice != notices.end(); ++notice) {
    if (notice->change != Change::halt) continue;
    // The game need not hear of what started and was halted in one tick.
    auto start = notice;
    while (start != notices.begin() && start->agent == notice->agent &&
           (start->leaf != notice->leaf || start->change != Change::start)) {
      --start;
    }
    if (start->agent == notice->agent && start->leaf == notice->leaf && start->change == Change::start) {
      start->change = Change::nothing;
    } else {
      halts_.emplace_back(notice->agent, notice->leaf->token);
    }
  }
  std::sort(halts_.begin(), halts_.end());
  for (Row row = 0; row < table_.rows(); ++row) {
    if (is_open(row) && (agents_.table().row(agent_[row]) == tumult::no_row ||
                         std::binary_search(halts_.begin(), halts_.end(), std::pair(agent_[row], use_[row])))) {
      halt(call, row);
    }
  }
  for (const Notice& notice : notices) {
    if (notice.change == Change::start) open(call, notice);
  }
}

void Intents::forget(Call& call, Rows agents) {
  if (!table_) return;
  for (Row row = 0; row < table_.rows(); ++row) {
    if (is_open(row) && std::binary_search(agents.begin(), agents.end(), agents_.table().row(agent_[row])))
      halt(call, row);
  }
}

void Intents::open(Call& call, const Notice& notice) {
  const Row row = call.spawn(table_);
  agent_[row] = notice.agent;
  token_[row] = static_cast<std::uint64_t>(table_.id(row));
  leaf_[row] = notice.leaf->name;
  state_[row] = tumult::symbol("open");
  since_[row] = call.tick();
  use_[row] = notice.leaf->token;
  for (std::size_t index = 0; index < notice.leaf->columns.size(); ++index) {
    const tumult_column* column = notice.leaf->columns[index];
    const std::size_t size = column->type == TUMULT_F32 ? column->lanes * sizeof(float) : sizeof(Id);
    std::memcpy(static_cast<std::byte*>(column->writable) + row * size, notice.arguments[index].data(), size);
  }
  started_.emit(call, [&](Json& record) {
    describe(call, row, record);
    record.object("arguments", [&] {
      for (const tumult_column* column : notice.leaf->columns) write_argument(call, column, row, record);
    });
  });
}

void Intents::halt(Call& call, Row row) {
  state_[row] = tumult::symbol("halted");
  since_[row] = call.tick();
  halted_.emit(call, [&](Json& record) { describe(call, row, record); });
}

void Intents::describe(const Call& call, Row row, Json& record) const {
  record.field("agent", agent_[row]).field("token", token_[row]).field("leaf", call.text(leaf_[row]));
}

}  // namespace trees
