# shellcheck shell=bash
# What the scripts share. Sourced, not run.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# install_packages GROUP...: installs what is missing of those groups of packages.txt.
install_packages() {
  local wanted=() missing=() installed group names name sudo=()
  while read -r group names; do
    if [[ " $* " == *" $group "* ]]; then read -ra names <<<"$names" && wanted+=("${names[@]}"); fi
  done <"$root/scripts/packages.txt"
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian; if the build fails, install the equivalents of: ${wanted[*]}" >&2
    return
  fi
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
  for name in "${wanted[@]}"; do
    grep -qxF "installed $name" <<<"$installed" || missing+=("$name")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2 </dev/null
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# configure FOLDER OPTION...: a new folder compiles each component as one file, which takes half the time.
configure() {
  local folder=$1
  shift
  [[ -e $folder/CMakeCache.txt ]] || set -- -G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 "$@"
  cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >&2
}

# python_environment: sets `python` to an interpreter with python/requirements-dev.txt, made anew when that changes.
python_environment() {
  local folder=$root/build-environment wanted=$root/python/requirements-dev.txt
  python=$folder/bin/python
  cmp -s "$wanted" "$folder/requirements.txt" && return
  rm -rf "$folder"
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge --file "$wanted" 'python>=3.14' >&2
  else
    python3 -m venv "$folder"
    "$python" -m pip install --quiet --requirement "$wanted" >&2
  fi
  cp "$wanted" "$folder/requirements.txt"
}
