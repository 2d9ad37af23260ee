// Runs a tree on the same nodes that run agents, over a table of one row that the world never sees.
#include "tools.hpp"

namespace trees {

using tumult::join;
using tumult::Json;
using tumult::Value;

namespace {

constexpr std::size_t most_node_ticks = 4'000'000;

/// A table of one agent, whose columns are the tree's variables.
class Understudy {
 public:
  explicit Understudy(const tumult::Context& context) : context_(context) {}
  Understudy(const Understudy&) = delete;
  Understudy& operator=(const Understudy&) = delete;

  tumult::Table table() const { return tumult::Table(&table_); }

  const tumult_column* define(const std::string& name, std::uint32_t type, std::uint32_t lanes,
                              const tumult::ColumnOptions& options) {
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
    if (type == TUMULT_SYMBOL) tumult::Write<tumult::Symbol>(&column.raw)[0] = context_.intern(options.initial_text);
    if (type == TUMULT_F64) tumult::Write<double>(&column.raw)[0] = options.initial;
    if (type == TUMULT_BOOL) tumult::Write<bool>(&column.raw)[0] = options.initial != 0;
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
      tumult::visit_type(column.raw.type, [&]<class T>(T) {
        const tumult::Read<T> cells(&column.raw);
        if constexpr (std::is_same_v<T, tumult::Symbol>) {
          out.field(column.name, context_.text(cells[0]));
        } else if (column.raw.lanes == 1) {
          out.field(column.name, cells[0]);
        } else {
          out.key(column.name).list(cells.all());
        }
      });
    }
  }

  /// A column that stands for one of the language's own names, unless a variable does.
  tumult::Write<double> clock(const std::string& name) {
    const bool taken = table().find(name) != nullptr;
    const tumult_column* column = define(taken ? "/" + name : name, TUMULT_F64, 1, {});
    columns_.back().raw.flags = TUMULT_GUARDED;
    return tumult::Write<double>(column);
  }

 private:
  struct Column {
    std::string name;
    tumult_column raw{};
    alignas(64) std::array<std::byte, 64> cells{};
  };

  tumult::Context context_;
  std::deque<Column> columns_;
  std::vector<const tumult_column*> pointers_;
  tumult_id id_ = tumult_id{1} << 32U;
  Row row_ = 0;
  tumult_table table_{
      .size = sizeof(tumult_table), .name = "rehearsal", .rows = 1, .ids = &id_, .row_of_slot = &row_, .slots = 1};
};

/// What all uses of one stand-in share.
struct Part {
  std::string name;
  std::string_view answers;
  std::vector<std::string>& calls;
  std::size_t given = 0;
};

class StandIn : public Node {
 public:
  StandIn(Site& site, Part* part) : part_(*part) { running_ = site.bits(); }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
    part_.calls.push_back(part_.name);
    const char answer = part_.answers[part_.given++ % part_.answers.size()];
    (answer == 'R' ? exits.running : (answer == 'S' ? exits.success : exits.failure)).append(rows);
    run.set(running_, rows, answer == 'R' ? 1 : 0);
  }
  void on_halt(const Run&, Rows) const override { part_.calls.push_back("halt " + part_.name); }

  Part& part_;
};

class Rehearsal {
 public:
  Rehearsal(tumult::Call& call, Value params)
      : call_(call), setup_(call.scope()), params_(params), faults_(call), agent_(call) {}

  void perform(const Library& loaded, Json& out) {
    Library given;
    if (params_["xml"]) given.add_text(setup_, params_["xml"], faults_);
    if (faults_.so_far() != 0) return;
    const Library& library = params_["xml"] ? given : loaded;
    const std::string id = tree_to_run(library);
    if (library.find(id) == nullptr) return faults_.unknown({}, "tree", id, library.ids());

    for (const Value variable : params_["variables"]) agent_.define(variable);
    time_ = agent_.clock("time");
    tick_ = agent_.clock("tick");
    const Store store{
        agent_.table(),
        [this](const std::string& name, std::uint32_t type, std::uint32_t lanes, const tumult::ColumnOptions& options) {
          return agent_.define(name, type, lanes, options);
        },
        TUMULT_COMPILE_PRIVATE};
    const Catalogue catalogue = cast();
    Workshop workshop{call_.raw(), setup_, library, catalogue, store, faults_};
    const std::deque<Tree> trees = build_trees(workshop, {id});
    if (trees.empty()) return;
    // Other rows are the world's, and a rehearsal must leave them as they are.
    for (const tumult_column* column : workshop.sharing.written) {
      if (column->table != agent_.table().raw())
        throw tumult::Error(join("a rehearsal cannot change ", column->table->name, ".", column->name));
    }
    if (trees.front().lines.size() * params_["ticks"].integer() > most_node_ticks) {
      throw tumult::Error(join("a rehearsal's nodes times its ticks may be at most ", std::to_string(most_node_ticks)));
    }
    out.object([&] {
      out.array("ticks", [&] { play(trees.front(), out); });
      out.object("variables", [&] { agent_.write_variables(out); });
    });
  }

