#include "common/arguments.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <charconv>
#include <cmath>
#include <sstream>
#include <tumult/decimals.hpp>
#include <tumult/host.hpp>

namespace tumult::tools {
namespace {

namespace po = boost::program_options;

po::options_description described(const Subcommand& subcommand) {
  constexpr unsigned line_length = 100;
  po::options_description description("Options", line_length);
  for (const CommandOption& option : subcommand.options) {
    if (option.value == nullptr) {
      description.add_options()(option.name, option.help);
    } else {
      description.add_options()(option.name, po::value<std::string>()->value_name(option.value), option.help);
    }
  }
  description.add_options()("help,h", "Show this help");
  return description;
}

template <class Number>
bool read_number(const std::string& text, Number& number) {
  std::from_chars_result read{};
  if constexpr (std::is_floating_point_v<Number>) {
    read = read_decimal(text.data(), text.data() + text.size(), number);
  } else {
    read = std::from_chars(text.data(), text.data() + text.size(), number);
  }
  return read.ec == std::errc() && read.ptr == text.data() + text.size();
}

}  // namespace

std::vector<CommandOption> operator+(std::vector<CommandOption> first, const std::vector<CommandOption>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Arguments::Arguments(const Subcommand& subcommand, const std::vector<std::string>& words)
    : subcommand_(subcommand.name) {
  for (const std::string& name : subcommand.operands) operands_.push_back(name.substr(0, name.find('.')));
  const bool last_repeats = !operands_.empty() && operands_.back() != subcommand.operands.back();
  const auto misuse = [&subcommand](const std::string& what) {
    return Error(join(what, "; see `tumult ", subcommand.name, " --help`"));
  };
  const po::options_description description = described(subcommand);
  // With abbreviations allowed, a new option could break someone's script.
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  std::vector<po::option> parsed;
  try {
    parsed = po::command_line_parser(words).options(description).style(style).run().options;
  } catch (const po::error& error) {
    throw misuse(error.what());
  }
  auto operand = operands_.begin();
  for (const po::option& option : parsed) {
    if (option.position_key >= 0 && operand == operands_.end()) {
      if (!last_repeats) throw misuse(join("unexpected ", backquoted(option.value.front())));
      --operand;
    }
    if (option.position_key < 0 && option.original_tokens.size() > 1 && option.original_tokens[1].starts_with("--")) {
      throw misuse(join("--", option.string_key, " needs a value before ", option.original_tokens[1]));
    }
    given_[option.position_key >= 0 ? *operand++ : option.string_key].push_back(
        option.value.empty() ? "" : option.value.front());
  }
  if (has("help")) return;
  if (operand != operands_.end()) throw misuse(*operand + " is missing");
  for (const CommandOption& option : subcommand.options) {
    if (!option.repeats && all(option.name).size() > 1)
      throw misuse(join("--", option.name, " is given more than once"));
  }
}

Arguments Arguments::with(const std::string& name, const std::string& value) const {
  Arguments changed = *this;
  changed.given_[name] = {value};
  return changed;
}

std::vector<std::string> Arguments::command_line() const {
  std::vector<std::string> words{subcommand_};
  for (const auto& [name, values] : given_) {
    if (std::find(operands_.begin(), operands_.end(), name) != operands_.end()) continue;
    for (const std::string& value : values) words.push_back(join("--", name, value.empty() ? "" : "=", value));
  }
  words.emplace_back("--");
  for (const std::string& name : operands_) {
    for (const std::string& value : all(name)) words.push_back(value);
  }
  return words;
}

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? given_.at(name).front() : fallback;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? given_.at(name) : std::vector<std::string>();
}

std::uint64_t Arguments::whole(const std::string& name, std::uint64_t fallback, std::uint64_t least,
                               std::uint64_t most) const {
  std::uint64_t number = fallback;
  if (has(name) && (!read_number(text(name), number) || number < least || number > most)) {
    throw Error(join("--", name, " needs a whole number from ", std::to_string(least), " to ", std::to_string(most),
                     ", not ", backquoted(text(name))));
  }
  return number;
}

double Arguments::positive(const std::string& name, double fallback) const {
  double number = fallback;
  if (has(name) && (!read_number(text(name), number) || !(number > 0) || !std::isfinite(number))) {
    throw Error(join("--", name, " needs a number above 0, not ", backquoted(text(name))));
  }
  return number;
}

double Arguments::seconds(const std::string& name, double fallback) const {
  if (!has(name)) return fallback;
  std::int64_t duration = 0;
  if (tumult_parse_duration(text(name).c_str(), &duration) != TUMULT_OK)
    throw Error(join("--", name, ": ", tumult_error()));
  return static_cast<double>(duration) / 1e6;
}

std::string synopsis_of(const Subcommand& subcommand) {
  std::string synopsis = subcommand.name;
  for (const std::string& operand : subcommand.operands) synopsis += " " + operand;
  return synopsis;
}

std::string help_of(const Subcommand& subcommand) {
  std::ostringstream help;
  help << "Usage: tumult " << synopsis_of(subcommand) << " [OPTION]...\n\n"
       << subcommand.summary << ".\n\n"
       << described(subcommand);
  return help.str();
}

}  // namespace tumult::tools
