// The Windows side of descriptors.hpp. A socket's handle has only 32 bits that matter, so an int holds it.
#include <winsock2.h>

#include <system_error>
#include <tumult/basics.hpp>
#include <tumult/paths.hpp>

#include "link/descriptors.hpp"
#include "platform.hpp"

namespace tumult::kernel {

// Only its user can read what is under LOCALAPPDATA.
std::string local_endpoint_folder() {
  const std::string own_data = environment_variable("LOCALAPPDATA");
  if (own_data.empty()) throw Error("a local endpoint needs the environment variable LOCALAPPDATA");
  const std::filesystem::path folder = to_path(own_data) / "Tumult" / "endpoints";
  std::filesystem::create_directories(folder);
  return to_text(folder);
}

EndpointFile::EndpointFile(std::string path)
    : path_(std::move(path)),
      handle_(CreateFileW(to_path(path_).c_str(), GENERIC_WRITE, FILE_SHARE_READ, nullptr, CREATE_ALWAYS,
                          FILE_ATTRIBUTE_TEMPORARY, nullptr)) {
  if (handle_ != INVALID_HANDLE_VALUE) return;
  const DWORD cause = GetLastError();
  if (cause == ERROR_SHARING_VIOLATION) throw Error(join("another program is listening on ", path_));
  throw Error(join("cannot write ", path_, ": ", std::system_category().message(static_cast<int>(cause))));
}

EndpointFile::~EndpointFile() {
  CloseHandle(handle_);
  DeleteFileW(to_path(path_).c_str());
}

void EndpointFile::write(std::string_view text) {
  DWORD written = 0;
  if (WriteFile(handle_, text.data(), static_cast<DWORD>(text.size()), &written, nullptr) == 0) {
    throw Error(join("cannot write ", path_));
  }
}

bool accepts_bytes(int connection) {
  WSAPOLLFD wanted{static_cast<SOCKET>(connection), POLLOUT, 0};
  return WSAPoll(&wanted, 1, 0) != 0;
}

void hang_up(int connection) { shutdown(static_cast<SOCKET>(connection), SD_BOTH); }

}  // namespace tumult::kernel
