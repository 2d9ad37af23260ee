// Runs a tree on the same nodes that run agents, over a table of one row that the world never sees.
#include "tools.hpp"

namespace tumult::trees {

namespace {

constexpr std::size_t most_node_ticks = 4'000'000;

/// A table of one agent, whose columns are the tree's variables.
class StandInTable {
 public:
  explicit StandInTable(const Context& context) : context_(context) {}
  StandInTable(const StandInTable&) = delete;
  StandInTable& operator=(const StandInTable&) = delete;

  Table table() const { return Table(&table_); }

  const tumult_column* define(const std::string& name, std::uint32_t type, std::uint32_t lanes,
                              const ColumnOptions& options) {
    Column& column = columns_.emplace_back(Column{name});
    column.raw = {sizeof(tumult_column),
                  type,
                  lanes,
                  0,
                  column.name.c_str(),
                  &table_,
                  type == TUMULT_ID ? &table_ : nullptr,
                  column.cells.data(),
                  column.cells.data()};
    if (type == TUMULT_SYMBOL) Write<Symbol>(&column.raw)[0] = context_.intern(options.initial_text);
    if (type == TUMULT_F64) Write<double>(&column.raw)[0] = options.initial;
    if (type == TUMULT_BOOL) Write<bool>(&column.raw)[0] = options.initial != 0;
    pointers_.push_back(&column.raw);
    table_.columns = pointers_.data();
    table_.column_count = pointers_.size();
    return &column.raw;
  }

  void define(Value variable) {
    const std::uint32_t type = variable.is_text() ? TUMULT_SYMBOL : (variable.is_flag() ? TUMULT_BOOL : TUMULT_F64);
    define(std::string(variable.key()), type, 1,
           {.initial = variable.number(), .initial_text = std::string(variable.text())});
  }

  /// Subtrees' own variables are left out.
  void write_variables(Json& out) const {
    for (const Column& column : columns_) {
      if (column.name.find('/') != std::string::npos || (column.raw.flags & TUMULT_GUARDED) != 0) continue;
      write_cell(context_, &column.raw, 0, out.key(column.name));
    }
  }

  /// A column that stands for one of the language's own names, unless a variable does.
  Write<double> clock(const std::string& name) {
    const bool taken = table().find(name) != nullptr;
    const tumult_column* column = define(taken ? "/" + name : name, TUMULT_F64, 1, {});
    columns_.back().raw.flags = TUMULT_GUARDED;
    return Write<double>(column);
  }

 private:
  struct Column {
    std::string name;
    tumult_column raw{};
    alignas(64) std::array<std::byte, 64> cells{};
  };

  Context context_;
  std::deque<Column> columns_;
  std::vector<const tumult_column*> pointers_;
  tumult_id id_ = tumult_id{1} << 32U;
  Row row_ = 0;
  tumult_table table_{
      .size = sizeof(tumult_table), .name = "rehearsal", .rows = 1, .ids = &id_, .row_of_slot = &row_, .slots = 1};
};

/// What all uses of one stand-in share.
struct StandInAnswers {
  std::string name;
  std::string_view answers;
  std::vector<std::string>& calls;
  std::size_t given = 0;
};

class StandIn : public TreeNode {
 public:
  StandIn(NodeBuilder& builder, StandInAnswers* part) : part_(*part) { running_ = builder.bits(); }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    part_.calls.push_back(part_.name);
    const char answer = part_.answers[part_.given++ % part_.answers.size()];
    (answer == 'R' ? exits.running : (answer == 'S' ? exits.success : exits.failure)).append(rows);
    run.set(running_, rows, answer == 'R' ? 1 : 0);
  }
  void on_halt(const TickContext&, Rows) const override { part_.calls.push_back("halt " + part_.name); }

  StandInAnswers& part_;
};

class Rehearsal {
 public:
  Rehearsal(Call& call, Value params)
      : call_(call), setup_(call.scope()), params_(params), errors_(call), agent_(call) {}

