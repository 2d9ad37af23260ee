// Packages as they are read and compiled.
#pragma once

#include <map>
#include <set>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/memes.hpp>
#include <tumult/unstable/texts.hpp>

namespace tumult::packages {

inline constexpr std::string_view suffix = ".package";

/// A plain text, or after "=" an expression.
struct TextOrFormula {
  Value source;
  Program formula{};
};

/// Something that must hold for an option to be offered.
struct Requirement {
  Program test;
  std::string refusal;
  bool is_condition = false;  ///< It is the option's `if`, which other options' effects may change.
};

struct PackageOption {
  Value source;
  std::string_view name{};
  Symbol id{};      ///< Also names its line of text, and its tally.
  Symbol choice{};  ///< The thing that it counts as choosing, if any.
  Memes::Option gifts = 0;
  Text text{};
  bool once = false;
  std::vector<Requirement> requirements{};
  Program bonus{};
  std::vector<Program> settings{};
  Effects effects{};
  std::vector<TextOrFormula> calls{};
  TextOrFormula returns{};

  Value text_source() const { return source.is_map() ? source["text"] : source; }
};

enum class PackagePick { best, first, varied, liked };

struct Package {
  std::string name;
  Value source;
  PackagePick pick = PackagePick::best;
  std::size_t offer = 0;  ///< How many options the player is shown; 0 if it picks for itself.
  /// If it uses chance, the tally of how often it has been run. Its random numbers depend on that and not on the tick,
  /// so an offer stays as it was shown.
  Symbol runs{};
  std::vector<PackageOption> options{};
  std::vector<Memes::Option> memes{};        ///< One for each option.
  std::vector<std::uint32_t> conditional{};  ///< The options that have a requirement or a bonus, or go once.
};

/// What a command's `with` may give. It is a text or a number, as its default is.
struct PackageParameter {
  Value fallback;
  union {
    double number;
    Symbol text;
  } cell{};
};

class PackageLibrary {
 public:
  PackageLibrary(const Setup& setup, Table profiles);
  void compile(const Setup& setup, const Memes& memes);

  const std::map<std::string, Package, std::less<>>& all() const { return packages_; }
  /// By a name as typed, or null.
  const Package* find(std::string_view name) const;
  /// As `find`; it reports one that is unknown.
  const Package* named(const Context& context, Value name) const;
  Value variables() const { return variables_; }
  /// Whether some option has `call: =VARIABLE`, so that the variable holds the names of packages.
  bool is_called(std::string_view variable) const { return called_variables_.contains(variable); }
  /// Has such variables follow a rename that was written in another letter case.
  void follow_renames(const Call& call) const;

  /// Sets the parameters for the programs that run next, and returns the batch of that one profile.
  Batch bind(const Call& call, Row profile, Value with);

 private:
  void add(const Setup& setup, std::string_view name, Value source);
  void compile(const Setup& setup, const Memes& memes, Package& package, Value source);
  TextOrFormula given(const Setup& setup, Value source, std::uint32_t type) const;

  std::map<std::string, Package, std::less<>> packages_;
  Value variables_;
  std::set<std::string_view> called_variables_;
  std::vector<PackageParameter> params_;
  std::vector<const void*> cells_;
  Vocabulary names_;
  Vocabulary route_names_;  ///< The same for what settles a route, whose chance does not depend on the tick.
};

/// Reports missing packages, repeated ids, calls that never end and options that can never be offered.
void lint(const Setup& setup, const PackageLibrary& library);

}  // namespace tumult::packages
