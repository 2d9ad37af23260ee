// The effect `find`, which runs a query for its subjects.
#include <tumult/unstable/queries.hpp>

#include "effects.hpp"

namespace tumult::tables {

/// Every subject picks before any acts, as every row works out a statement before any stores it.
EffectAction EffectCompiler::find(Value effect) {
  const Query query(setup_, effect["find"], names_);
  if (!query) return {};
  if (!effect["do"] && !effect["then"] && !effect["else"])
    setup_.error(effect.place(), "`find` needs a `do`, a `then` or an `else`");
  const std::string name(effect["as"].text());
  EffectAction found = effect["do"] ? with_input(effect["do"], query.input(name.c_str())) : EffectAction{};
  EffectAction then = effect["then"] ? with_input(effect["then"], input<std::uint32_t>("picks")) : EffectAction{};
  EffectAction none = effect["else"] ? with_input(effect["else"], input<Id>("")) : EffectAction{};
  return [query, found = std::move(found), then = std::move(then), none = std::move(none),
          each = EachSubject(setup_, names_)](const Call& call, const Batch& subjects) {
    std::span<const tumult_pick> picks = query.run(call, subjects);
    Row subject = 0;
    each(call, subjects, [&](const Batch& one, EachSubject::Inputs& inputs) {
      std::uint32_t taken = 0;
      for (; !picks.empty() && picks.front().seeker == subject; picks = picks.subspan(1), ++taken) {
        inputs.back() = query.table() ? static_cast<const void*>(&picks.front().id) : picks.front().position;
        if (found) found(call, one.drawing(one.raw()->draw + taken));
      }
      if (taken > 0 && then) {
        inputs.back() = &taken;
        then(call, one);
      }
      if (taken == 0 && none) none(call, one);
      ++subject;
    });
  };
}

}  // namespace tumult::tables