  void perform(const TreeDocuments& loaded, Json& out) {
    TreeDocuments given;
    if (params_["xml"]) given.add_text(setup_, params_["xml"], errors_);
    if (errors_.so_far() != 0) return;
    const TreeDocuments& documents = params_["xml"] ? given : loaded;
    const std::string id = tree_to_run(documents);
    if (documents.find(id) == nullptr) return errors_.unknown({}, "tree", id, documents.ids());

    for (const Value variable : params_["variables"]) agent_.define(variable);
    time_ = agent_.clock("time");
    tick_ = agent_.clock("tick");
    const VariableStore store{
        agent_.table(),
        [this](const std::string& /*tree*/, const std::string& name, std::uint32_t type, std::uint32_t lanes,
               const ColumnOptions& options) { return agent_.define(name, type, lanes, options); },
        TUMULT_COMPILE_PRIVATE};
    const NodeRegistry registry = registry_with_stand_ins();
    BuildContext context{call_.raw(), setup_, documents, registry, store, errors_};
    const std::deque<Tree> trees = build_trees(context, {id});
    if (trees.empty()) return;
    if (trees.front().lines.size() * params_["ticks"].integer() > most_node_ticks) {
      throw Error(join("a rehearsal's nodes times its ticks may be at most ", std::to_string(most_node_ticks)));
    }
    out.object([&] {
      out.array("ticks", [&] { play(trees.front(), out); });
      out.object("variables", [&] { agent_.write_variables(out); });
    });
  }

 private:
  std::string tree_to_run(const TreeDocuments& documents) const {
    if (params_["tree"]) return std::string(params_["tree"].text());
    if (documents.mains().size() == 1) return documents.mains().front().text;
    const std::vector<std::string> ids = documents.outermost();
    if (ids.size() == 1) return ids.front();
    throw Error(documents.ids().empty() ? "there is no BehaviorTree to rehearse"
                                        : "say which tree to rehearse, with `tree` or main_tree_to_execute");
  }

  NodeRegistry registry_with_stand_ins() {
    NodeRegistry registry;
    for (const Value stand_in : params_["stand_ins"]) {
      const std::string name(stand_in.key());
      if (stand_in.text().empty() || stand_in.text().find_first_not_of("SFR") != std::string_view::npos) {
        throw Error(join("the stand-in ", backquoted(name), " must be one or more of the letters S, F and R"));
      }
      if (!is_replaceable(name)) {
        throw Error(join("nothing can stand in for ", backquoted(name)));
      }
      StandInAnswers* part = &parts_.emplace_back(StandInAnswers{name, stand_in.text(), calls_});
      registry.replace({.id = name, .make = maker<StandIn>(part), .takes_any_port = true});
    }
    return registry;
  }

  void play(const Tree& tree, Json& out) {
    constexpr std::array statuses{"RUNNING", "SUCCESS", "FAILURE", "SKIPPED"};
    std::vector<std::uint64_t> state(tree.state_words);
    std::vector<std::uint64_t> memory(tree.memory_words);
    RowStack scratch;
    TickBuffers buffers;
    TickContext run{
        call_, scratch, buffers, agent_.table(), {state.data(), state.size()}, {memory.data(), memory.size()}, {}};
    const Row only = 0;
    const Rows rows(&only, 1);
    for (; run.now < params_["ticks"].integer(); ++run.now, ++run.draw) {
      *tick_ = static_cast<double>(run.now);
      *time_ = call_.to_seconds(run.now);
      calls_.clear();
      const RowStack::Frame frame(scratch);
      ExitLists answers(run, 1);
      tree.root->tick(run, rows, answers.exits());
      std::size_t given = 0;
      while (answers.lists.at(given).size == 0) ++given;
      out.object([&] { out.field("status", statuses[given]).key("calls").list(calls_); });
    }
  }

  Call& call_;
  Setup setup_;
  Value params_;
  TreeErrors errors_;
  StandInTable agent_;
  Write<double> time_;
  Write<double> tick_;
  std::vector<std::string> calls_;
  std::deque<StandInAnswers> parts_;
};

}  // namespace

void add_rehearsal(const Setup& setup, const TreeDocuments& loaded) {
  setup.query({"trees.rehearse",
               "Tries a tree on one imaginary agent, with stand-ins for its leaves",
               {{"xml", "text", "A document of trees; if left out, those of the scenario", optional},
                {"tree", "text", "The ID of the tree, if there is any doubt", optional},
                {"stand_ins", "map of text", "Each leaf's answers, round and round: S, F or R for each call", "{}"},
                {"variables", "map of number or bool or text", "The variables that it starts with", "{}"},
                {"ticks", "integer 0..100000", "How many times to tick it", "1"}}},
              [&loaded](Call& call, Value params, Json& out) { Rehearsal(call, params).perform(loaded, out); });
}

}  // namespace tumult::trees
