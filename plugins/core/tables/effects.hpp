// Compiles lists of effects. effects.cpp has the list and its conditions, row_effects.cpp the effects that make, change
// and remove rows, and message_effects.cpp those that tell someone something.
#pragma once

#include <tumult/unstable/effects.h>

#include "archetypes.hpp"

namespace tables {

using Action = std::function<void(const tumult::Call& call, const tumult::Batch& subjects)>;

struct EffectList : tumult_effect_list {
  Action action;
  std::vector<const tumult_column*> written;
  std::vector<const tumult_column*> read_afar;
};

/// Goes through subjects one at a time, with each one's inputs as single cells.
class EachSubject {
 public:
  /// The vocabulary's inputs are followed by two more: the subject's id, and one that the visitor may set.
  using Inputs = std::vector<const void*>;

  EachSubject(const tumult::Setup& setup, const tumult::Vocabulary& names);

  /// Calls `visit(const Batch& one, Inputs&)`. The batch's draw is the subject's own.
  template <class Visit>
  void operator()(const tumult::Call& call, const tumult::Batch& subjects, Visit&& visit) const {
    Inputs& inputs = inputs_[call];
    inputs.resize(strides_.size() + 2);
    for (tumult::Row index = 0; index < subjects.size(); ++index) {
      for (std::size_t input = 0; input < strides_.size(); ++input) {
        inputs[input] = static_cast<const std::byte*>(subjects.raw()->inputs[input]) + index * strides_[input];
      }
      const auto id = static_cast<tumult_id>(table_ ? table_.id(subjects[index]) : tumult::Id::none);
      inputs[strides_.size()] = &id;
      const auto draw = static_cast<std::uint32_t>(subjects.raw()->draw + (id * 0x9E3779B97F4A7C15U >> 32U));
      visit(tumult::Batch::of(subjects[index]).with(inputs.data()).drawing(draw), inputs);
    }
  }

 private:
  tumult::Table table_;
  std::vector<std::size_t> strides_;
  tumult::PerWorker<Inputs>& inputs_;
};

class EffectCompiler {
 public:
  EffectCompiler(const tumult::Setup& setup, tumult::Vocabulary names, Archetypes& archetypes, tumult::Topic sayings,
                 EffectList& list)
      : setup_(setup),
        expressions_(setup),
        names_(std::move(names)),
        archetypes_(archetypes),
        sayings_(sayings),
        list_(list) {}

  /// Fills in the list. If anything is at fault the world will not start, so its action need not be whole.
  void compile(tumult::Value effects);

 private:
  Action sequence(tumult::Value effects);
  Action effect(tumult::Value source);
  Action conditional(tumult::Value condition, Action then, Action otherwise);
  Action script(tumult::Value source);
  Action group(tumult::Value effect) { return sequence(effect["do"]); }
  Action run(tumult::Value effect) { return script(effect["run"]); }

  Action spawn(tumult::Value effect);
  Action change(tumult::Value effect);
  Action remove(tumult::Value effect);
  tumult::Vocabulary inside(tumult::Table table) const;
  std::vector<Setter> setters(tumult::Table table, tumult::Value values, const tumult::Vocabulary& names,
                              bool in_place);
  template <class Act>
  Action on_chosen(tumult::Value effect, const tumult::Vocabulary& names, Act act);

  Action send(tumult::Value effect);
  Action command(tumult::Value effect);
  Action say(tumult::Value effect);
  Action end(tumult::Value effect);

  /// Takes account of what a program touches.
  tumult::Program note(tumult::Program program);
  template <class T>
  tumult::PerWorker<T>& scratch() const {
    return setup_.keep<tumult::PerWorker<T>>(setup_);
  }

  tumult::Setup setup_;
  tumult::Expressions expressions_;
  tumult::Vocabulary names_;
  Archetypes& archetypes_;
  tumult::Topic sayings_;
  EffectList& list_;
};

/// Offers the service of unstable/effects.h.
void provide_effects(const tumult::Setup& setup, Archetypes& archetypes);

/// Writes a program's value for a batch of one.
void write_value(const tumult::Call& call, const tumult::Program& program, const tumult::Batch& one, tumult::Json& out);

}  // namespace tables
