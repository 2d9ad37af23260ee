// Reads .meme files, and follows them into each other.
#include "library.hpp"

#include <tumult/decimals.hpp>
#include <tumult/unstable/name_sets.hpp>

namespace tumult::memes {
namespace {

constexpr std::string_view suffix = ".meme";
constexpr std::string_view blanks = " \t\r";
constexpr std::string_view separators = " \t:=";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::optional<double> strength_in(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double strength = 0;
  const auto read = read_decimal(text.data(), text.data() + text.size(), strength);
  if (read.ec != std::errc{} || read.ptr != text.data() + text.size()) return {};
  return strength;
}

float strongest_of(const Strengths& links) {
  float strongest = 0;
  for (const MemeStrength& link : links) strongest = std::max(strongest, std::abs(link.strength));
  return strongest > 0 ? strongest : 1;
}

}  // namespace

void set_link(Strengths& links, MemeStrength link) {
  std::erase_if(links, [&](const MemeStrength& old) { return old.meme == link.meme; });
  if (link.strength != 0) links.push_back(link);
}

MemeLibrary::MemeLibrary(const Setup& setup)
    : carry_(setup.setting({"carry", "number 0..1", "How much of a choice carries on into a nested file", "0.5"})
                 .number()),
      reach_(setup.setting({"reach", "integer 0..8", "How many files deep it carries", "2"}).integer()) {
  const Value folder = setup.setting({"folder", "path", "Where the NAME.meme files are", optional});
  for (const Value path : setup.list_folder(folder, suffix.data())) read_file(setup, path);
  for (const Value thing :
       setup.setting({"things", "map of map of number", "More templates, written in place", "{}"})) {
    const Meme file = add_file(setup, thing.key(), thing.key_place());
    for (const Value line : thing) add_line(setup, file, line.key(), line.number(), line.key_place());
  }
  check_vocabulary(setup, setup.setting({"vocabulary", "list of text",
                                         "The memes that have no file. If given, any other is an error", optional}));
  mentions_ = {};
  place_in_spread_.assign(size(), no_meme);
}

Meme MemeLibrary::add(const Setup& setup, std::string_view name, Place place) {
  const std::string lowered = name_of_file(name, suffix);
  if (lowered.empty() || lowered.find('"') != std::string::npos)
    setup.error(place, "a meme needs a name with no \" in it");
  const Symbol key = setup.intern(lowered);
  const Meme meme = by_name_.obtain(key, [this] { return static_cast<Meme>(size() + 1); }) - 1;
  if (meme == size()) {
    setup.name("meme", lowered);
    names_.push_back(key);
    files_.emplace_back();
    mentions_.push_back({place});
  }
  ++mentions_[meme].count;
  return meme;
}

Meme MemeLibrary::add_file(const Setup& setup, std::string_view name, Place place) {
  const Meme meme = add(setup, name, place);
  if (mentions_[meme].defined) {
    setup.error(place,
                join(backquoted(setup.text(names_[meme])), " is already defined, at ", where(mentions_[meme].place)));
  }
  mentions_[meme].defined = true;
  mentions_[meme].place = place;
  return meme;
}

void MemeLibrary::add_line(const Setup& setup, Meme file, std::string_view name, double strength, Place place) {
  if (!(std::abs(strength) <= strongest_value))
    return setup.error(place, "a value must be between -1000000 and 1000000");
  const Meme meme = add(setup, name, place);
  if (std::exchange(mentions_[meme].last_file, file) == file)
    setup.error(place, join(backquoted(name), " is listed twice"));
  if (static_cast<float>(strength) != 0) files_[file].push_back({meme, static_cast<float>(strength)});
}

void MemeLibrary::read_file(const Setup& setup, Value path) {
  const Value text = setup.read_text(path);
  if (!text) return;
  Place place{text.place().file, 1, 1};
  const Meme file = add_file(setup, path.text(), place);
  for (std::string_view rest = text.text(); !rest.empty(); ++place.line) {
    const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(whole.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    const std::string_view line = trimmed(whole.substr(0, whole.find('#')));
    if (line.empty()) continue;
    place.column = line.data() - whole.data() + 1;
    // People who know YAML write `fire: 2`, and others `fire = 2`.
    const std::size_t gap = std::min(line.find_last_of(separators), line.size() - 1);
    const std::string_view name = line.substr(0, line.find_last_not_of(separators, gap) + 1);
    const std::optional<double> strength = strength_in(line.substr(gap + 1));
    if (strength && name.find_first_of(blanks) == std::string_view::npos) {
      add_line(setup, file, name, *strength, place);
    } else {
      setup.error(place, "expected a meme and a number, as in `heavyweapons 2.5`");
    }
  }
}

/// With no vocabulary any name is a meme. But one that is used only once, and is nearly another's, is likely a slip.
void MemeLibrary::check_lone_memes(const Setup& setup) const {
  const char* const set = "meme that is used elsewhere";
  setup.name_set(set, true);
  for (Meme meme = 0; meme < size(); ++meme) {
    if (mentions_[meme].defined || mentions_[meme].count > 1) {
      setup.name(set, setup.text(names_[meme]));
    } else {
      setup.expect_name(set, setup.text(names_[meme]), mentions_[meme].place);
    }
  }
}

void MemeLibrary::check_vocabulary(const Setup& setup, Value vocabulary) {
  setup.name_set("meme");
  // An option of a package may be named after a meme, or not.
  setup.name_set("thing", true);
  setup.name("thing", whole_set("meme"));
  if (!vocabulary) return check_lone_memes(setup);
  for (const Value name : vocabulary) mentions_[add(setup, name.text(), name.place())].defined = true;
  std::vector<Symbol> known;
  for (Meme meme = 0; meme < size(); ++meme) {
    if (mentions_[meme].defined) known.push_back(names_[meme]);
  }
  for (Meme meme = 0; meme < size(); ++meme) {
    if (!mentions_[meme].defined) setup.unknown(mentions_[meme].place, "meme", setup.text(names_[meme]), known);
  }
}

Meme MemeLibrary::named(const Context& context, std::string_view name, Place place) const {
  const std::string lowered = name_of_file(name, suffix);
  const Meme meme = find(symbol(lowered));
  if (meme != no_meme) return meme;
  context.unknown(place, "meme", lowered, names_);
  return no_meme;
}

Strengths MemeLibrary::read_links(const Context& context, Value memes) const {
  Strengths links;
  const auto add_link = [&](std::string_view name, Place place, double strength) {
    const Meme meme = named(context, name, place);
    if (meme != no_meme) set_link(links, {meme, static_cast<float>(strength)});
  };
  if (memes && !memes.is_list() && !memes.is_map()) add_link(memes.text(), memes.place(), 1);
  for (const Value item : memes) {
    if (memes.is_list()) {
      add_link(item.text(), item.place(), 1);
    } else if (item.is_number() && std::abs(item.number()) <= strongest_value) {
      add_link(item.key(), item.key_place(), item.number());
    } else {
      context.error(item.place(), join(backquoted(item.key()), " needs a number between -1000000 and 1000000"));
    }
  }
  return links;
}

Option MemeLibrary::add_option(Meme thing, Strengths own) {
  const Strengths& links = spread(thing, own, {});
  spreads_.insert(spreads_.end(), links.begin(), links.end());
  starts_.push_back(spreads_.size());
  options_.push_back({thing, std::move(own)});
  return options_.size() - 1;
}

/// Goes outward a level at a time and opens each file once, so a cycle costs nothing. A nested file counts by how
/// strongly it was reached, as a share of the strongest line of the first file or of its own, whichever is stronger.
/// So none of its lines passes on more than `carry` times the strength that reached it.
const Strengths& MemeLibrary::spread(Meme thing, const Strengths& own, const Edits& edits) {
  const auto file_of = [&](Meme meme) -> const Strengths& {
    const auto edited = edits.find(meme);
    return edited != edits.end() ? edited->second : files_[meme];
  };
  spread_.clear();
  // What is nearer the choice is settled, so that nothing comes back round to it.
  const auto add_all = [&](const Strengths& links, float share, std::size_t settled) {
    for (const MemeStrength& link : links) {
      std::uint32_t& place = place_in_spread_[link.meme];
      if (place == no_meme) {
        place = spread_.size();
        spread_.push_back({link.meme, 0});
      }
      if (place >= settled) spread_[place].strength += share * link.strength;
    }
  };
  if (thing != no_meme) {
    place_in_spread_[thing] = 0;
    spread_.push_back({thing, strongest_of(file_of(thing))});
    add_all(file_of(thing), 1, 1);
  }
  add_all(own, 1, 0);
  const float strongest = strongest_of(spread_);
  std::size_t opened = thing != no_meme ? 1 : 0;
  for (std::int64_t depth = 0; depth < reach_; ++depth) {
    for (const std::size_t settled = spread_.size(); opened < settled; ++opened) {
      const MemeStrength reached = spread_[opened];
      const Strengths& nested = file_of(reached.meme);
      add_all(nested, static_cast<float>(carry_) * reached.strength / std::max(strongest, strongest_of(nested)),
              settled);
    }
  }
  for (const MemeStrength& link : spread_) place_in_spread_[link.meme] = no_meme;
  return spread_;
}

std::span<const MemeStrength> MemeLibrary::spread(Option option, const Edits& edits) {
  const std::span<const MemeStrength> usual = template_of(option);
  const auto edited = [&](const MemeStrength& link) { return edits.contains(link.meme); };
  if (edits.empty() || std::none_of(usual.begin(), usual.end(), edited)) return usual;
  return spread(options_[option].thing, options_[option].own, edits);
}

}  // namespace tumult::memes
