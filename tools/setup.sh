# Set-up that the shell scripts share. Source it with $root set to the project's folder.
# It writes only to standard error, and fails with status 2, which to onnxcheck's callers means "not checked".

fail() {
  printf '%s\n' "$@" >&2
  exit 2
}

have() {
  command -v "$1" >/dev/null 2>&1
}

is_debian() {
  have apt-get && have dpkg-query
}

# Debian's modules are for Debian's Python, which need not be the first on PATH.
if is_debian; then python=${PYTHON:-/usr/bin/python3}; else python=${PYTHON:-python3}; fi

# A row for each thing that we need. `probe` takes the first two columns; the rest name its package on
# Debian, Fedora, Arch, Alpine and Homebrew, with + between several. Either of two commands will do, as in a,b.
build_needs='
command cc             gcc+libc6-dev     gcc              gcc        build-base     gcc
command meson          meson             meson            meson      meson          meson
command ninja          ninja-build       ninja-build      ninja      samurai        ninja
command pkg-config     pkgconf           pkgconf          pkgconf    pkgconf        pkgconf
command protoc-c,protoc-gen-c protobuf-c-compiler protobuf-c-compiler protobuf-c protobuf-c-compiler protobuf-c
command protoc-c,protoc protobuf-compiler protobuf-compiler protobuf protoc         protobuf
library libprotobuf-c  libprotobuf-c-dev protobuf-c-devel protobuf-c protobuf-c-dev protobuf-c
library jansson        libjansson-dev    jansson-devel    jansson    jansson-dev    jansson'
test_needs='
command c++             g++                gcc-c++            gcc               g++            gcc
command protoc          protobuf-compiler  protobuf-compiler  protobuf          protoc         protobuf
command scdoc           scdoc              scdoc              scdoc             scdoc          scdoc
library cmocka          libcmocka-dev      libcmocka-devel    cmocka            cmocka-dev     cmocka
module  pytest          python3-pytest     python3-pytest     python-pytest     py3-pytest     pip:pytest
module  google.protobuf python3-protobuf   python3-protobuf   python-protobuf   py3-protobuf   pip:protobuf
module  jsonschema      python3-jsonschema python3-jsonschema python-jsonschema py3-jsonschema pip:jsonschema'

probe() {
  case $1 in
  command) have "${2%,*}" || have "${2#*,}" ;;
  library) pkg-config --exists "$2" ;;
  module) "$python" -c "import $2" ;;
  package) dpkg-query -W -f '${Status}' "$2" | grep -q 'ok installed' ;;
  esac >/dev/null 2>&1
}

# missing_packages COLUMN ROWS
missing_packages() {
  printf '%s\n' "$2" | while read -r kind name packages; do
    [ -z "$kind" ] || probe "$kind" "$name" || echo "$packages" | awk -v n="$1" '{ print $n }' | tr + '\n'
  done | sort -u | xargs
}

apt_install() {
  as_root=
  if [ "$(id -u)" != 0 ]; then
    have sudo || fail "Some packages are missing. As root, run:" "  apt-get install $*"
    as_root=sudo
  fi
  echo "Installing $*" >&2
  # One broken source makes the update fail, and need not keep the packages from being installed.
  $as_root apt-get update -qq >&2 </dev/null || true
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2 </dev/null ||
    fail "The installation failed. Install these packages, then try again: $*"
}

# advise ROWS: says how to install what is missing.
advise() {
  missing=$(missing_packages 1 "$1")
  [ -n "$missing" ] || return 0
  echo "Some packages are missing. Install them, then try again:"
  if is_debian; then
    echo "  apt-get install $missing"
  elif have dnf; then
    echo "  dnf install $(missing_packages 2 "$1")"
  elif have pacman; then
    echo "  pacman -S $(missing_packages 3 "$1")"
  elif have apk; then
    echo "  apk add $(missing_packages 4 "$1")"
  elif have brew; then
    echo "  from Homebrew, or from pip where marked: $(missing_packages 5 "$1")"
  else
    echo "  Debian calls them: $missing"
  fi
}

# need ROWS: installs what is missing on Debian and its relatives, and names it elsewhere.
need() {
  missing=$(missing_packages 1 "$1")
  [ -n "$missing" ] || return 0
  is_debian || fail "$(advise "$1")"
  # shellcheck disable=SC2086
  apt_install $missing
}

# need_conda FOLDER PACKAGE...: an environment from conda-forge.
need_conda() (
  folder=$1 verb=create
  shift
  [ "$(cat "$folder/pins" 2>/dev/null)" != "$*" ] || return 0
  have micromamba || fail "This needs micromamba, to install from conda-forge: $*"
  [ ! -d "$folder/conda-meta" ] || verb=install
  quietly micromamba "$verb" --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/pins"
)

# The environment with the onnx and ONNX Runtime of tools/pins.
cache=${HOME-}/.cache/onnxcheck
peers=${ONNXCHECK_PEERS:-$cache/peers}

zig=$cache/zig

# need_zig: the compiler for macOS. Debian 12's meson does not know its linker, so a later one goes first on PATH.
need_zig() {
  need_conda "$zig" zig=0.15.2 'meson>=1.6'
  PATH=$zig/bin:$PATH
}

# exec_with_peers ARGUMENT...: becomes that environment's Python.
exec_with_peers() {
  [ -x "$peers/bin/python" ] || fail "onnx and ONNX Runtime are not in $peers. This installs them:" "  .ci/run generated"
  export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ORT_DISABLE_TELEMETRY=1
  exec "$peers/bin/python" -B "$@"
}

project_version() {
  sed -n "s/^  version: '\(.*\)',$/\1/p" "$root/meson.build"
}

# quietly COMMAND...: shows the output only on failure.
quietly() {
  output=$("$@" 2>&1 </dev/null) || fail "$output" "This command failed: $*"
}

# build FOLDER TARGET [MESON_OPTION...]
build() {
  folder=$root/$1 target=$2
  shift 2
  if [ ! -f "$folder/build.ninja" ]; then
    echo "Building in $folder" >&2
    quietly meson setup "$folder" "$root" "$@"
  elif [ $# -gt 0 ]; then
    quietly meson configure "$folder" "$@"
  fi
  quietly ninja -C "$folder" "$target"
}

# run_tests FOLDER [PYTEST_ARGUMENT...]: with arguments, only pytest runs.
run_tests() {
  folder=$root/$1
  shift
  if [ $# -eq 0 ]; then
    meson test -C "$folder" --print-errorlogs || return
    set -- "$root/tests"
  fi
  ONNXCHECK=$folder/onnxcheck "$python" -m pytest -q "$@"
}
