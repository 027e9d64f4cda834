# shellcheck shell=bash
# What the scripts here share: the Debian and Ubuntu packages, their installation, and the build.
# shellcheck disable=SC2034 # the lists are for the scripts that source this file

BUILD_PACKAGES=(autoconf automake gcc libc6-dev make python3 zlib1g-dev)
MPI_PACKAGES=(libopenmpi-dev openmpi-bin)
TEST_PACKAGES=("${MPI_PACKAGES[@]}" g++ gfortran groff-base libaio-dev libmpich-dev mpich
    libnetcdf-dev libnetcdf-mpi-dev libnetcdff-dev libpnetcdf-dev netcdf-bin pnetcdf-bin python3-netcdf4
    cmake environment-modules pkgconf python3-mpi4py iproute2 libjemalloc2 libtcmalloc-minimal4
    libopen-trace-format2-dev otf2-tools
    hdf5-tools libhdf5-dev libhdf5-mpich-dev libhdf5-openmpi-dev python3-h5py
    python3-pandas perl sharness strace)
LINT_PACKAGES=("${MPI_PACKAGES[@]}" clang-format clang-tidy git libnetcdf-dev libnetcdf-mpi-dev
    libhdf5-openmpi-dev libopen-trace-format2-dev libpnetcdf-dev mypy shellcheck)

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

say() {
    echo "$0: $*" >&2
}

have() {
    command -v "$1" >/dev/null
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" </dev/null
}

# install_packages PACKAGE...: what it cannot install it names, and the caller goes on without it
install_packages() {
    local package missing=()
    if ! have apt-get; then
        say "cannot install packages without apt-get; this needs the equivalents of: $*"
        return
    fi
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} != 0 ] || return 0
    if as_root true 2>/dev/null; then
        say "installing ${missing[*]}"
        apt_get update || true # one dead repository need not stop the installation
        apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null && return
    fi
    say "going on without some packages. To get them: sudo apt-get install ${missing[*]}"
}

# build DIRECTORY [CONFIGURE-ARGUMENT...]: once it is configured, make keeps it up to date
build() {
    local tool
    for tool in autoreconf automake make python3 "${CC:-cc}"; do
        have "${tool%% *}" || { say "cannot build without $tool" && return 1; }
    done
    [ -f "$1/Makefile" ] || say "building in $1/"
    { [ -f configure ] && [ -f Makefile.in ] && [ -d build-aux ]; } || autoreconf -i 2>&1 |
        sed "/: installing '/d" >&2
    mkdir -p "$1"
    [ -f "$1/Makefile" ] || (cd "$1" && ../configure -q "${@:2}") || return
    run_make "$1"
}

# run_make DIRECTORY [TARGET...]
run_make() {
    make -s -j"$(nproc)" -C "$@" | sed -u '/^  [A-Z]\{2,4\}  /d' # not a line for each file
}
