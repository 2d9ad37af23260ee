// Compiles lists of effects. effects.cpp has the list and its conditions, row_effects.cpp the effects that make, change
// and remove rows, and message_effects.cpp those that tell someone something.
#pragma once

#include <tumult/unstable/effects.h>

#include "archetypes.hpp"

namespace tumult::tables {

using EffectAction = std::function<void(const Call& call, const Batch& subjects)>;

/// Remembers, for each running call, whether an effect has faulted. It is a handle, which actions copy.
class FaultFlag {
 public:
  explicit FaultFlag(const Setup& setup) : raised_(&setup.keep<PerWorker<bool>>(setup)) {}

  void raise_if(const Call& call, bool faulted) const {
    if (faulted) (*raised_)[call] = true;
  }
  /// Straight after a program's run.
  void check(const Call& call, const Program& program) const { raise_if(call, !program.faults(call).empty()); }
  /// Lowers it, and says whether it was raised.
  bool take(const Call& call) const { return std::exchange((*raised_)[call], false); }

 private:
  PerWorker<bool>* raised_;
};

/// Goes through subjects one at a time, with each one's inputs as single cells.
class EachSubject {
 public:
  /// The vocabulary's inputs are followed by two more: the subject's id, and one that the visitor may set.
  using Inputs = std::vector<const void*>;

  EachSubject(const Setup& setup, const Vocabulary& names);

  /// Calls `visit(const Batch& one, Inputs&)`. The batch's draw is the subject's own.
  template <class Visit>
  void operator()(const Call& call, const Batch& subjects, Visit&& visit) const {
    Inputs& inputs = inputs_[call];
    inputs.resize(strides_.size() + 2);
    for (Row index = 0; index < subjects.size(); ++index) {
      for (std::size_t input = 0; input < strides_.size(); ++input) {
        inputs[input] = static_cast<const std::byte*>(subjects.raw()->inputs[input]) + index * strides_[input];
      }
      const auto id = static_cast<tumult_id>(table_ ? table_.id(subjects[index]) : Id::none);
      inputs[strides_.size()] = &id;
      const auto draw = static_cast<std::uint32_t>(subjects.raw()->draw + (id * 0x9E3779B97F4A7C15U >> 32U));
      visit(Batch::of(subjects[index]).with(inputs.data()).drawing(draw), inputs);
    }
  }

 private:
  Table table_;
  std::vector<std::size_t> strides_;
  PerWorker<Inputs>& inputs_;
};

class EffectCompiler {
 public:
  EffectCompiler(const Setup& setup, Vocabulary names, ArchetypeLibrary& archetypes, Topic sayings, FaultFlag faults)
      : setup_(setup),
        expressions_(setup),
        names_(std::move(names)),
        archetypes_(archetypes),
        sayings_(sayings),
        faults_(faults) {}

  /// If anything is at fault the world will not start, so the action need not be whole.
  EffectAction sequence(Value effects);

 private:
  /// Effects for one subject as EachSubject gives it, in which the input that its visitor sets has a name.
  EffectAction with_input(Value effects, tumult_input input) const;
  EffectAction effect(Value source);
  EffectAction conditional(Value condition, EffectAction then, EffectAction otherwise);
  EffectAction script(Value source);
  EffectAction group(Value effect) { return sequence(effect["do"]); }
  EffectAction run(Value effect) { return script(effect["run"]); }

  EffectAction spawn(Value effect);
  EffectAction change(Value effect);
  EffectAction remove(Value effect);
  Vocabulary inside(Table table) const;
  template <class Act>
  EffectAction on_chosen(Value effect, const Vocabulary& names, std::span<const tumult_column* const> written, Act act);

  EffectAction find(Value effect);

  EffectAction send(Value effect);
  EffectAction command(Value effect);
  EffectAction say(Value effect);
  EffectAction end(Value effect);

  /// A scope for what runs on rows other than the subjects.
  Setup for_other_rows() const;
  template <class T>
  PerWorker<T>& scratch() const {
    return setup_.keep<PerWorker<T>>(setup_);
  }

  Setup setup_;
  Expressions expressions_;
  Vocabulary names_;
  ArchetypeLibrary& archetypes_;
  Topic sayings_;
  FaultFlag faults_;
};

/// Offers the service of unstable/effects.h.
void provide_effects(const Setup& setup, ArchetypeLibrary& archetypes);

}  // namespace tumult::tables
