# Shared by the commands in this folder: installs what is missing, builds, and sets Ruby's environment.
# It prints to standard error alone.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build_dir=$root/build/release

# install_missing PACKAGE=PROOF...: a proof is a command, or the path of a file, that the package provides.
install_missing() {
  local entry proof missing=()
  for entry in "$@"; do
    proof=${entry#*=}
    [[ -e $proof && $proof == /* ]] || command -v "$proof" >/dev/null || missing+=("${entry%%=*}")
  done
  ((${#missing[@]} == 0)) || install_packages "${missing[@]}"
}

install_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "curium: installing with apt-get: $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
} >&2 </dev/null

install_gem() {
  ruby -e "require '$1'" 2>/dev/null || install_packages "ruby-$1"
}

# build TARGET [CMAKE_OPTION]: says nothing unless there is work to do.
build() {
  mkdir -p "$build_dir"
  (
    flock 9
    if [[ ! -e $build_dir/build.ninja ]] || { [[ -n ${2-} ]] && ! grep -qx -- "${2#-D}" "$build_dir/CMakeCache.txt"; }; then
      echo "curium: building in $build_dir, which takes a few minutes the first time"
      quietly cmake -S "$root" --preset release "${@:2}"
    fi
    quietly ninja -C "$build_dir" -j "$(nproc)" "$1"
  ) 9>"$build_dir/.lock"
} >&2 </dev/null

quietly() {
  "$@" >"$build_dir/last.log" 2>&1 || { cat "$build_dir/last.log"; return 1; }
}

install_missing g++=g++ cmake=cmake ninja-build=ninja ruby=ruby libfmt-dev=/usr/include/fmt/core.h \
  libxxhash-dev=/usr/include/xxhash.h
install_gem ffi

export CURIUM_LIBRARY=${CURIUM_LIBRARY:-$build_dir/libcurium.so}
export RUBYLIB=$root/ruby-ffi/lib${RUBYLIB:+:$RUBYLIB}
