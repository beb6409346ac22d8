// prebuild MODULE ARCHITECTURE SOURCE_FOLDER CUBIN: compiles one of the modules of backend/cuda/generic/prebuilt.hpp.
// It uses NVRTC, as the library does later, so that both give the same arithmetic.
#include <nvrtc.h>

#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "backend/cuda/generic/prebuilt.hpp"

int main(int count, char** words) {
  using namespace curium::detail::cuda;
  const std::vector<std::string> arguments(words + 1, words + count);
  const std::string source = arguments.at(0) == "interpreter" ? interpreter_source() : algorithms_source();
  const std::string target = "--gpu-architecture=sm_" + arguments.at(1);
  const std::string folder = "--include-path=" + arguments.at(2);
  // The last optimisations would double the time, and change no result.
  std::vector options{target.c_str(), folder.c_str(), "--Ofast-compile=min"};
  options.insert(options.end(), generated_options.begin(), generated_options.end());

  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "prebuilt.cu", 0, nullptr, nullptr);
  const nvrtcResult result = nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  const auto fetch = [&](auto get_size, auto get_bytes) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string bytes(size, '\0');
    get_bytes(program, bytes.data());
    return bytes;
  };
  if (result != NVRTC_SUCCESS) {
    std::cerr << nvrtcGetErrorString(result) << '\n' << fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str();
    return 1;
  }
  std::ofstream cubin(arguments.at(3), std::ios::binary);
  return (cubin << fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN)).flush() ? 0 : 1;
}
