#include "backend/mpi/launcher.hpp"

#include <cstdlib>
#include <vector>

#include "support/environment.hpp"
#include "support/required_library.hpp"

namespace curium::detail::mpi {

std::optional<Launcher> find_launcher() {
  const auto size_in = [](const char* variable) { return std::atoi(environment(variable).value_or("0").c_str()); };
  // An allocation of Slurm's sets SLURM_NTASKS too, but only srun sets the step's.
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (size_in(variable) == 1) return std::nullopt;
    if (size_in(variable) > 1) return Launcher{variable, size_in(variable), std::string_view(variable) != "PMI_SIZE"};
  }
  if (environment("PMIX_RANK")) return Launcher{"PMIX_RANK", std::nullopt, true};
  if (size_in("WORLD_SIZE") > 1 && environment("RANK"))
    throw DeviceError(
        "WORLD_SIZE and RANK are set, as by torchrun, but the ranks meet through MPI; use mpirun or srun");
  return std::nullopt;
}

SharedLibrary open_library(const Launcher& launcher) {
  if (const auto chosen = environment("CURIUM_MPI_LIBRARY"))
    return required_library(*chosen, "set CURIUM_MPI_LIBRARY to the library of the MPI that started this process");
  constexpr const char* open_mpi = "libmpi.so.40";
  std::vector<const char*> sonames{"libmpich.so.12", "libmpi.so.12"};
  if (launcher.variable == "OMPI_COMM_WORLD_SIZE") sonames.clear();
  sonames.insert(launcher.prefers_open_mpi ? sonames.begin() : sonames.end(), open_mpi);
  for (const char* soname : sonames) {
    if (auto library = SharedLibrary::open(soname)) return *library;
  }
  return required_library(
      sonames.front(),
      message("a launcher has set {}, so install {}, load its module, or set CURIUM_MPI_LIBRARY to it",
              launcher.variable, launcher.prefers_open_mpi ? "Open MPI (libopenmpi3)" : "MPICH (libmpich12)"));
}

}  // namespace curium::detail::mpi
