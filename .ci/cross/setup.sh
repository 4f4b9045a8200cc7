# shellcheck shell=bash
# Sourced with a platform's name, on Debian for x86-64. Installs what that needs, and sets `target`,
# `runner`, `exe` and `builds`. The platforms are `windows` and `windows32`, whose programs run under
# Wine, and `arm`, whose programs run under qemu.
# shellcheck disable=SC2034

cross=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/brevet-cross
# Apart from the usual builds, which another compiler's path would make stale.
builds=$(realpath -m "${CARGO_TARGET_DIR:-$cross/../../target}/cross")
# shellcheck source=.ci/apt.sh
. "$cross/../apt.sh"

# A copy of the installed Rust, into which the platform's standard library is built. So this needs no rustup.
rust=$cache/rust-$(rustc -V | cut -d' ' -f2)
if [ ! -x "$rust/bin/rustc" ]; then
  micromamba create -q -y -p "$rust" -c conda-forge --no-deps "rust-src=${rust##*-}" >&2
  cp -a "$(rustc --print sysroot)"/{lib,bin} "$rust"
fi
export PATH=$rust/bin:$PATH

build_std() (
  libraries=$rust/lib/rustlib/$target/lib
  [ ! -f "$libraries/built" ] || exit 0
  empty=$(mktemp -d)
  trap 'rm -rf "$empty"' EXIT
  export RUSTC_BOOTSTRAP=1
  mkdir -p "$libraries"
  if [ -n "$exe" ]; then
    for part in rsbegin rsend; do
      rustc --target "$target" --emit=obj -o "$libraries/$part.o" "$rust/lib/rustlib/src/rust/library/rtstartup/$part.rs"
    done
  fi
  cd "$empty" || exit
  cargo init --quiet --lib --vcs none --name empty
  RUSTFLAGS=-Zforce-unstable-if-unmarked cargo build --quiet --release --target "$target" --target-dir . -Zbuild-std=std,test
  rm "$target"/release/deps/libempty*
  cp "$target"/release/deps/*.{rlib,rmeta} "$libraries"
  touch "$libraries/built"
)

# Makes a Wine prefix in this folder, and uses it from now on.
use_wine_prefix() {
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LANG=C.UTF-8
  local random=$1/drive_c/windows/$system/bcryptprimitives.dll
  if [ ! -f "$random" ]; then
    mkdir -p "$1"
    "${runner[@]}" wineboot -i >&2
    "$mingw-gcc" -shared -Wl,--kill-at -o "$random" "$cross/bcryptprimitives.c" -lbcrypt
  fi
}

case $1 in
windows)
  apt_install g++-mingw-w64-x86-64-posix wine wine64
  target=x86_64-pc-windows-gnu runner=("$cross/wine") exe=.exe mingw=x86_64-w64-mingw32 system=system32
  ;;
windows32)
  dpkg --add-architecture i386
  apt_install g++-mingw-w64-i686-posix wine wine64 wine32:i386
  target=i686-pc-windows-gnu runner=("$cross/wine") exe=.exe mingw=i686-w64-mingw32 system=syswow64
  # Otherwise Luau would calculate on the x87, which Brevet refuses.
  export CXXFLAGS_i686_pc_windows_gnu=${CXXFLAGS_i686_pc_windows_gnu--msse2 -mfpmath=sse}
  ;;
arm)
  apt_install g++-aarch64-linux-gnu qemu-user
  target=aarch64-unknown-linux-gnu runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu) exe=
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  ;;
*)
  echo "the platforms are windows, windows32 and arm, not '$1'" >&2
  exit 2
  ;;
esac

variable=${target//-/_}
export "CARGO_TARGET_${variable^^}_RUNNER=${runner[*]}"
if [ -n "$exe" ]; then
  # Linked in, so that the program needs none of mingw's DLLs.
  export "CXXSTDLIB_$variable=static:-bundle=stdc++"
  use_wine_prefix "$cache/$1"
fi
build_std
