# Shared by the commands in this folder: installs what is missing, builds, and sets Ruby's environment.
# It prints to standard error alone, and leaves standard input unread.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build_dir=$root/build/release
last_log=$build_dir/${0##*/}.log
system_libraries=/usr/lib/$HOSTTYPE-linux-gnu
missing_packages=()
failed_steps=()

say() {
  echo "curium: $*" >&2
}

# need PACKAGE PROOF: the proof is a command, or the path of a file, that the package provides.
need() {
  [[ $2 == /* && -e $2 ]] || command -v "$2" >/dev/null || missing_packages+=("$1")
}

need_gem() {
  ruby -e "require '$1'" </dev/null 2>/dev/null || missing_packages+=("ruby-$1")
}

need_test_tools() {
  need libgtest-dev /usr/include/gtest/gtest.h
  need libgmock-dev /usr/include/gmock/gmock.h
  need librandom123-dev /usr/include/Random123/philox.h
  need pocl-opencl-icd /etc/OpenCL/vendors/pocl.icd
  need ocl-icd-libopencl1 "$system_libraries/libOpenCL.so.1"
  need clang-19 clang-19
  need git git
  need make make
  need pkg-config pkg-config
  need luajit luajit
  need qemu-user qemu-x86_64
  need python3-scipy /usr/lib/python3/dist-packages/scipy
  need openmpi-bin mpirun.openmpi
  need mpich mpirun.mpich
  need yard yard
  need_gem minitest
}

install_missing() {
  ((${#missing_packages[@]} > 0)) || return 0
  local apt=(flock "$root/bin" env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  say "installing with apt-get: ${missing_packages[*]}"
  "${apt[@]}" update || say "apt-get update failed; trying the package lists that are here"
  if ! "${apt[@]}" install -y --no-install-recommends "${missing_packages[@]}"; then
    say "cannot install ${missing_packages[*]}; install them, or your system's equivalents, and try again"
    return 1
  fi
  missing_packages=()
} >&2 </dev/null

# The CUDA architectures of this machine's GPUs, or with none in sight, of the commonest. Others run from the PTX.
local_architectures() {
  local found
  found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -xE '75|[89][0-9]|1[0-9]{2}') ||
    found=90
  sort -u <<<"$found" | sed 's/$/-real/; $a75-virtual' | paste -sd ';'
}

# build TARGET [NAME:TYPE=VALUE]: the second argument is a CMake setting that the target needs. nvcc takes ten seconds
# for each architecture, so where $for_this_machine is set, a new tree is not built for every card.
build() {
  install_missing
  mkdir -p "$build_dir"
  (
    flock 9
    configure "${2-}"
    with_progress ninja -C "$build_dir" -j "$(nproc)" "$1"
  ) 9>"$build_dir/.lock"
} >&2 </dev/null

# Ninja notices changed sources by itself, but not a half-made folder, a moved tree, or a toolkit that came or went.
configure() {
  local stamp=$build_dir/.toolkit-files toolkits
  toolkits=$(realpath -eq {"${CUDA_HOME-}",/usr/local/cuda,/usr}/{include/nvrtc.h,bin/nvcc} | sort -u || true)

  if ! ninja -C "$build_dir" -t query all &>/dev/null || ! is_cached "CMAKE_HOME_DIRECTORY:INTERNAL=$root" ||
    [[ -e $stamp && $(<"$stamp") != "$toolkits" ]]; then
    say "building in $build_dir, which takes a few minutes on two cores"
    rm -f "$build_dir/build.ninja" "$stamp"
    quietly cmake -S "$root" --preset release --fresh "-DCURIUM_CUDA_ARCHITECTURES=${for_this_machine:+$(local_architectures)}"
  fi
  [[ -v for_this_machine ]] || ! has_cuda || is_cached CURIUM_CUDA_ARCHITECTURES:STRING= ||
    quietly cmake -DCURIUM_CUDA_ARCHITECTURES= "$build_dir"
  [[ -e $stamp ]] || echo "$toolkits" >"$stamp"
  [[ -z $1 ]] || is_cached "$1" || quietly cmake "-D$1" "$build_dir"
}

is_cached() {
  grep -qsxF -- "$1" "$build_dir/CMakeCache.txt"
}

has_cuda() {
  grep -qF /prebuilt_images.cpp "$build_dir/compile_commands.json"
}

# Shows ninja's count of steps: on one line of a terminal, or else a line every 15 seconds. Errors come at the end.
with_progress() {
  local line shown=$SECONDS status=0
  NINJA_STATUS='[%f/%t, %e s] ' "$@" 2>&1 | tee "$last_log" | while IFS= read -r line; do
    [[ $line =~ ^\[([0-9]+)/([0-9]+),\ ([0-9]+) ]] || continue
    printf -v line 'building: step %s of %s, %s s' "${BASH_REMATCH[@]:1}"
    if [[ -t 2 ]] && ((SECONDS > shown)); then
      printf '\r\e[Kcurium: %s' "$line"
    elif ((SECONDS - shown >= 15)); then
      say "$line"
      shown=$SECONDS
    fi
  done || status=$?
  [[ ! -t 2 ]] || printf '\r\e[K'
  ((status == 0)) || cat "$last_log"
  return $status
}

quietly() {
  "$@" >"$last_log" 2>&1 || { cat "$last_log"; return 1; }
}

# The tests take none of the user's settings, and leave the user's kernel cache alone.
isolate_tests() {
  unset CURIUM_DEVICE CURIUM_EAGER CURIUM_MEMORY_LIMIT
  export CURIUM_CACHE_DIR=$build_dir/test-cache CURIUM_KERNELS=tuned
}

# google_test COMMAND...: GoogleTest counts the skips at the end, so the two lines that each prints are dropped.
google_test() {
  "$@" --gtest_brief=1 | sed -u '/: Skipped$/ { N; /\nno GPU$/d }'
}

# step TITLE COMMAND...: a step that fails does not stop the later ones. `conclude` reports them.
step() {
  local started=$SECONDS
  say "$1"
  "${@:2}" || failed_steps+=("$1")
  say "$1: $((SECONDS - started)) s"
}

conclude() {
  local title
  for title in "${failed_steps[@]}"; do say "FAILED: $title"; done
  ((${#failed_steps[@]} == 0)) && say "all passed"
}

need g++ g++
need cmake cmake
need ninja-build ninja
need ruby ruby
need_gem ffi
need libfmt-dev /usr/include/fmt/core.h
need libxxhash-dev /usr/include/xxhash.h
need nlohmann-json3-dev /usr/include/nlohmann/json.hpp
need libzip-dev /usr/include/zip.h
need opencl-c-headers /usr/include/CL/cl.h
need libopenblas0-pthread "$system_libraries/libopenblas.so.0"
need libfftw3-double3 "$system_libraries/libfftw3.so.3"
need libfftw3-single3 "$system_libraries/libfftw3f.so.3"

export CURIUM_LIBRARY=${CURIUM_LIBRARY:-$build_dir/libcurium.so}
export RUBYLIB=$root/ruby-ffi/lib${RUBYLIB:+:$RUBYLIB}
