// `tumult keys`. A key file has lines of the form `secret KEY` or `public KEY NOTE`, and comments.
#include "common/keys.hpp"

#include <fmt/core.h>
#include <tumult/link.h>

#include <fstream>
#include <sstream>
#include <tumult/host.hpp>
#include <tumult/paths.hpp>

#include "common/system.hpp"

namespace tumult::tools {
namespace {

std::vector<std::string> keys_in(const std::string& file, std::string_view kind) {
  constexpr std::uintmax_t largest = 1U << 20U;
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(to_path(file), fault);
  std::ifstream lines(to_path(file));
  if (fault || !lines || size > largest) throw Error(join("cannot read keys from ", file));

  std::vector<std::string> keys;
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    std::string word;
    std::string key;
    std::istringstream(line.substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0)) >> word >> key;
    if (word.empty() || word.starts_with('#')) continue;
    if (word != kind || key.size() != TUMULT_KEY_LENGTH) {
      throw Error(
          fmt::format("{}:{}:1: error: expected `{}` and a key of 40 characters, as in the {} file of `tumult keys`",
                      file, number, kind, kind == "secret" ? ".key" : ".pub"));
    }
    keys.push_back(key);
  }
  if (keys.empty()) throw Error(join(file, " holds no ", kind, " key; `tumult keys` makes one"));
  return keys;
}

ExitStatus make_keys(const Arguments& arguments) {
  const std::string secret_file = arguments.text("NAME") + ".key";
  const std::string public_file = arguments.text("NAME") + ".pub";
  for (const std::string& file : {secret_file, public_file}) {
    if (std::filesystem::exists(to_path(file))) throw Error(join(file, " exists, and a key is never overwritten"));
  }
  std::array<char, TUMULT_KEY_LENGTH + 1> public_key{};
  std::array<char, TUMULT_KEY_LENGTH + 1> secret_key{};
  succeed(tumult_make_keys(public_key.data(), secret_key.data()));
  create_file(secret_file, join("secret ", secret_key.data(), "\n"), Readers::owner);
  create_file(public_file, join("public ", public_key.data(), "\n"), Readers::everyone);
  fmt::print("Keep {} to yourself, and give {} to the other side.\n", secret_file, public_file);
  return done;
}

}  // namespace

std::string secret_key_in(const std::string& file) { return keys_in(file, "secret").front(); }

std::vector<std::string> public_keys_in(const std::string& file) { return keys_in(file, "public"); }

Subcommand keys_subcommand() {
  return {"keys", {"NAME"}, "Make NAME.key and NAME.pub, for a link between machines", {}, make_keys};
}

}  // namespace tumult::tools
