// The kinds of spot that content describes, and the table of the spots themselves.
#pragma once

#include <tumult/services/navigation.hpp>
#include <tumult/unstable/claims.hpp>

#include "levels.hpp"

namespace tumult::needs {

/// A column of a global, or of `spots`, from which whole units are taken.
class Stock {
 public:
  Stock() = default;
  Stock(const Context& context, Value name, Table spots);

  const tumult_column* column() const { return column_; }
  bool is_per_spot() const { return per_spot_; }
  /// Whether there is a unit for this spot. With no column there always is.
  bool has_unit(Row spot) const;
  /// Whether it is one that all the spots share, and has none.
  bool is_out() const { return !per_spot_ && !has_unit(0); }
  /// Takes that many whole units, or as many as there are, and says how many.
  double take(Row spot, double units) const;

 private:
  const tumult_column* column_ = nullptr;
  bool per_spot_ = false;
};

struct SpotKind {
  struct Relief {
    const Need* need;
    Value source;
    Program rate{};
  };

  Value config;
  Symbol name{};
  std::vector<Relief> reliefs{};
  NeedSet meets = 0;  ///< The needs that it may lower. One whose rate is not constant depends on the agent.
  float portion = 0;  ///< Seconds; 0 if it is not taken in portions.
  float reach = 0;
  float range = 0;
  Stock stock{};
  std::vector<Vec3> positions{};
  std::vector<Symbol> owners{};  ///< For each position.

  /// How much it lowers a need of this agent in a second.
  float relief(const Call& call, const Need& need, Row agent) const;
};

class Spots {
 public:
  static constexpr std::size_t no_kind = SIZE_MAX;

  Spots(Setup& setup, NeedLevels& levels, const Agents& agents);
  void connect(Setup& setup);
  void start(Call& call) const;
  void restore(Call& call) const;

  /// An index into `kinds`, or `no_kind`.
  std::size_t find_kind(Symbol name) const;
  /// The same for a name in content, reporting one that is unknown.
  std::size_t expect_kind(const Context& context, std::string_view name, Place typed_at) const;

  /// Inherit it to run the rates of reliefs.
  tumult_scope* relief_scope() const { return relief_setup_.scope(); }

  std::vector<SpotKind> kinds;
  NeedSet meets = 0;  ///< The needs that any kind may lower.
  Table table;
  Write<Symbol> kind;
  Write<Vec3> position;
  Write<std::uint32_t> number;
  Write<Symbol> belongs_to;
  Write<bool> enabled;
  Write<bool> open;
  ClaimPlaces holder;
  ClaimPlaces helper;
  Write<bool> wants_help;
  Write<bool> helped;
  Write<bool> yielding;

 private:
  void read_kind(const Setup& setup, Value config);

  void place(Row row, const SpotKind& of, Row index) const;

  NeedLevels& levels_;
  Setup relief_setup_;
  Write<bool> listed_;
  Write<std::uint64_t> laid_out_as_;
  std::uint64_t layout_hash_ = 0;
};

}  // namespace tumult::needs
