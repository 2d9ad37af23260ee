// Profiles from C++, and the names of memes and packages. List `memes` among the plugin's needs.
#pragma once

#include <tumult/unstable/memes.h>

#include <algorithm>
#include <tumult/kinds/meme.hpp>

namespace tumult {

/// Lowers the capitals of the Latin, Greek and Cyrillic alphabets, in any locale.
inline std::string lower_case(std::string_view name) {
  const auto lowered = [](unsigned code) {
    const auto within = [code](unsigned first, unsigned last) { return code >= first && code <= last; };
    if ((within(0xC0, 0xDE) && code != 0xD7) || within(0x391, 0x3AB) || within(0x410, 0x42F)) return code + 0x20;
    if (within(0x400, 0x40F)) return code + 0x50;
    if (within(0x100, 0x12F) || within(0x132, 0x137) || within(0x14A, 0x177)) return code | 1U;
    return within(0x139, 0x148) || within(0x179, 0x17E) ? code + code % 2 : code;
  };
  std::string text(name);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    if (lead >= 'A' && lead <= 'Z') text[at] = static_cast<char>(lead - 'A' + 'a');
    if (lead >> 5U != 0b110 || at + 1 == text.size()) continue;
    const unsigned code = lowered((lead & 0x1FU) << 6U | (text[at + 1] & 0x3FU));
    text[at] = static_cast<char>(0xC0U | code >> 6U);
    text[++at] = static_cast<char>(0x80U | (code & 0x3FU));
  }
  return text;
}

/// What a file, or a mention of one, is called: "memes/Casey.meme" and "casey" are both "casey".
inline std::string name_of_file(std::string_view path, std::string_view suffix) {
  std::string name = lower_case(path.substr(path.find_last_of("/\\") + 1));
  if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  return name;
}

/// The row of the profile that a command names, or `no_row`.
inline Row find_profile(Read<Symbol> names, std::string_view name) {
  const auto all = names.all();
  const auto found = std::find(all.begin(), all.end(), symbol(name));
  return found != all.end() ? static_cast<Row>(found - all.begin()) : no_row;
}

inline Row require_profile(Read<Symbol> names, std::string_view name) {
  const Row row = find_profile(names, name);
  if (row == no_row) throw Error(join("there is no profile named `", name, "`; memes.new_profile makes one"));
  return row;
}

/// See tumult_memes.
class Memes {
 public:
  using Option = std::uint32_t;

  explicit Memes(const Setup& setup) : service_(setup.service<tumult_memes>(TUMULT_MEMES)) {
    if (!service_) throw Error("this plugin must list `memes` among its needs");
  }

  bool knows(std::string_view meme) const { return api().knows(service_.self, raw(symbol(lower_case(meme)))) != 0; }
  Option compile(const Setup& setup, Value thing, Value memes) const {
    return api().compile(service_.self, setup.scope(), thing.raw(), memes.raw());
  }

  void score(const Call& call, Row profile, std::span<const Option> options, double* scores) const {
    require(api().score(service_.self, call.raw(), profile, options.data(), options.size(), scores));
  }
  Traits traits(const Call& call, Row profile, Option option) const {
    tumult_choices one{};
    require(api().traits(service_.self, call.raw(), profile, option, &one));
    return traits_of(one, 0);
  }
  tumult_tally tally(const Call& call, Row profile, Symbol name) const {
    tumult_tally found{};
    require(api().tally(service_.self, call.raw(), profile, raw(name), &found));
    return found;
  }

  void learn(const Call& call, Row profile, std::span<const Option> options, double weight, Symbol cause) const {
    require(api().learn(service_.self, call.raw(), profile, options.data(), options.size(), weight, raw(cause)));
  }
  void give(const Call& call, Row profile, Option option, Symbol cause) const {
    require(api().give(service_.self, call.raw(), profile, option, raw(cause)));
  }
  void count(const Call& call, Row profile, Symbol name) const {
    require(api().count(service_.self, call.raw(), profile, raw(name)));
  }

 private:
  static tumult_symbol raw(Symbol name) { return static_cast<tumult_symbol>(name); }
  const tumult_memes& api() const { return *service_.functions; }

  Provider<tumult_memes> service_;
};

}  // namespace tumult
