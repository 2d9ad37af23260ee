// This process's place among those that mpirun or srun started, read from their environment variables.
#pragma once

#include <cstdlib>
#include <tumult/basics.hpp>

namespace tumult::tools {

struct LaunchRank {
  unsigned index = 0;
  unsigned count = 1;
  unsigned on_this_machine = 1;
  const char* variable = "";  ///< The one that gave the index.

  /// Every rank works this out alike, so they need not talk.
  bool owns(std::size_t run) const { return run % count == index; }

  static LaunchRank from_environment() {
    struct Launcher {
      const char* index;
      const char* count;
      const char* on_this_machine;
    };
    // Slurm comes last, since mpirun may run inside its job. SLURM_NTASKS would not do: a batch script has it too.
    for (const Launcher& launcher :
         {Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
          Launcher{"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
          Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE"}}) {
      if (std::getenv(launcher.index) == nullptr || std::getenv(launcher.count) == nullptr) continue;
      const LaunchRank rank{number_in(launcher.index), number_in(launcher.count), number_in(launcher.on_this_machine),
                            launcher.index};
      if (rank.index >= rank.count) throw Error(join(launcher.index, " must be less than ", launcher.count));
      return rank;
    }
    return {};
  }

 private:
  /// The number that it begins with, since Slurm writes "4(x2),3".
  static unsigned number_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text != nullptr ? static_cast<unsigned>(std::strtoul(text, nullptr, 10)) : 0;
  }
};

}  // namespace tumult::tools
