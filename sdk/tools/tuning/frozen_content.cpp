// A worker's input has the scenario's path, and then three texts for each file: "file" or "library", its path, and its
// bytes or their hash.
#include "tuning/frozen_content.hpp"

#include <set>
#include <tumult/paths.hpp>

#include "common/files.hpp"

namespace tumult::tools {
namespace {

std::string hash_of(std::string_view bytes) { return std::to_string(std::hash<std::string_view>()(bytes)); }

std::string key_of(std::string_view path) {
  std::error_code unreadable;
  return to_text(std::filesystem::weakly_canonical(std::filesystem::absolute(to_path(path), unreadable), unreadable));
}

std::set<std::filesystem::path> links_under(const std::vector<std::filesystem::path>& folders) {
  using Walk = std::filesystem::recursive_directory_iterator;
  std::set<std::filesystem::path> links;
  for (const std::filesystem::path& folder : folders) {
    for (Walk entry(folder); entry != Walk(); ++entry) {
      if (to_text(entry->path().filename()).starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink()) {
        links.insert(entry->path());
      }
    }
  }
  return links;
}

}  // namespace

const void* FrozenContent::KeptFiles::read(void* self, const char* path, std::uint64_t* length) {
  const auto& kept = static_cast<const KeptFiles*>(self)->bytes;
  auto found = kept.find(path);
  if (found == kept.end()) found = kept.find(key_of(path));
  if (found == kept.end()) return nullptr;
  *length = found->second.size();
  return found->second.data();
}

void FrozenContent::KeptFiles::list(void* self, const char* folder, void (*found)(void*, const char*), void* list) {
  const std::string prefix = to_text(to_path(key_of(folder)) / "");
  for (const auto& file : static_cast<const KeptFiles*>(self)->bytes) {
    if (file.first.starts_with(prefix)) found(list, file.first.c_str());
  }
}

FrozenContent::FrozenContent(const WorkerInput& input) : scenario_(input.at(0)) {
  for (std::size_t at = 1; at + 2 < input.size(); at += 3) {
    (input[at] == "file" ? files_->bytes : library_hashes_)[input[at + 1]] = input[at + 2];
  }
}

WorkerInput FrozenContent::worker_input() const {
  WorkerInput input{scenario_};
  for (const auto& [path, bytes] : files_->bytes) input.insert(input.end(), {"file", path, bytes});
  for (const auto& [path, hash] : library_hashes_) input.insert(input.end(), {"library", path, hash});
  return input;
}

std::string FrozenContent::freeze(Value description) {
  // A meme or a package takes its file's name, so names count; folders may differ from machine to machine.
  std::string parts;
  std::vector<std::filesystem::path> folders;
  scenario_ = description["scenario"].text();
  for (const Value file : description["files"]) {
    const std::string path(file.text());
    if (std::filesystem::is_directory(to_path(path))) {
      folders.push_back(to_path(path));
      continue;
    }
    const auto [kept, fresh] = files_->bytes.try_emplace(key_of(path));
    if (fresh) kept->second = read_whole_file(path);
    parts += join(to_text(to_path(path).filename()), " ", hash_of(kept->second), "\n");
  }
  // A file is kept under its real path, so a folder would not list one that it has only a symbolic link to.
  for (const std::filesystem::path& link : links_under(folders)) {
    const auto target = files_->bytes.find(key_of(to_text(link)));
    if (target == files_->bytes.end()) continue;
    files_->bytes.try_emplace(to_text(link), target->second);
    parts += join(to_text(link.filename()), " ", hash_of(target->second), "\n");
  }
  for (const Value plugin : description["plugins"]) {
    const std::string path(plugin["file"].text());
    if (!path.empty() && !library_hashes_.contains(path)) library_hashes_[path] = hash_of(read_whole_file(path));
    parts += join(library_hashes_[path], "\n");
  }
  return parts;
}

Options FrozenContent::applied_to(Options options) const {
  options.scenario = scenario_;
  options.files = &files_->source;
  return options;
}

void FrozenContent::require_same_plugins(Value description) const {
  for (const Value plugin : description["plugins"]) {
    const std::string path(plugin["file"].text());
    const auto known = library_hashes_.find(path);
    if (path.empty() || (known != library_hashes_.end() && known->second == hash_of(read_whole_file(path)))) continue;
    throw Error(join("the plugin ", backquoted(plugin["name"].text()), " has been rebuilt since the first run began"));
  }
}

}  // namespace tumult::tools