 private:
  std::string tree_to_run(const Library& library) const {
    if (params_["tree"]) return std::string(params_["tree"].text());
    if (library.mains().size() == 1) return library.mains().front().text;
    const std::vector<std::string> ids = library.outermost();
    if (ids.size() == 1) return ids.front();
    throw tumult::Error(library.ids().empty() ? "there is no BehaviorTree to rehearse"
                                              : "say which tree to rehearse, with `tree` or main_tree_to_execute");
  }

  Catalogue cast() {
    Catalogue catalogue;
    for (const Value stand_in : params_["stand_ins"]) {
      const std::string name(stand_in.key());
      if (stand_in.text().empty() || stand_in.text().find_first_not_of("SFR") != std::string_view::npos) {
        throw tumult::Error(join("the stand-in ", name, " must be one or more of the letters S, F and R"));
      }
      if (name == "SubTree" || name == "Script" || name == "SetBlackboard") {
        throw tumult::Error(join("nothing can stand in for ", name));
      }
      Part* part = &parts_.emplace_back(Part{name, stand_in.text(), calls_});
      catalogue.replace({.id = name, .make = maker<StandIn>(part), .takes_any_port = true});
    }
    return catalogue;
  }

  void play(const Tree& tree, Json& out) {
    constexpr std::array statuses{"RUNNING", "SUCCESS", "FAILURE", "SKIPPED"};
    std::vector<std::uint64_t> state(tree.state_words);
    std::vector<std::uint64_t> memory(tree.memory_words);
    Scratch scratch;
    Run run{call_, scratch, agent_.table(), {state.data(), state.size()}, {memory.data(), memory.size()}, {}};
    const Row only = 0;
    const Rows rows(&only, 1);
    for (; run.now < params_["ticks"].integer(); ++run.now, ++run.draw) {
      *tick_ = static_cast<double>(run.now);
      *time_ = call_.to_seconds(run.now);
      calls_.clear();
      const Scratch::Frame frame(scratch);
      std::array<RowList, 4> answers{run.list(rows), run.list(rows), run.list(rows), run.list(rows)};
      tree.root->tick(run, rows, {answers[0], answers[1], answers[2], answers[3]});
      const auto* given =
          std::find_if(answers.begin(), answers.end(), [](const RowList& list) { return list.size != 0; });
      out.object([&] { out.field("status", statuses.at(given - answers.data())).key("calls").list(calls_); });
    }
  }

  tumult::Call& call_;
  tumult::Setup setup_;
  Value params_;
  Faults faults_;
  Understudy agent_;
  tumult::Write<double> time_;
  tumult::Write<double> tick_;
  std::vector<std::string> calls_;
  std::deque<Part> parts_;
};

}  // namespace

void add_rehearsal(const tumult::Setup& setup, const Library& loaded) {
  setup.query({"trees.rehearse",
               "Tries a tree on one imaginary agent, with stand-ins for its leaves",
               {{"xml", "text", "A document of trees; if left out, those of the scenario", tumult::optional},
                {"tree", "text", "The ID of the tree, if there is any doubt", tumult::optional},
                {"stand_ins", "map of text", "Each leaf's answers, round and round: S, F or R for each call", "{}"},
                {"variables", "map of number or bool or text", "The variables that it starts with", "{}"},
                {"ticks", "integer 0..100000", "How many times to tick it", "1"}}},
              [&loaded](tumult::Call& call, Value params, Json& out) { Rehearsal(call, params).perform(loaded, out); });
}

}  // namespace trees
