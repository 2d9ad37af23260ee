#include "content/content.hpp"

#include <algorithm>
#include <tumult/json.hpp>

#include "bytes.hpp"
#include "content/files.hpp"
#include "content/overlay.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t deepest_include = 64;

Node utf8_text(Arena& arena, std::string_view bytes, const char* file, Diagnostics& diagnostics) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
  const std::string_view valid = bytes.substr(0, valid_text_length(bytes));
  if (valid.size() == bytes.size()) return arena.text(bytes, {file, 1, 1});
  const auto line = static_cast<std::uint32_t>(std::count(valid.begin(), valid.end(), '\n') + 1);
  const auto column = static_cast<std::uint32_t>(valid.size() - valid.rfind('\n'));
  diagnostics.error({file, line, column}, "this is not UTF-8; save the file as UTF-8");
  return null_node();
}

}  // namespace

Content::Content(Source source, Diagnostics& diagnostics) : source_(std::move(source)) {
  const bool from_file = source_.text.empty();
  if (from_file && source_.scenario.empty()) throw Error("no scenario was given");
  if (from_file && source_.files.read == nullptr) source_.scenario = find_scenario(source_.scenario);
  const char* name = arena_.copy(source_.scenario.empty() ? "scenario" : source_.scenario);
  full_path_ = resolve_path(name, {}, space());
  std::vector<std::string> chain{full_path_};
  if (from_file) read_[{chain.front(), "yaml"}] = {};
  root_ = arena_.keep(arena_.parent(TUMULT_MAP, {}, {name, 1, 1}));
  const Value file = read_yaml(arena_, from_file ? read(name) : source_.text, name, diagnostics);
  if (!file && !diagnostics.failed()) diagnostics.error(root_.place(), "the scenario is empty; it needs `plugins`");
  layers_ = {root_};
  include(file, false, chain, diagnostics);
  root_ = arena_.keep(merged(arena_, layers_, near_misses_));
  for (const std::string& setting : source_.settings) apply(setting, diagnostics);
  hashed_ = {root_};
}

void Content::include(Value file, bool shipped, std::vector<std::string>& chain, Diagnostics& diagnostics) {
  if (!file.is_map() && (file || diagnostics.failed())) whole_ = false;
  if (!file) return;
  if (!file.is_map())
    return diagnostics.error(file.place(), "a scenario is a map of keys such as `tick` and `plugins`");
  const Value named = file["include"];
  const Node alone = arena_.parent(TUMULT_LIST, {named.raw(), named ? 1U : 0U}, named.place());
  for (const Value item : named.is_list() ? named : Value(&alone)) {
    if (item.text().empty()) {
      diagnostics.error(item.place(), "`include` takes a list of paths");
      continue;
    }
    const std::string path = resolve_path(item.text(), item.place(), space());
    if (std::find(chain.begin(), chain.end(), path) != chain.end()) {
      std::string circle;
      for (const std::string& link : chain) circle += link + " -> ";
      diagnostics.error(item.place(), join("files include each other: ", circle, path));
    } else if (chain.size() > deepest_include) {
      diagnostics.error(item.place(), join("includes are nested more than ", std::to_string(deepest_include), " deep"));
    } else if (included_.insert(path).second) {
      // A file that two others include is merged once, so that it cannot undo what the first of them changed.
      chain.push_back(path);
      include(yaml(arena_.keep(arena_.text(path, item.place())), diagnostics),
              shipped || item.text().starts_with("tumult:"), chain, diagnostics);
      chain.pop_back();
    }
  }
  // Our tests of our own content would fail a game that builds on it, and an upgrade would change that game's tests.
  for (const char* key : {"expect", "test"}) {
    if (shipped && file[key]) file = arena_.keep(with_setting(arena_, file, key, null_node(), diagnostics));
  }
  layers_.push_back(file);
}

void Content::apply(const std::string& setting, Diagnostics& diagnostics) {
  const std::size_t equals = setting.find('=');
  const Place place{arena_.copy("--set " + setting), 0, 0};
  if (equals == 0 || equals == std::string::npos) return diagnostics.error(place, "a setting has the form KEY=VALUE");
  const std::string_view path = std::string_view(setting).substr(0, equals);
  if (path.substr(0, path.find('.')) == "include")
    return diagnostics.error(place, "`include` cannot be set from outside");
  const Value value = read_yaml(arena_, std::string_view(setting).substr(equals + 1), place.file, diagnostics);
  note_added_key(setting, path);
  root_ = arena_.keep(with_setting(arena_, root_, path, placed(arena_, value, place), diagnostics));
}

void Content::note_added_key(const std::string& setting, std::string_view path) {
  for (Value parent = root_; !path.empty();) {
    const std::string_view key = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    const Value item = parent.is_list() ? parent.at(std::strtoul(std::string(key).c_str(), nullptr, 10)) : parent[key];
    if (!parent.is_list() && item.key().empty()) {
      std::vector<std::string_view> beside;
      for (const Value other : parent) beside.push_back(other.key());
      return added_.push_back({setting, std::string(key), std::string(near_miss(key, beside))});
    }
    parent = item;
  }
}

