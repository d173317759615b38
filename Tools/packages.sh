# shellcheck shell=bash
# Sourced by the scripts that need system packages. ASHLAR_INSTALL_PACKAGES=OFF makes them install nothing.

clang_packages=(clang-19 lld-19 llvm-19 clang-tools-19 libclang-rt-19-dev)
# shellcheck disable=SC2034  # for the scripts that source this
hip_packages=("${clang_packages[@]}" llvm-19-dev flang-19 hipcc libamdhip64-dev rocm-device-libs librocprim-dev
    librocrand-dev)

die() {
    echo "error: $*" >&2
    exit 1
}

require_commands() {
    local name
    for name in "$@"; do
        command -v "$name" >/dev/null || die "$name was not found; install it, or put it on PATH"
    done
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${Status}' "$1" 2>/dev/null) == *"ok installed"* ]]
}

# Installs those of the given Debian packages that are missing. On other systems it only names them.
install_packages() {
    if [[ ${ASHLAR_INSTALL_PACKAGES:-ON} == OFF ]] || ! command -v apt-get >/dev/null; then
        echo "This needs the following Debian packages, or their equivalents: $*"
        return
    fi

    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    local remedy="install ${missing[*]}, or set ASHLAR_INSTALL_PACKAGES=OFF if you have them from elsewhere"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "packages are missing and there is no sudo; $remedy"
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing with apt-get, as root: ${missing[*]}"
    # One unreachable repository fails the update, although the others may well suffice.
    "${apt[@]}" update || echo "The package lists could not all be updated; trying with those at hand." >&2
    # Without --no-remove, apt would settle a conflict by removing the user's package (ParaView's Python, say).
    "${apt[@]}" install --yes --no-install-recommends --no-remove "${missing[@]}" ||
        die "apt-get failed; $remedy"
}

# What any build needs, together with the given packages.
install_build_packages() {
    install_packages g++ cmake ninja-build libfftw3-dev libfmt-dev libhdf5-dev libpng-dev libopenmpi-dev \
        openmpi-bin "$@"
    require_commands cmake ninja
}

# Debian allows one version of LLVM's OpenMP at a time. Any serves clang 19, so this shows it whichever is there.
provide_clang_openmp() {
    local pattern='/usr/lib/llvm-*/lib/clang/*/include/omp.h' folder=$PWD/build/openmp header
    compgen -G "$pattern" >/dev/null || install_packages libomp-19-dev
    header=$(compgen -G "$pattern" | tail -n 1) || return 0
    mkdir -p "$folder"
    ln -sf "$header" "${header%/clang/*}/libomp.so" "$folder"
    export CPLUS_INCLUDE_PATH=$folder${CPLUS_INCLUDE_PATH:+:$CPLUS_INCLUDE_PATH}
    export LIBRARY_PATH=$folder${LIBRARY_PATH:+:$LIBRARY_PATH}
}

# For what Debian lacks: installs a conda-forge package in a folder of its own, and sets conda_prefix to that.
install_from_conda_forge() {
    conda_prefix=$PWD/build/conda-forge/${1%%[=<>]*}
    [[ ! -e $conda_prefix/conda-meta/history ]] || return 0
    [[ ${ASHLAR_INSTALL_PACKAGES:-ON} != OFF ]] || die "$1 from conda-forge is needed in $conda_prefix"
    require_commands micromamba
    echo "Installing from conda-forge into $conda_prefix: $1"
    micromamba create --quiet --yes --prefix "$conda_prefix" --channel conda-forge "$1"
}

# For what only Debian's experimental suite has: unpacks its packages into a folder, and installs nothing. The suite
# moves, and not every mirror carries it, so the caller must expect this to fail.
unpack_from_debian_experimental() (
    local folder=$1 mirror package
    shift
    [[ ! -d $folder ]] || return 0
    [[ ${ASHLAR_INSTALL_PACKAGES:-ON} != OFF ]] && command -v apt-get >/dev/null || return
    # shellcheck disable=SC2016  # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    rm -rf "$folder.partial" && mkdir -p "$folder.partial"/{lists/partial,root} && cd "$folder.partial" || return
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror experimental main" >sources.list
    local apt=(apt-get -qq -o Dir::Etc::sourcelist="$PWD/sources.list" -o Dir::Etc::sourceparts=/dev/null
        -o Dir::State::lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD"
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update && "${apt[@]}" download "$@" || return
    for package in ./*.deb; do dpkg --extract "$package" root || return; done
    mv root "$folder" && rm -rf "$folder.partial"
)
