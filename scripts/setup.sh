# Sourced by start and test: makes .venv, installs the project, and sees to Qt's system libraries.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

find_python() {
    local candidate
    for candidate in ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Shotseek needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 1
}

# Installs Debian packages if that needs no password, and otherwise prints the command.
need_packages() {
    command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            dpkg-query -W -f='${Status}' "${package}t64" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo -n)
    echo "Installing system packages: ${missing[*]}" >&2
    if ! { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"; } >/dev/null 2>&1; then
        echo "That did not work. Please run: sudo apt-get install ${missing[*]}" >&2
    fi
}

# install_project [EXTRAS]: does nothing if the same requirements are already installed from this folder.
install_project() {
    local extras=${1:-} python wanted
    need_packages $(grep -v '^#' "$root/resources/debian-packages.txt")
    if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
        python=$(find_python)
        "$python" -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        "$python" -m venv --clear "$venv"
    fi
    wanted=$(cat "$root/pyproject.toml" "$root/constraints.txt" <(echo "$root") | cksum)
    if [ "$(cat "$venv/installed-$extras" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing Shotseek into $venv" >&2
        "$venv/bin/python" -m pip install --quiet -c "$root/constraints.txt" -e "$root${extras:+[$extras]}" >&2
        echo "$wanted" | tee "$venv/installed-" >"$venv/installed-$extras"
    fi
    # pip byte-compiles all but an editable project, and Python may have been told not to.
    "$venv/bin/python" -m compileall -q "$root"/{engine,gui,resources} >&2 || true
}

# On Linux, the usual build of torch brings gigabytes of CUDA. A torch that is already installed is left alone.
install_processor_torch() {
    [ "$(uname)" = Linux ] && ! "$venv/bin/python" -m pip show --quiet torch 2>/dev/null || return 0
    local build
    build=$(grep '^torch==' "$root/constraints.txt")+cpu
    "$venv/bin/python" -m pip install --quiet --no-deps "$build" 2>/dev/null ||
        echo "pip has no $build, so the usual build is installed. To avoid that, put PyTorch's CPU index in PIP_EXTRA_INDEX_URL." >&2
}
