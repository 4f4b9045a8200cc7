# Sourced with a platform's name. Installs what that needs, and sets `target`, `runner` and `builds`.

cross=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/brevet-cross
# Apart from the usual builds, which another compiler's path would make stale.
builds=${CARGO_TARGET_DIR:-$cross/../../target}/cross

install() {
  dpkg -s "$@" >/dev/null 2>&1 && return
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# A copy of the installed Rust that also has the standard library's source, to build that for the
# platform. So this needs no rustup.
rust=$cache/rust-$(rustc -V | cut -d' ' -f2)
if [ ! -x "$rust/bin/rustc" ]; then
  micromamba create -q -y -p "$rust" -c conda-forge --no-deps "rust-src=${rust##*-}" >&2
  cp -a "$(rustc --print sysroot)"/{lib,bin} "$rust"
fi
export PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1

# Makes a Wine prefix in this folder, and uses it from now on.
use_wine_prefix() {
  export WINEPREFIX=$1 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LANG=C.UTF-8
  local random=$1/drive_c/windows/system32/bcryptprimitives.dll
  if [ ! -f "$random" ]; then
    mkdir -p "$1"
    "${runner[@]}" wineboot -i >&2
    x86_64-w64-mingw32-gcc -shared -o "$random" "$cross/bcryptprimitives.c" -lbcrypt
  fi
}

case $1 in
windows)
  install g++-mingw-w64-x86-64-posix wine wine64
  target=x86_64-pc-windows-gnu runner=(/usr/lib/wine/wine64)
  export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=${runner[*]}
  # Linked in, so that the program needs none of mingw's DLLs.
  export CXXSTDLIB_x86_64_pc_windows_gnu=static:-bundle=stdc++
  for part in rsbegin rsend; do
    object=$rust/lib/rustlib/$target/lib/$part.o
    mkdir -p "${object%/*}"
    [ -f "$object" ] || rustc --target $target --emit=obj -o "$object" "$rust/lib/rustlib/src/rust/library/rtstartup/$part.rs"
  done
  use_wine_prefix "$cache/wine"
  ;;
arm)
  install g++-aarch64-linux-gnu qemu-user
  target=aarch64-unknown-linux-gnu runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=${runner[*]}
  ;;
*)
  echo "the platforms are windows and arm, not '$1'" >&2
  exit 2
  ;;
esac
