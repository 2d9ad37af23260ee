// The templates: every meme that content names, what each stands for, and the options made of them.
#pragma once

#include <optional>
#include <tumult/unstable/hash_table.hpp>
#include <tumult/unstable/memes.hpp>
#include <unordered_map>

namespace tumult::memes {

using Meme = std::uint32_t;
using Option = std::uint32_t;

inline constexpr Meme no_meme = UINT32_MAX;
inline constexpr double strongest_value = 1e6;

struct MemeStrength {
  Meme meme;
  float strength;
};

using Strengths = std::vector<MemeStrength>;

/// A profile's own copies of the files that it has changed.
using Edits = std::unordered_map<Meme, Strengths>;

/// Replaces or adds a line of a file. A strength of zero removes it.
void set_link(Strengths& links, MemeStrength link);

class MemeLibrary {
 public:
  explicit MemeLibrary(const Setup& setup);

  std::size_t size() const { return names_.size(); }
  Symbol name(Meme meme) const { return names_[meme]; }
  const std::vector<Symbol>& names() const { return names_; }
  Meme find(Symbol name) const { return by_name_.find(name) - 1; }
  /// As `find`, for a name as typed; it reports one that is unknown.
  Meme named(const Context& context, std::string_view name, Place place) const;
  const Strengths& file(Meme meme) const { return files_[meme]; }

  /// Reads a name, a list of names or a map of strengths.
  Strengths read_links(const Context& context, Value memes) const;
  Option add_option(Meme thing, Strengths own);
  const Strengths& own_links(Option option) const { return options_[option].own; }

  /// All that a thing stands for, itself and nested files included. It lasts until the next call.
  const Strengths& spread(Meme thing, const Strengths& own, const Edits& edits);
  /// The same for an option, worked out once unless an edit reaches it.
  std::span<const MemeStrength> spread(Option option, const Edits& edits);
  std::span<const MemeStrength> template_of(Option option) const {
    return {spreads_.data() + starts_[option], spreads_.data() + starts_[option + 1]};
  }

 private:
  struct OptionParts {
    Meme thing;
    Strengths own;
  };

  Meme add(const Setup& setup, std::string_view name, Place place);
  Meme add_file(const Setup& setup, std::string_view name, Place place);
  void add_line(const Setup& setup, Meme file, std::string_view name, double strength, Place place);
  void read_file(const Setup& setup, Value path);
  void check_lone_memes(const Setup& setup) const;
  void check_vocabulary(const Setup& setup, Value vocabulary);

  double carry_;
  std::int64_t reach_;
  std::vector<Symbol> names_;
  std::vector<Strengths> files_;
  HashTable<Symbol, Meme> by_name_;  ///< Each plus one, so that none gives `no_meme`.
  std::vector<OptionParts> options_;
  Strengths spreads_;
  std::vector<std::uint32_t> starts_{0};

  struct Mention {
    Place place;
    bool defined = false;
    Meme last_file = no_meme;
    std::size_t count = 0;
  };
  std::vector<Mention> mentions_;

  Strengths spread_;
  std::vector<std::uint32_t> place_in_spread_;
};

}  // namespace tumult::memes
