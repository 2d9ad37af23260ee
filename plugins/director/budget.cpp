// Earns credits, and fits events to them.
#include "budget.hpp"

#include <algorithm>
#include <map>

namespace tumult::director {
namespace {

double most_credits(const Pacing& pacing) {
  return pacing.budget["most"] ? pacing.budget["most"].number() : math::infinity;
}

}  // namespace

void Budget::compile(const Setup& setup) {
  const Expressions expressions(setup);
  const Vocabulary names{.table = context_.directors.table};
  bool capped = false;
  std::map<std::string_view, std::size_t> shared_caps;
  const auto add = [&](const Pacing& pacing) {
    bool counts_for_all = true;
    const auto note_own = [&](std::string_view name) -> std::optional<tumult_binding> {
      counts_for_all = counts_for_all && name != "self" && names.table.find(name) == nullptr;
      return {};
    };
    const Program living = expressions.number(pacing.cap["living"], {.table = names.table, .resolve = note_own});
    std::optional<std::size_t> shared;
    if (counts_for_all) shared = shared_caps.try_emplace(pacing.cap["living"].text(), shared_caps.size()).first->second;
    programs_.push_back({expressions.number(pacing.budget["income"], names), living,
                         expressions.number(pacing.cap["most"], names), shared});
    capped = capped || pacing.cap;
  };
  for (const Pacing& pacing : context_.settings.named) add(pacing);
  add(context_.settings.common);

  const double most = context_.settings.named.empty() ? most_credits(context_.settings.common) : math::infinity;
  for (const Candidate& candidate : context_.candidates.all()) {
    const auto warn = [&](const char* what) {
      setup.warn(candidate.place, join("the event ", backquoted(setup.text(candidate.key())), what));
    };
    if (candidate.cost > 0 && !context_.directors.credits) warn(" has a `cost`, but no director has a `budget`");
    if (candidate.living > 0 && !capped) warn(" adds to the `living`, but no director has a `cap`");
    if (candidate.cost * (candidate.min_size > 0 ? candidate.min_size : 1) > most)
      warn(" costs more than the budget's `most`");
  }
}

const Budget::Programs& Budget::programs_of(const Pacing& pacing) const {
  return &pacing == &context_.settings.common ? programs_.back() : programs_[&pacing - context_.settings.named.data()];
}

void Budget::begin_round(Row director) const {
  const DirectorTable& directors = context_.directors;
  if (directors.credits)
    directors.credits[director] = context_.settings.pacing(directors.name[director]).budget["start"].number();
}

double Budget::income(const Call& call, Row director, const Pacing& pacing) const {
  const auto amount = amount_of(call, programs_of(pacing).income, pacing.budget["income"], context_.directors.table,
                                Batch::of(director));
  return std::max(0.0, amount.value_or(0));
}

void Budget::earn(const Call& call, Row director, Tick elapsed) const {
  if (!context_.directors.credits) return;
  const Pacing& pacing = context_.settings.pacing(context_.directors.name[director]);
  if (!pacing.budget) return;
  const double earned = income(call, director, pacing) * call.to_seconds(elapsed);
  double& credits = context_.directors.credits[director];
  credits = std::min(credits + earned, most_credits(pacing));
}

double Budget::room(const Call& call, const Decision& decision) const {
  const SharedMap cap = decision.pacing->cap;
  if (!cap) return math::infinity;
  const Programs& programs = programs_of(*decision.pacing);
  const Table directors = context_.directors.table;
  const auto living = amount_of(call, programs.living, cap["living"], directors, Batch::of(decision.row));
  const auto most = amount_of(call, programs.most_living, cap["most"], directors, Batch::of(decision.row));
  double room = living && most ? *most - *living : 0;
  const auto shares_the_cap = [&](Id other) {
    const Pacing& pacing = context_.settings.pacing(context_.directors.name.read()[directors.row(other)]);
    return programs_of(pacing).shared_cap == programs.shared_cap;
  };
  for (const auto& coming : context_.candidates.coming(call, programs.shared_cap ? Id::none : decision.director)) {
    const double living_each = context_.candidates[coming.event].living;
    if (living_each > 0 && shares_the_cap(Id{coming.director})) room -= coming.magnitude * living_each;
  }
  return room;
}

void Budget::apply(const Call& call, Decision& decision) const {
  decision.purse.reset();
  if (!decision.pacing->budget && !decision.pacing->cap) return;
  if (decision.pacing->budget) {
    decision.purse = {context_.directors.credits.read()[decision.row], income(call, decision.row, *decision.pacing),
                      most_credits(*decision.pacing)};
  }
  decision.room = room(call, decision);
  decision.full_sizes.resize(context_.candidates.size());
  for (std::uint32_t event = 0; event < context_.candidates.size(); ++event) {
    const Candidate& candidate = context_.candidates[event];
    Gate& gate = decision.gates[event];
    if (gate.opens == TUMULT_NEVER) continue;
    const auto shut = [&gate](Tick until, Refusal why) {
      if (gate.shut == nullptr || until > gate.opens) gate.shut = why;
      gate.opens = std::max(gate.opens, until);
    };
    double& full = decision.full_sizes[event];
    full = candidate.cut_to(gate.magnitude, candidate.living > 0 ? decision.room / candidate.living : math::infinity);
    if (full == 0) {
      shut(TUMULT_NEVER, &refusals::cap);
      continue;
    }
    gate.magnitude = full;
    if (!decision.purse || candidate.cost == 0) continue;
    const auto [credits, income, most] = *decision.purse;
    full = candidate.cut_to(full, most / candidate.cost);
    if (const double now = candidate.cut_to(gate.magnitude, credits / candidate.cost); now > 0) {
      gate.magnitude = now;
    } else {
      const double lacking = candidate.cost * candidate.smallest(gate.magnitude) - credits;
      shut(full > 0 && income > 0 ? call.tick() + std::max<Tick>(1, call.to_ticks(lacking / income)) : TUMULT_NEVER,
           &refusals::credits);
    }
  }
}

}  // namespace tumult::director