std::string Content::read(const std::string& path) const {
  if (source_.files.read == nullptr) return read_file(path, largest_content_file);
  std::uint64_t length = 0;
  const void* bytes = source_.files.read(source_.files.self, resolve_path(path, {}, space()).c_str(), &length);
  if (bytes == nullptr) throw Error(join("cannot read ", path, ": the host has no such file"));
  if (length > largest_content_file) {
    throw Error(join(path, " is larger than the limit of ", std::to_string(largest_content_file >> 20U), " MB"));
  }
  return {static_cast<const char*>(bytes), length};
}

std::vector<std::string> Content::list(const std::string& folder) const {
  if (source_.files.read == nullptr) return files_under(folder, "");
  if (source_.files.list == nullptr) throw Error(join("cannot read the folder ", folder, ": the host lists none"));
  std::vector<std::string> paths;
  const auto found = [](void* all, const char* path) {
    static_cast<std::vector<std::string>*>(all)->emplace_back(path);
  };
  source_.files.list(source_.files.self, folder.c_str(), found, &paths);
  // A host that matches prefixes may also give the files of a folder whose name is longer.
  const std::string inside = folder.ends_with('/') || folder.ends_with(':') ? folder : folder + "/";
  for (std::string& path : paths) path = on_disk() ? path : resolve_path(path, {}, space());
  std::erase_if(paths, [&inside](const std::string& path) {
    return !path.starts_with(inside) || path[inside.size()] == '.' ||
           path.find("/.", inside.size()) != std::string::npos;
  });
  std::sort(paths.begin(), paths.end());
  return paths;
}

template <class Load>
Value Content::once(Value path, std::string_view form, Diagnostics& diagnostics, Load load) {
  if (!path) return {};
  const std::scoped_lock lock(mutex_);
  const auto [entry, fresh] = read_.try_emplace({resolve_path(path.text(), path.place(), space()), std::string(form)});
  try {
    if (fresh) entry->second = load(entry->first.first);
  } catch (const Error& error) {
    diagnostics.error(path.place(), error.what());
  }
  return entry->second;
}

Value Content::text(Value path, Diagnostics& diagnostics) {
  return once(path, "text", diagnostics, [&](const std::string& file) {
    const Node text = utf8_text(arena_, read(file), file.c_str(), diagnostics);
    return hashed_.emplace_back(arena_.keep(text));
  });
}

Value Content::bytes(Value path, Diagnostics& diagnostics) {
  return once(path, "bytes", diagnostics, [&](const std::string& file) {
    const std::string whole = read(file);
    hashed_.push_back(arena_.keep(arena_.text(to_hex(checksum(whole)), {})));
    Node node = arena_.text(whole, {file.c_str(), 0, 0});
    node.number = static_cast<double>(whole.size());
    return arena_.keep(node);
  });
}

Value Content::yaml(Value path, Diagnostics& diagnostics) {
  return once(path, "yaml", diagnostics, [&](const std::string& file) {
    return hashed_.emplace_back(read_yaml(arena_, read(file), file.c_str(), diagnostics));
  });
}

Value Content::folder(Value path, std::string_view suffix, Diagnostics& diagnostics) {
  return once(path, join("*", suffix), diagnostics, [&](const std::string& folder) {
    std::vector<Node> files;
    for (const std::string& file : list(folder)) {
      if (ends_in_any_case(file, suffix)) files.push_back(arena_.text(file, path.place()));
    }
    return arena_.keep(arena_.parent(TUMULT_LIST, files, path.place()));
  });
}

void Content::note_paths(Value value, const std::string& path) {
  if (value.is_text()) paths_.emplace(value.raw()->text, symbol(path));
  for (const Value item : value) note_paths(item, value.is_map() ? join(path, "/", item.key()) : path);
}

Symbol Content::path_of(Value scalar) {
  const std::scoped_lock lock(mutex_);
  while (files_with_paths_ < hashed_.size()) note_paths(hashed_[files_with_paths_++], "");
  const auto found = paths_.find(scalar.raw()->text);
  return found != paths_.end() ? found->second : Symbol::none;
}

std::uint64_t Content::hash(std::string_view ignored) const {
  const std::scoped_lock lock(mutex_);
  Json root;
  root.object([&] {
    for (const Value item : root_) {
      if (item.key() != ignored) root.field(item.key(), item);
    }
  });
  std::uint64_t hash = checksum(root.text());
  for (const Value value : std::span(hashed_).subspan(1)) {
    std::string text = value.is_text() ? std::string(value.text()) : Json().value(value).text();
    std::erase(text, '\r');
    hash = checksum(text, hash);
  }
  return hash;
}

std::vector<std::string> Content::paths() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> paths;
  for (const auto& entry : read_) paths.push_back(entry.first.first);
  return paths;
}

}  // namespace tumult::kernel
