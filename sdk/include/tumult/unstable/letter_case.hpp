// Names that mean the same in any letter case, as those of files and of a spreadsheet's headers do.
#pragma once

#include <string>
#include <string_view>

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

}  // namespace tumult
