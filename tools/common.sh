# shellcheck shell=bash
# What the scripts that build for other platforms share. Source it from the project's root.

# need COMMAND:PACKAGE...  Stop, and name the packages of all the commands that are missing.
need() {
    local pair lacking=()
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || lacking+=("${pair#*:}")
    done
    if [ ${#lacking[@]} -gt 0 ]; then
        echo "First install: ${lacking[*]}. These are Debian's names; micromamba is conda-forge's." >&2
        exit 2
    fi
}

# copy_sources FOLDER  Keep the files' times, so that only what changed is compiled again.
copy_sources() {
    mkdir -p "$1"
    rm -rf "$1/src"
    tar -c --exclude='*.so' --exclude=__pycache__ --exclude='*.egg-info' \
        setup.py pyproject.toml MANIFEST.in README.md LICENSE src | tar -x -C "$1"
}

# copy_generated_c FOLDER  Cython writes the same C for every platform.
copy_generated_c() {
    tar -c build/c build/kernels | tar -x -C "$1"
}

# conda_environment FOLDER ARGUMENT...  Make it from conda-forge, unless it is there.
conda_environment() {
    local folder=$1
    shift
    [ -e "$folder/made" ] && return
    rm -rf "$folder"
    MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY=false \
        micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@"
    touch "$folder/made"
}

# The version of the Python on PATH, such as 3.11.
python_version() {
    python -c 'import sysconfig; print(sysconfig.get_python_version())'
}

# All that the tests need, one requirement a line.
test_requirements() {
    python -c 'import tomllib
config = tomllib.load(open("pyproject.toml", "rb"))
groups = config["dependency-groups"]
print(*config["project"]["dependencies"], *groups["test"], *groups["build"], sep="\n")'
}
