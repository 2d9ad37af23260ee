// Nodes that run one branch of several: by a condition, by a variable's value, or by chance.
#include "selector.hpp"

namespace trees {

using tumult::join;

namespace {

/// IfThenElse decides once; WhileDoElse decides in each tick. If the condition is skipped, so is the node.
class Conditional : public Node {
 public:
  Conditional(Site& site, bool each_tick) : Node(site.take_children()), each_tick_(each_tick) {
    running_ = site.bits();
    may_skip_ = children_that_may_skip() != 0;
    if (!each_tick) taken_ = {site.bits(), site.bits()};
    children_[0]->ticked_without_reset(site);
  }

 private:
  void on_tick(const Run& run, Rows rows, const Exits& exits) const override {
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

  void on_halt(const Run& run, Rows rows) const override {
    for (const Bits side : taken_) run.set(side, rows, 0);
    reset_children(run, rows);
  }

  bool each_tick_;
  std::array<Bits, 2> taken_{};
};

constexpr std::array case_ports{"case_1", "case_2", "case_3", "case_4", "case_5", "case_6"};

class Switch : public Selector {
 public:
  explicit Switch(Site& site) : Selector(site), variable_(site.port("variable")), numeric_(is_number(variable_)) {
    check(site, "variable");
    for (std::size_t index = 0; index + 1 < children_.size(); ++index) {
      cases_.push_back(site.port(case_ports[index]));
      check(site, case_ports[index]);
    }
  }

 private:
  static bool is_number(const tumult::Port& port) {
    return port.column() != nullptr ? port.column()->type != TUMULT_SYMBOL : to_number(port.text()).has_value();
  }

  /// A literal has both a number and a symbol, so it can be compared either way.
  void check(Site& site, const char* name) const {
    const tumult::Port port = site.port(name);
    const tumult_column* column = port.column();
    if (column != nullptr && (column->type == TUMULT_ID || column->lanes != 1)) {
      site.error(join("compares numbers and texts, and ", column->name, " is neither"));
    } else if (port && is_number(port) != numeric_ &&
               (column != nullptr || (numeric_ && variable_.column() != nullptr))) {
      site.error(join("compares ", numeric_ ? "numbers" : "texts", " here, so ", name, " can never match"));
    }
  }

  void choose(const Run& /*run*/, Rows rows, std::uint8_t* choices) const override {
    std::fill_n(choices, rows.size(), cases_.size());
    for (std::size_t index = cases_.size(); index-- > 0;) {
      const tumult::Port& value = cases_[index];
      if (!value) continue;
      const bool by_number = numeric_ && is_number(value);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        const Row row = rows[at];
        const bool matches =
            by_number ? variable_.number(row) == value.number(row) : variable_.symbol(row) == value.symbol(row);
        choices[at] = matches ? index : choices[at];
      }
    }
  }

  tumult::Port variable_;
  bool numeric_;
  std::vector<tumult::Port> cases_;
};

/// Draws a child on entry, and stays with it.
class RandomChoice : public Selector {
 public:
  explicit RandomChoice(Site& site) : Selector(site), stream_(tumult::Symbol{site.token()}) {
    const tumult::Port port = site.port("weights");
    const std::string_view text = port.text();
    for (std::size_t begin = 0; begin < text.size();) {
      const std::size_t end = std::min(text.find(';', begin), text.size());
      weights_.push_back(site.formula(std::string(text.substr(begin, end - begin)), port.place()));
      begin = end + 1;
    }
    if (port && weights_.size() != children_.size()) {
      site.error(join("has ", std::to_string(children_.size()), " children but ", std::to_string(weights_.size()),
                      " weights; separate weights with semicolons"));
    }
  }

 private:
  void choose(const Run& run, Rows rows, std::uint8_t* choices) const override {
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (choices[at] != tumult::no_child) continue;
      const tumult::Id agent = run.table.id(rows[at]);
      tumult::RandomWords luck{};
      tumult::roll(run.call, stream_, {&agent, 1}, &luck, run.draw);
      choices[at] = draw(run, rows.subspan(at, 1), luck[0] * 0x1p-32);
    }
  }

  std::uint8_t draw(const Run& run, Rows agent, double luck) const {
    if (weights_.empty()) return static_cast<std::uint8_t>(luck * children_.size());
    std::array<double, most_children> bounds;
    double total = 0;
    for (std::size_t index = 0; index < weights_.size(); ++index) {
      const tumult::Program& weight = weights_[index];
      total +=
          std::max(weight.constant() ? weight.constant_number() : weight.value(run.call, batch_of(run, agent)), 0.0);
      bounds[index] = total;
    }
    // With no weight at all this is past the last child, which is none.
    return std::upper_bound(bounds.begin(), bounds.begin() + weights_.size(), luck * total) - bounds.begin();
  }

  tumult::Symbol stream_;
  std::vector<tumult::Program> weights_;
};

}  // namespace

void add_branches(Catalogue& catalogue) {
  for (const bool each_tick : {false, true}) {
    catalogue.add({.id = each_tick ? "WhileDoElse" : "IfThenElse",
                   .category = Category::control,
                   .make = maker<Conditional>(each_tick),
                   .fewest_children = 2,
                   .most_children = 3,
                   .children_overlap = each_tick});
  }
  std::vector<tumult::PortSpec> ports{{"variable", TUMULT_PORT_ANY, "the {variable} to look at", tumult::required}};
  for (const char* name : case_ports) {
    ports.push_back({name, TUMULT_PORT_ANY, "the value that picks this child", tumult::optional});
    if (ports.size() < 3) continue;
    catalogue.add({.id = join("Switch", std::to_string(ports.size() - 1)),
                   .category = Category::control,
                   .make = maker<Switch>(),
                   .ports = ports,
                   .fewest_children = ports.size(),
                   .most_children = ports.size()});
  }
  catalogue.add({"RandomChoice",
                 Category::control,
                 maker<RandomChoice>(),
                 {{"weights", TUMULT_PORT_CONSTANT, "An expression for each child, with semicolons between; else equal",
                   tumult::optional}},
                 "Runs one child, drawn on entry; fails if no weight is above 0",
                 Origin::added});
}

}  // namespace trees
