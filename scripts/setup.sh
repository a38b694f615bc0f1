# shellcheck shell=bash
# The set-up that scripts/study, scripts/test and .ci/run share. They set $root and source this.
: "${root:?}"

build_packages=(g++ meson ninja-build pkg-config clang-19 llvm-19-dev libboost-dev
  libcereal-dev libcli11-dev libfmt-dev libminizip-dev zlib1g-dev nlohmann-json3-dev doctest-dev)
amd_packages=(hipcc libamdhip64-dev librocprim-dev rocm-device-libs)
if [ -e /dev/kfd ] && [ ! -e /opt/rocm ] && ! command -v hipcc >/dev/null; then
  build_packages+=("${amd_packages[@]}")
fi

refuse() {
  cat >&2 <<MESSAGE
$1
An environment from conda-forge has all that kstudy needs, and takes no root:
  conda env create -f $root/environment.yml && conda activate kstudy
Then run this again. docs/install.md has the details.
MESSAGE
  exit 2
}

# The version that apt would install. Empty if it has none, or has no package lists yet.
# Without the option, a name that apt does not know, such as g++, is a regular expression.
candidate() {
  LC_ALL=C apt-cache policy "$1" -o APT::Cmd::Pattern-Only=true 2>/dev/null |
    sed -n 's/^ *Candidate: \([0-9]*:\)\?\([0-9]\)/\2/p'
}

# require_version PACKAGE LEAST COMMAND...: the command prints the version that is here already.
require_version() {
  local package=$1 least=$2 version
  version=$("${@:3}" 2>/dev/null) || version=$(candidate "$package")
  dpkg --compare-versions "${version:-$least}" ge "$least" ||
    refuse "kstudy needs $package $least or newer, and this system has $version."
}

require_versions() {
  require_version meson 1.0 meson --version
  require_version g++ 12 "${CXX:-g++}" -dumpversion
}

install_missing() {
  [ ! -x "${CONDA_PREFIX:-/nonexistent}/bin/meson" ] || return 0
  if ! command -v apt-get >/dev/null; then
    command -v meson >/dev/null || refuse "This system has neither meson nor apt-get."
    echo "This needs your system's equivalents of these Debian packages: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    # shellcheck disable=SC2016  # dpkg-query expands it
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
      missing+=("$package")
  done
  [ "${#missing[@]}" -gt 0 ] || return 0

  # The package lists may be stale, so only the versions can be judged before the update.
  require_versions
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || refuse "apt-get update failed; it needs root."
  require_versions
  for package in "${missing[@]}"; do
    [ -n "$(candidate "$package")" ] || refuse "kstudy needs $package, which apt does not offer."
  done
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

configure() {
  [ -e "$root/build/build.ninja" ] || meson setup "$root/build" "$root" >&2
}
