#include "link/local.hpp"

#include <algorithm>
#include <fstream>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

#include "link/descriptors.hpp"

namespace tumult::kernel {

std::string local_endpoint_file(std::string_view endpoint) {
  constexpr std::size_t longest = 32;
  const std::string_view name = endpoint.substr(local_scheme.size());
  const auto plain = [](char letter) {
    return std::isalnum(letter, std::locale::classic()) || letter == '-' || letter == '_';
  };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, plain)) {
    throw Error(join("the name in ", backquoted(endpoint), " must be 1 to 32 letters, digits, `-` or `_`"));
  }
  return join(local_endpoint_folder(), "/", name, ".link");
}

FoundEndpoint find_endpoint(std::string_view endpoint) {
  if (!endpoint.starts_with(local_scheme)) return {std::string(endpoint)};
#ifdef _WIN32
  FoundEndpoint found;
  std::ifstream(to_path(local_endpoint_file(endpoint))) >> found.address >> found.secret_key;
  return found;
#else
  return {"ipc://" + local_endpoint_file(endpoint)};
#endif
}

}  // namespace tumult::kernel
