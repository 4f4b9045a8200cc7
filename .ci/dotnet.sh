# shellcheck shell=bash
# Source this to have `dotnet` on the PATH. It installs the SDK once, with micromamba.
brevet_dotnet=${XDG_CACHE_HOME:-$HOME/.cache}/brevet-dotnet
if [ ! -x "$brevet_dotnet/lib/dotnet/dotnet" ]; then
  micromamba create -q -y -p "$brevet_dotnet" -c conda-forge dotnet-sdk=8
fi
export DOTNET_ROOT=$brevet_dotnet/lib/dotnet DOTNET_CLI_HOME=$brevet_dotnet/home
export PATH=$DOTNET_ROOT:$PATH
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false
# No build server outlives its build.
export MSBUILDDISABLENODEREUSE=1 DOTNET_CLI_USE_MSBUILD_SERVER=0 UseSharedCompilation=false
# Nothing needs a package, so an empty folder does for a feed.
mkdir -p "$brevet_dotnet/feed"
export RestoreSources=$brevet_dotnet/feed NuGetAudit=false
