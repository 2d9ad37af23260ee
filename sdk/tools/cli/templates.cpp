// `tumult new` and `tumult plugin new`: copies of the shipped templates, under the user's name.
#include <fmt/core.h>

#include <algorithm>
#include <tumult/paths.hpp>

#include "cli/reference.hpp"
#include "cli/subcommands.hpp"
#include "common/files.hpp"
#include "common/terminal.hpp"

namespace tumult::tools {
namespace {

std::filesystem::path template_path(const std::string& name) {
  return to_path(tumult_data_folder()) / "templates" / name;
}

/// Templates are working files, in which these words stand for the new name.
std::string with_name(std::string text, const std::string& name) {
  constexpr std::string_view placeholder = "my_plugin";
  for (auto at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at + name.size())) {
    text.replace(at, placeholder.size(), name);
  }
  return text;
}

void copy_template(const std::filesystem::path& from, const std::filesystem::path& to, const std::string& name) {
  write_whole_file(to_text(to), with_name(read_whole_file(to_text(from)), name));
}

void require_absent(const std::filesystem::path& path) {
  if (std::filesystem::exists(std::filesystem::symlink_status(path))) throw Error(to_text(path) + " already exists");
}

ExitStatus new_scenario(const Arguments& arguments) {
  std::filesystem::path file = to_path(arguments.text("NAME"));
  if (file.extension() != ".yaml") file += ".yaml";
  require_absent(file);
  copy_template(template_path("scenario.yaml"), file, "");
  fmt::print("Wrote {0}. Try: tumult run {0}\n", printable(to_text(file)));
  return done;
}

ExitStatus new_plugin(const Arguments& arguments) {
  const std::string kind = arguments.text("KIND");
  const std::string name = arguments.text("NAME");
  constexpr std::array kinds{"metric", "event", "story", "behaviour", "meme"};
  if (std::find(kinds.begin(), kinds.end(), kind) == kinds.end()) {
    throw Error(join("KIND is metric, event, story, behaviour or meme, not ", backquoted(kind)));
  }
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '-'; };
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name.front())) == 0 ||
      !std::all_of(name.begin(), name.end(), plain)) {
    throw Error(join("a plugin's name is a letter and then letters, digits, `_` or `-`, not ", backquoted(name)));
  }
  const Document listing = plugin_listing({});
  for (const Value plugin : listing) {
    if (plugin["name"].text() == name) throw Error(join("there is already a plugin named ", backquoted(name)));
  }
  require_absent(name);

  std::filesystem::create_directory(name);
  copy_template(template_path("CMakeLists.txt"), std::filesystem::path(name) / "CMakeLists.txt", name);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(template_path(kind))) {
    const auto target =
        std::filesystem::path(name) / with_name(to_text(entry.path().lexically_relative(template_path(kind))), name);
    entry.is_directory() ? void(std::filesystem::create_directory(target)) : copy_template(entry.path(), target, name);
  }
  const auto prefix = to_path(tumult_data_folder()).parent_path().parent_path();
  fmt::print(
      "Made {0}/. Next:\n  cd {0}\n  cmake -B build -DCMAKE_PREFIX_PATH={1}\n  cmake --build build\n"
      "  tumult run scenario.yaml --plugin-path build\n  ctest --test-dir build\n",
      name, printable(shell_word(to_text(prefix))));
  return done;
}

}  // namespace

Subcommand new_subcommand() {
  return {"new", {"NAME"}, "Write NAME.yaml, a small scenario to start from", {}, new_scenario};
}

Subcommand plugin_new_subcommand() {
  return {"plugin new",
          {"KIND", "NAME"},
          "Make the folder NAME: a metric, event, story, behaviour or meme plugin",
          {},
          new_plugin};
}

}  // namespace tumult::tools
