// Finds the stretches of steps that can be chained, and lays out their links.
#include "chain.hpp"

#include <algorithm>
#include <set>

#include "aggregate.hpp"
#include "machine.hpp"

namespace tumult::expressions {
namespace {

constexpr std::size_t most_chained = 24;

struct Chain {
  std::vector<Step> steps;
  std::vector<Link> links;
  ChainLoop loop;
  std::vector<std::uint32_t> written{};  ///< Slots.
};

/// The steps themselves serve for a few rows, and find which rows have a fault.
void chain_step(const Step& step, Frame& frame) {
  const auto& chain = step.with<Chain>();
  if (frame.count >= chain.loop.fewest_rows) {
    for (const std::uint32_t slot : chain.written) frame.out<float>(slot);
    if (chain.loop.run(chain.links, frame.views, frame.count)) return;
  }
  for (const Step& each : chain.steps) each.run(each, frame);
}

template <class Visit>
void each_operand(const Step& step, Visit visit) {
  for (const Operand* operand : {&step.a, &step.b, &step.c}) visit(*operand);
  if (step.run == plugin_call_step) {
    for (const Term& argument : step.with<PluginCall>().arguments) std::ranges::for_each(argument.lanes, visit);
  } else if (step.run == aggregate_step) {
    const auto& aggregate = step.with<Aggregate>();
    std::ranges::for_each(aggregate.captures, visit);
    if (!aggregate.vicinity) return;
    std::ranges::for_each(aggregate.vicinity->centre, visit);
    visit(aggregate.vicinity->radius.value_or(Operand{}));
  }
}

class Chainer {
 public:
  Chainer(Code& code, std::span<const Operand> results) : code_(code), uses_(code.slots) {
    for (const Operand& result : results) count_use(result, 1);
    for (const Guard& guard : code.guards) count_use(guard.condition, 1);
    for (const Step& step : code.steps) count_uses(step, 1);
  }

  void drop_unused(std::span<const NamedValue> explained) {
    const auto count_explained = [&](int change) {
      for (const NamedValue& named : explained) {
        for (const Operand& lane : named.value.lanes) count_use(lane, change);
      }
    };
    count_explained(1);
    for (auto step = code_.steps.rbegin(); step != code_.steps.rend(); ++step) {
      if ((step->role != StepRole::pure && step->role != StepRole::operation) || uses_[step->out] != 0) continue;
      count_uses(*step, -1);
      step->run = nullptr;
    }
    std::erase_if(code_.steps, [](const Step& step) { return step.run == nullptr; });
    count_explained(-1);
  }

  void chain(const ChainLoop& loop) {
    for (Step& step : std::exchange(code_.steps, {})) {
      if (may_chain(step)) {
        if (stretch_.size() == most_chained) end_stretch(loop);
        stretch_.push_back(std::move(step));
        continue;
      }
      // What has no effect and needs nothing of the stretch can go before it.
      const bool independent = (step.role == StepRole::pure || step.role == StepRole::operation) &&
                               !is_in_stretch(step.a) && !is_in_stretch(step.b) && !is_in_stretch(step.c);
      if (!independent) end_stretch(loop);
      code_.steps.push_back(std::move(step));
    }
    end_stretch(loop);
  }

 private:
  void count_use(const Operand& operand, int change) {
    if (!operand.constant()) uses_[operand.slot] += change;
  }
  void count_uses(const Step& step, int change) {
    each_operand(step, [&](const Operand& operand) { count_use(operand, change); });
  }

  static bool is_check(const Step& step) { return step.role >= StepRole::check_finite; }

  bool is_in_stretch(const Operand& operand) const {
    return std::ranges::any_of(stretch_, [&](const Step& step) { return !is_check(step) && step.out == operand.slot; });
  }

  /// A chain's checks know nothing of guards. After a guarded division, as in `n > 0 ? 1 / n : 0`, they would often
  /// fail for rows that do not count, and the work would be done twice.
  bool may_chain(const Step& step) {
    guards_divisor_ = guards_divisor_ || (step.role == StepRole::check_divisor && step.guard != unguarded);
    if (step.role < StepRole::operation || step.uniform || step.a.cell != CellType::f32) return false;
    return !is_check(step) || step.guard == unguarded || !guards_divisor_;
  }

  std::vector<Link> links_of_stretch() {
    std::vector<Link> links;
    std::set<std::uint32_t> read_back;
    std::uint32_t held = no_slot;
    const auto add = [&](std::uint32_t code, const Operand& in, std::uint32_t out = no_slot) {
      links.push_back({code, in, out});
      read_back.insert(in.slot);
    };
    for (const Step& step : stretch_) {
      count_uses(step, -1);
      const bool swapped = !is_check(step) && (step.a.uniform || (!step.b.uniform && step.b.slot == held));
      const Operand& running = swapped ? step.b : step.a;
      const Operand& other = swapped ? step.a : step.b;
      if (std::exchange(held, running.slot) != running.slot) add(link_code(LinkKind::load), running);
      const auto operation = static_cast<Operation>(step.detail);
      if (is_check(step)) {
        add(link_code(step.role == StepRole::check_finite ? LinkKind::check_finite : LinkKind::check_divisor), {});
      } else if (operation >= Operation::less) {
        add(link_code(operation, other.uniform, swapped), other, step.out);
      } else {
        add(link_code(operation, other.uniform, swapped), other);
        add(link_code(LinkKind::store), {}, held = step.out);
      }
    }
    // The uses that are left are those of other steps.
    std::erase_if(links, [&](const Link& link) {
      return link.code == link_code(LinkKind::store) && uses_[link.out] == 0 && !read_back.contains(link.out);
    });
    for (const Step& step : stretch_) count_uses(step, 1);
    links.push_back({link_code(LinkKind::end)});
    return links;
  }

  void end_stretch(const ChainLoop& loop) {
    if (stretch_.size() == 1) code_.steps.push_back(stretch_.front());
    if (stretch_.size() > 1) {
      const auto chain = std::make_shared<Chain>(Chain{stretch_, links_of_stretch(), loop});
      loop.run(chain->links, nullptr, 0);
      for (const Link& link : chain->links) {
        if (link.out != no_slot) chain->written.push_back(link.out);
      }
      code_.steps.push_back({.run = chain_step, .extra = chain});
    }
    stretch_.clear();
  }

  Code& code_;
  std::vector<int> uses_;  ///< By slot.
  std::vector<Step> stretch_;
  bool guards_divisor_ = false;
};

}  // namespace

void chain_steps(Code& code, std::span<const Operand> results, std::span<const NamedValue> explained) {
  Chainer chainer(code, results);
  chainer.drop_unused(explained);
  if (const ChainLoop loop = widest_chain_loop(); loop.run != nullptr) chainer.chain(loop);
}

}  // namespace tumult::expressions
