// Everything that the program asks of the operating system beyond standard C++ and Boost.
#pragma once

#include <cstdio>
#include <optional>
#include <string>

namespace tumult::tools {

/// Makes the standard streams carry UTF-8 and colours, with their bytes unchanged.
void prepare_terminal();
bool is_terminal(std::FILE* stream);

/// From now on Ctrl-C, a request to terminate or a closed terminal only makes `interrupted` true. A second Ctrl-C ends
/// the program.
void catch_interrupts();
bool interrupted();

/// Gives a stream to standard output, and sends whatever else is printed there to standard error.
std::FILE* take_standard_output();
/// From now on, writing to a process that has ended is an error, and does not end this one.
void ignore_broken_pipes();
/// Why a process ended, from its native exit status.
std::string describe_exit(int status);
/// The cores that this process may use, if it shares the machine with `neighbours` - 1 others like it.
unsigned usable_cores(unsigned neighbours = 1);

enum class Readers { owner, everyone };
/// Writes a file that must not exist yet.
void create_file(const std::string& path, std::string_view text, Readers readers);

/// Some bytes of standard input, which last until the next call: none at its end, and nothing if none came in time.
std::optional<std::string_view> read_input(int wait_milliseconds);

}  // namespace tumult::tools
