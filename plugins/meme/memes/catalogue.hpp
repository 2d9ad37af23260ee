// The templates: every meme that content names, what each stands for, and the options made of them.
#pragma once

#include <optional>
#include <tumult/unstable/memes.hpp>
#include <unordered_map>

namespace memes {

using Meme = std::uint32_t;
using Option = std::uint32_t;

inline constexpr Meme no_meme = UINT32_MAX;
inline constexpr double strongest_value = 1e6;

struct Link {
  Meme meme;
  float strength;
};

using Links = std::vector<Link>;

/// A profile's own copies of the files that it has changed.
using Edits = std::unordered_map<Meme, Links>;

/// Replaces or adds a line of a file. A strength of zero removes it.
void set_link(Links& links, Link link);

class Catalogue {
 public:
  explicit Catalogue(const tumult::Setup& setup);

  std::size_t size() const { return names_.size(); }
  tumult::Symbol name(Meme meme) const { return names_[meme]; }
  Meme find(tumult::Symbol name) const;
  /// As `find`, for a name as typed; it reports one that is unknown.
  Meme named(const tumult::Context& context, std::string_view name, tumult::Place place) const;
  const Links& file(Meme meme) const { return files_[meme]; }

  /// Reads a name, a list of names or a map of strengths.
  Links read_links(const tumult::Context& context, tumult::Value memes) const;
  Option add_option(Meme thing, Links own);
  const Links& own_links(Option option) const { return options_[option].own; }

  /// All that a thing stands for, itself and nested files included. It lasts until the next call.
  const Links& spread(Meme thing, const Links& own, const Edits& edits);
  /// The same for an option, worked out once unless an edit reaches it.
  std::span<const Link> spread(Option option, const Edits& edits);
  std::span<const Link> template_of(Option option) const {
    return {spreads_.data() + starts_[option], spreads_.data() + starts_[option + 1]};
  }

 private:
  struct Parts {
    Meme thing;
    Links own;
  };

  Meme add(const tumult::Setup& setup, std::string_view name, tumult::Place place);
  Meme add_file(const tumult::Setup& setup, std::string_view name, tumult::Place place);
  void add_line(const tumult::Setup& setup, Meme file, std::string_view name, double strength, tumult::Place place);
  void read_file(const tumult::Setup& setup, tumult::Value path);
  void check_vocabulary(const tumult::Setup& setup, tumult::Value vocabulary);

  double carry_;
  std::int64_t reach_;
  std::vector<tumult::Symbol> names_;
  std::vector<Links> files_;
  std::unordered_map<tumult::Symbol, Meme> by_name_;
  std::vector<Parts> options_;
  Links spreads_;
  std::vector<std::uint32_t> starts_{0};

  struct Mention {
    tumult::Place place;
    bool defined = false;
    Meme last_file = no_meme;
  };
  std::vector<Mention> mentions_;

  Links spread_;
  std::vector<std::uint32_t> place_in_spread_;
};

}  // namespace memes
