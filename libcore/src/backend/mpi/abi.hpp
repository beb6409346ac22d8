// The little of MPI that is used, in both of its C ABIs, so that a build needs neither's headers.
#pragma once

#include <cstdint>

#include "support/shared_library.hpp"

namespace curium::detail::mpi {

/// Open MPI's handles are the addresses of objects in its library.
struct OpenMpiAbi {
  using Handle = void*;
  static constexpr const char* telltale = "ompi_mpi_comm_world";

  explicit OpenMpiAbi(const SharedLibrary& library)
      : world(library.find<void>(telltale)),
        byte(library.find<void>("ompi_mpi_byte")),
        no_info(library.find<void>("ompi_mpi_info_null")),
        errors_return(library.find<void>("ompi_mpi_errors_return")) {}

  Handle world;
  Handle byte;
  Handle no_info;
  Handle errors_return;
  int shared_memory_split = 0;
  std::intptr_t no_status = 0;
};

/// MPICH's are integers, which Intel MPI, MVAPICH and Cray's MPI share.
struct MpichAbi {
  using Handle = int;

  explicit MpichAbi(const SharedLibrary& /*library*/) {}

  Handle world = 0x44000000;
  Handle byte = 0x4c00010d;
  Handle no_info = 0x1c000000;
  Handle errors_return = 0x54000001;
  int shared_memory_split = 1;
  std::intptr_t no_status = 1;
};

inline constexpr int thread_serialized = 2;
inline constexpr int most_error_bytes = 512;

template <class H>
struct Functions {
  SharedLibrary library;
  CURIUM_DECLARE(MPI_Comm_dup, int(H, H*));
  CURIUM_DECLARE(MPI_Comm_free, int(H*));
  CURIUM_DECLARE(MPI_Comm_rank, int(H, int*));
  CURIUM_DECLARE(MPI_Comm_set_errhandler, int(H, H));
  CURIUM_DECLARE(MPI_Comm_size, int(H, int*));
  CURIUM_DECLARE(MPI_Comm_split_type, int(H, int, int, H, H*));
  CURIUM_DECLARE(MPI_Error_string, int(int, char*, int*));
  CURIUM_DECLARE(MPI_Finalize, int());
  CURIUM_DECLARE(MPI_Finalized, int(int*));
  CURIUM_DECLARE(MPI_Iallgather, int(const void*, int, H, void*, int, H, H, H*));
  CURIUM_DECLARE(MPI_Ialltoall, int(const void*, int, H, void*, int, H, H, H*));
  CURIUM_DECLARE(MPI_Ibcast, int(void*, int, H, int, H, H*));
  CURIUM_DECLARE(MPI_Init_thread, int(int*, char***, int, int*));
  CURIUM_DECLARE(MPI_Initialized, int(int*));
  CURIUM_DECLARE(MPI_Irecv, int(void*, int, H, int, int, H, H*));
  CURIUM_DECLARE(MPI_Isend, int(const void*, int, H, int, int, H, H*));
  CURIUM_DECLARE(MPI_Test, int(H*, int*, std::intptr_t));
  CURIUM_DECLARE(MPI_Type_commit, int(H*));
  CURIUM_DECLARE(MPI_Type_contiguous, int(int, H, H*));
  CURIUM_DECLARE(MPI_Type_create_resized, int(H, std::intptr_t, std::intptr_t, H*));
  CURIUM_DECLARE(MPI_Type_free, int(H*));
};

}  // namespace curium::detail::mpi
