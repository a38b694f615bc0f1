# shellcheck shell=bash
# The set-up that scripts/study, scripts/test and .ci/run share. They set $root and source this.
: "${root:?}"

build_packages=(g++ meson ninja-build pkg-config libboost-context-dev libcli11-dev libfmt-dev
  nlohmann-json3-dev doctest-dev)
amd_packages=(hipcc libamdhip64-dev librocprim-dev rocm-device-libs)
if [ -e /dev/kfd ] && [ ! -e /opt/rocm ] && ! command -v hipcc >/dev/null; then
  build_packages+=("${amd_packages[@]}")
fi

install_missing() {
  if ! command -v apt-get >/dev/null; then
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
  echo "Installing ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

configure() {
  [ -e "$root/build/build.ninja" ] || meson setup "$root/build" "$root" >&2
}
