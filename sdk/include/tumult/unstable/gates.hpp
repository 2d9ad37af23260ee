// What decides whether an event or a story may be chosen, and every reason why one may not.
#pragma once

#include <tumult/unstable/events.h>

#include <tumult/services/expressions.hpp>
#include <tumult/unstable/director.hpp>

namespace tumult {

/// Null if nothing is refused.
using Refusal = const tumult_refusal*;

namespace refusals {
inline constexpr tumult_refusal few_players{"few_players", "there are too few players"};
inline constexpr tumult_refusal many_players{"many_players", "there are too many players"};
inline constexpr tumult_refusal condition{"if", "its `if` does not hold", 1};
inline constexpr tumult_refusal plugin{"plugin", "its plugin says that it cannot start", 1};
inline constexpr tumult_refusal too_early{"too_early", "it is too early in the round"};
inline constexpr tumult_refusal cooldown{"cooldown", "it is cooling down"};
inline constexpr tumult_refusal used_up{"max_occurrences", "it has happened as often as it may"};
inline constexpr tumult_refusal under_way{"under_way", "it is already under way"};
inline constexpr tumult_refusal vetoed{"vetoed", "it was vetoed"};
inline constexpr tumult_refusal failed{"failed", "it failed to start a short while ago"};
inline constexpr tumult_refusal no_size{"size", "its size would be 0"};
inline constexpr tumult_refusal no_weight{"weight", "its weight is 0"};
inline constexpr tumult_refusal quiet_beat{"beat", "the beat is quiet"};
inline constexpr tumult_refusal harmful{"beat", "it is harmful, and the beat is for recovery"};
inline constexpr tumult_refusal seen_to_harm{"beat", "it has been seen to harm, and the beat is for recovery"};
inline constexpr tumult_refusal forbidden{"beat", "the beat forbids one of its tags"};
inline constexpr tumult_refusal not_allowed{"beat", "the beat allows none of its tags"};
inline constexpr tumult_refusal later_beat{"beat", "its warning would end in a beat that refuses it"};
inline constexpr tumult_refusal limit{"limit", "it would take a metric past its limit"};
inline constexpr tumult_refusal credits{"credits", "there are too few credits"};
inline constexpr tumult_refusal cap{"cap", "it would take the living past their cap"};
inline constexpr tumult_refusal cast{"cast", "a role cannot be filled", 1};
inline constexpr tumult_refusal overdue{"overdue", "another is overdue"};
inline constexpr tumult_refusal long_warning{"lookahead", "its warning is longer than the lookahead"};
}  // namespace refusals

/// The value of an expression on a director's row. If it has none that can be used, that is a fault at `source`.
inline std::optional<double> amount_of(const Call& call, const Program& program, Value source, Table directors,
                                       const Batch& director) {
  if (program.constant() && is_bounded(program.constant_number())) return program.constant_number();
  const double amount = program.value(call, director);
  if (!program.faults(call).empty()) return std::nullopt;
  if (is_bounded(amount)) return amount;
  call.fault(source.place(), directors, directors.id(director[0]),
             join(backquoted(source.text()), " comes to no finite number, or to one beyond 1e39"));
  return std::nullopt;
}

/// The keys that events and stories share.
struct Gates {
  /// Declares them, after a thing's own keys.
  static std::vector<Field> fields(std::vector<Field> own) {
    own.insert(own.end(),
               {{"if", "expression", "A condition for choosing it, worked out on the director's row", optional},
                {"min_players", "number 0..", "The fewest players that it needs", "0"},
                {"max_players", "number 0..", "The most players that it allows", optional},
                {"weight", "number 0..1e9", "How much it is favoured; at 0 only a command chooses it", "1"},
                {"memes", "any", "What it appeals to, for a plugin that leans the choice", optional}});
    return own;
  }

  Gates() = default;
  explicit Gates(Value source)
      : weight(source["weight"] ? source["weight"].number() : 1),
        min_players(source["min_players"].number()),
        max_players(source["max_players"] ? source["max_players"].number() : math::infinity) {}

  /// Compiles the condition of `source`, and warns if the gates can never open. `what` is "event" or "story".
  void compile(const Setup& setup, const Directors& directors, const char* what, Value source) {
    condition = Expressions(setup).condition(source["if"], {.table = directors.table});
    const std::string never = join("the ", what, " ", backquoted(source.key()), " can never be chosen: ");
    if (min_players > max_players)
      setup.warn(source["max_players"].place(), never + "`max_players` is below `min_players`");
    if (condition && condition.constant() && condition.constant_number() == 0) {
      setup.warn(source["if"].place(), never + "its `if` never holds");
    }
  }

  Refusal players_refusal(const Directors& directors, Row director) const {
    if (directors.players[director] < min_players) return &refusals::few_players;
    return directors.players[director] > max_players ? &refusals::many_players : nullptr;
  }
  Refusal refusal(const Call& call, const Directors& directors, Row director) const {
    if (const Refusal refused = players_refusal(directors, director)) return refused;
    return condition && !condition.holds(call, Batch::of(director)) ? &refusals::condition : nullptr;
  }

  /// One of their refusals, with its values; any other as it is.
  std::string explain(const Call& call, const Directors& directors, Row director, Refusal why) const {
    const std::string_view reason = why->reason;
    if (reason == refusals::condition.reason)
      return join(why->text, ": ", condition.explain(call, Batch::of(director)));
    const bool few = reason == refusals::few_players.reason;
    if (!few && reason != refusals::many_players.reason) return why->text;
    return join(why->text, ": ", Json().value(directors.players[director]).text(),
                few ? ", and it needs " : ", and it allows ", Json().value(few ? min_players : max_players).text());
  }

  double weight = 1;
  double min_players = 0;
  double max_players = math::infinity;
  Program condition;
};

}  // namespace tumult
