# The toolchain file of `bin/package --portable`: conda-forge's g++ and its sysroot of glibc 2.28, for x86_64 or aarch64.
# CURIUM_PROCESSOR names one of those, and CURIUM_TOOLCHAIN the environment that has them.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CURIUM_PROCESSOR CURIUM_TOOLCHAIN)

if(NOT CURIUM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${CURIUM_PROCESSOR})
endif()

set(CMAKE_C_COMPILER ${CURIUM_TOOLCHAIN}/bin/${CURIUM_PROCESSOR}-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${CURIUM_TOOLCHAIN}/bin/${CURIUM_PROCESSOR}-conda-linux-gnu-g++)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-static-libstdc++ -static-libgcc -Wl,--as-needed")

# The build needs only these headers of the machine's. The rest of /usr/include would bring in its newer glibc.
set(borrowed_headers ${CURIUM_TOOLCHAIN}/borrowed)
file(MAKE_DIRECTORY ${borrowed_headers})
foreach(name CL Random123 fmt nlohmann xxhash.h zip.h zipconf.h)
  file(CREATE_LINK /usr/include/${name} ${borrowed_headers}/${name} SYMBOLIC)
endforeach()
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${borrowed_headers})
set(fmt_DIR /usr/lib/${CMAKE_HOST_SYSTEM_PROCESSOR}-linux-gnu/cmake/fmt)
