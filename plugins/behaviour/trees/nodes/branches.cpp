// Nodes that run one branch of several: by a condition, by a variable's value, or by chance.
#include <cmath>
#include <limits>

#include "selector.hpp"

namespace tumult::trees {

namespace {

/// IfThenElse decides once; WhileDoElse decides in each tick. If the condition is skipped, so is the node.
class Conditional : public TreeNode {
 public:
  Conditional(NodeBuilder& builder, bool each_tick) : TreeNode(builder.take_children()), each_tick_(each_tick) {
    running_ = builder.bits();
    may_skip_ = children_that_may_skip() != 0;
    if (!each_tick) taken_ = {builder.bits(), builder.bits()};
    children_[0]->ticked_without_reset(builder);
  }

 private:
  void on_tick(const TickContext& run, Rows rows, const Exits& exits) const override {
    const Arrivals answers(exits);
    std::array<RowList, 2> branches{run.list(rows), run.list(rows)};
    for (std::size_t side = 0; side < 2 && !each_tick_; ++side) {
      RowList undecided = run.list(rows);
      run.split(taken_[side], rows, branches[side], undecided);
      rows = undecided;
    }
    child(0).tick(run, rows, {exits.running, branches[0], branches[1], exits.skipped});

    for (std::size_t side = 0; side + 1 < children_.size(); ++side) {
      if (each_tick_ && children_.size() == 3) child(2 - side).reset(run, branches[side]);
      run.set(taken_[side], branches[side], 1);
      child(1 + side).tick(run, branches[side], exits);
    }
    for (const Rows over : {answers.success(), answers.failure(), answers.skipped()}) on_halt(run, over);
    if (children_.size() == 2) {
      if (each_tick_) reset_children(run, branches[1]);
      exits.failure.append(branches[1]);
    }
    note(run, answers);
  }

  void on_halt(const TickContext& run, Rows rows) const override {
    for (const Bits side : taken_) run.set(side, rows, 0);
    reset_children(run, rows);
  }

  bool each_tick_;
  std::array<Bits, 2> taken_{};
};

constexpr std::array case_ports{"case_1", "case_2", "case_3", "case_4", "case_5", "case_6"};

class Switch : public SelectorNode {
 public:
  explicit Switch(NodeBuilder& builder)
      : SelectorNode(builder), variable_(builder.port("variable")), numeric_(is_number(variable_)) {
    check(builder, "variable");
    for (std::size_t index = 0; index + 1 < children_.size(); ++index) {
      cases_.push_back(builder.port(case_ports[index]));
      check(builder, case_ports[index]);
      if (variable_.column() != nullptr && !numeric_ &&
          (builder.context().store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0) {
        cases_.back().expect_name(builder.context().setup, names_of(variable_.column()));
      }
    }
  }

 private:
  static constexpr double tolerance = std::numeric_limits<float>::epsilon();  ///< As in BehaviorTree.CPP.

  static bool is_number(const Port& port) {
    return port.column() != nullptr ? port.column()->type != TUMULT_SYMBOL : to_number(port.text()).has_value();
  }

  /// A literal has both a number and a symbol, so it can be compared either way.
  void check(NodeBuilder& builder, const char* name) const {
    const Port port = builder.port(name);
    const tumult_column* column = port.column();
    if (column != nullptr && (column->type == TUMULT_ID || column->lanes != 1)) {
      builder.error(join("compares numbers and texts, and ", backquoted(column->name), " is neither"));
    } else if (port && is_number(port) != numeric_ &&
               (column != nullptr || (numeric_ && variable_.column() != nullptr))) {
      builder.error(
          join("compares ", numeric_ ? "numbers" : "texts", " here, so ", backquoted(name), " can never match"));
    }
  }

  void choose(const TickContext& /*run*/, Rows rows, std::uint8_t* choices) const override {
    std::fill_n(choices, rows.size(), cases_.size());
    for (std::size_t index = cases_.size(); index-- > 0;) {
      const Port& value = cases_[index];
      if (!value) continue;
      const bool by_number = numeric_ && is_number(value);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        const Row row = rows[at];
        const bool matches = by_number ? std::abs(variable_.number(row) - value.number(row)) <= tolerance
                                       : variable_.symbol(row) == value.symbol(row);
        choices[at] = matches ? index : choices[at];
      }
    }
  }

  Port variable_;
  bool numeric_;
  std::vector<Port> cases_;
};

/// Draws a child on entry, and stays with it.
class RandomChoice : public SelectorNode {
 public:
  explicit RandomChoice(NodeBuilder& builder) : SelectorNode(builder), stream_(builder.stream("")) {
    const Port port = builder.port("weights");
    const std::string_view text = port.text();
    for (std::size_t begin = 0; begin < text.size();) {
      const std::size_t end = std::min(text.find(';', begin), text.size());
      const std::string name = join("weight ", std::to_string(weights_.size()));
      weights_.push_back(builder.formula({name, std::string(text.substr(begin, end - begin)), port.place()}));
      begin = end + 1;
    }
    if (port && weights_.size() != children_.size()) {
      builder.error(join("has ", std::to_string(children_.size()), " children but ", std::to_string(weights_.size()),
                         " weights; separate weights with semicolons"));
    }
  }

 private:
  void choose(const TickContext& run, Rows rows, std::uint8_t* choices) const override {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (choices[at] != no_child) continue;
      const Id agent = run.table.id(rows[at]);
      RandomWords random{};
      roll(run.call, stream_, {&agent, 1}, &random, run.draw);
      choices[at] = draw(run, rows.subspan(at, 1), random[0] * 0x1p-32);
    }
  }

  std::uint8_t draw(const TickContext& run, Rows agent, double random) const {
    if (weights_.empty()) return static_cast<std::uint8_t>(random * children_.size());
    std::array<double, most_children> bounds;
    double total = 0;
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      const Program& weight = weights_[index];
      total +=
          std::max(weight.constant() ? weight.constant_number() : weight.value(run.call, batch_of(run, agent)), 0.0);
      bounds[index] = total;
    }
    const std::size_t drawn =
        std::upper_bound(bounds.begin(), bounds.begin() + weights_.size(), random * total) - bounds.begin();
    return drawn < weights_.size() ? drawn : no_child;
  }

  Symbol stream_;
  std::vector<Program> weights_;
};

}  // namespace

void add_branches(NodeRegistry& registry) {
  for (const bool each_tick : {false, true}) {
    registry.add({.id = each_tick ? "WhileDoElse" : "IfThenElse",
                  .category = Category::control,
                  .make = maker<Conditional>(each_tick),
                  .fewest_children = 2,
                  .most_children = 3,
                  .children_overlap = each_tick});
  }
  std::vector<PortSpec> ports{{"variable", TUMULT_PORT_ANY, "the {variable} to look at", required}};
  for (const char* name : case_ports) {
    ports.push_back({name, TUMULT_PORT_ANY, "the value that picks this child", optional});
    if (ports.size() < 3) continue;
    registry.add({.id = join("Switch", std::to_string(ports.size() - 1)),
                  .category = Category::control,
                  .make = maker<Switch>(),
                  .ports = ports,
                  .fewest_children = ports.size(),
                  .most_children = ports.size()});
  }
  registry.add({"RandomChoice",
                Category::control,
                maker<RandomChoice>(),
                {{"weights", TUMULT_PORT_CONSTANT, "An expression for each child, with semicolons between; else equal",
                  optional}},
                "Runs one child, drawn on entry; fails if no weight is above 0",
                Origin::added});
}

}  // namespace tumult::trees
