// Packages as they are read and compiled.
#pragma once

#include <map>
#include <tumult/unstable/effects.hpp>
#include <tumult/unstable/memes.hpp>

namespace packages {

inline constexpr std::string_view suffix = ".package";

/// A plain text, or after "=" an expression.
struct Given {
  tumult::Value source;
  tumult::Program formula{};
};

/// Something that must hold for an option to be offered.
struct Gate {
  tumult::Program test;
  std::string refusal;
};

struct Option {
  tumult::Value source;
  std::string_view name{};
  tumult::Symbol id{};      ///< Also names its line of text, and its tally.
  tumult::Symbol choice{};  ///< The thing that it counts as choosing, if any.
  tumult::Memes::Option gifts = 0;
  bool once = false;
  std::vector<Gate> gates{};
  tumult::Program bonus{};
  std::vector<tumult::Program> settings{};
  tumult::Effects effects{};
  std::vector<Given> calls{};
  Given returns{};

  std::string_view text() const { return (source.is_map() ? source["text"] : source).text(); }
};

enum class Pick { best, first, varied };

struct Package {
  std::string name;
  tumult::Value source;
  Pick pick = Pick::best;
  std::size_t offer = 0;  ///< How many options the player is shown; 0 if it picks for itself.
  std::vector<Option> options{};
  std::vector<tumult::Memes::Option> memes{};  ///< One for each option.
  std::vector<std::uint32_t> conditional{};    ///< The options that have a gate or a bonus, or go once.
};

/// What a command's `with` may give. It is a text or a number, as its default is.
struct Param {
  tumult::Value fallback;
  union {
    double number;
    tumult::Symbol text;
  } cell{};
};

class Library {
 public:
  explicit Library(const tumult::Setup& setup);
  void compile(const tumult::Setup& setup, const tumult::Memes& memes);

  const std::map<std::string, Package, std::less<>>& all() const { return packages_; }
  /// By a name as typed, or null.
  const Package* find(std::string_view name) const;
  /// As `find`; it reports one that is unknown.
  const Package* named(const tumult::Context& context, tumult::Value name) const;
  tumult::Value variables() const { return variables_; }

  /// Sets the parameters for the programs that run next, and returns the batch of that one profile.
  tumult::Batch bind(const tumult::Call& call, tumult::Row profile, tumult::Value with);

 private:
  void add(const tumult::Setup& setup, std::string_view name, tumult::Value source);
  void compile(const tumult::Setup& setup, const tumult::Memes& memes, Package& package, tumult::Value source) const;
  Given given(const tumult::Setup& setup, tumult::Value source, std::uint32_t type) const;

  std::map<std::string, Package, std::less<>> packages_;
  tumult::Value variables_;
  std::vector<Param> params_;
  std::vector<const void*> cells_;
  tumult::Vocabulary names_;
};

/// Reports missing packages, repeated ids and options that can never be offered.
void lint(const tumult::Setup& setup, const Library& library);

}  // namespace packages
