#!/usr/bin/env bash
# Runs the tests on a Windows Python under Wine, and exits with their status.
#
#   tests/windows.sh [ARGUMENT...]          the tests; the arguments go to pytest
#   tests/windows.sh --short                only the tests of what differs on Windows
#   tests/windows.sh --bundle DATA          builds the Windows bundle, and does the main job in it
#   tests/windows.sh --window               classifies in that bundle's window, on a virtual display
#   tests/windows.sh --python [ARGUMENT...] that Python itself
#
# It needs Debian 12 on x86-64 and micromamba. The first run installs Wine, and puts 2.5 GB in build/windows
# or in the folder that LITHOSCOPE_WINDOWS names. Where that cannot be done, it exits with status 77.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD
folder=$(realpath -m "${LITHOSCOPE_WINDOWS:-build/windows}")
packages=$folder/python/Lib/site-packages
system32=$folder/wine/drive_c/windows/system32
python_version=3.11
icu_version=78

unset PYTHONPATH DISPLAY
export WINEPREFIX=$folder/wine WINEDEBUG=-all
# Microsoft's own C runtime, which comes with the Python, and no debugger to wait on after a crash.
export WINEDLLOVERRIDES='ucrtbase,mscms=n,b;winedbg.exe=d'

give_up() {
    echo "The Windows tests cannot run here: $1." >&2
    exit 77
}

install_wine() {
    command -v wine >/dev/null && command -v x86_64-w64-mingw32-ld >/dev/null && return
    command -v apt-get >/dev/null || give_up "there is no apt-get to install Wine with"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update &&
        "${apt[@]}" install -y --no-install-recommends wine wine64 binutils-mingw-w64-x86-64 fonts-dejavu-core \
            >/dev/null || give_up "Wine could not be installed"
}

install_python() {
    command -v micromamba >/dev/null || give_up "micromamba, which fetches the Windows Python, is missing"
    rm -rf "$folder"/{wine,python,mamba}
    wineboot --init 2>/dev/null || give_up "Wine does not start"
    wine winecfg -v win10 2>/dev/null
    cp /usr/share/fonts/truetype/dejavu/*.ttf "$WINEPREFIX/drive_c/windows/Fonts"
    micromamba create --quiet --yes --root-prefix "$folder/mamba" --prefix "$folder/python" --platform win-64 \
        --channel conda-forge "python=$python_version" "icu=$icu_version"
    rm -rf "$folder/python/lib" "$folder/mamba" # to Windows, lib and Lib are one name
}

pip_for_windows() {
    python3 -m pip install --quiet --no-compile --upgrade --root-user-action ignore --target "$packages" \
        --platform win_amd64 --python-version "$python_version" --only-binary :all: \
        --constraint packaging/constraints.txt "$@"
}

build_wheel() {
    # From a copy, so that setuptools neither litters the checkout nor packs files from an earlier build.
    rm -rf "$folder"/{source,wheel}
    mkdir "$folder/source"
    cp -r pyproject.toml README.md LICENSE engine gui resources docs "$folder/source"
    python3 -m pip wheel --quiet --no-deps --wheel-dir "$folder/wheel" "$folder/source"
    wheel=$(echo "$folder"/wheel/*.whl)
}

install_libraries() {
    # pip judges what a package needs by the system that it runs on, so the last four must be named.
    pip_for_windows "${wheel}[test,bundle]" colorama tzdata pefile pywin32-ctypes
}

write_forwarding_dll() { # NAME, with a line "function=other_dll.function" for each export on standard input
    { echo EXPORTS && cat; } >"$folder/$1.def"
    x86_64-w64-mingw32-ld --shared --entry 0 --output "$system32/$1.dll" "$folder/$1.def"
}

provide_missing_dlls() {
    # Wine 8 lacks two parts of Windows 10: the ICU that Qt calls, and the random numbers that Rust asks for.
    local binaries=$folder/python/Library/bin name
    cp "$binaries/icuuc$icu_version.dll" "$binaries/icudt$icu_version.dll" "$system32"
    rm -f "$binaries/icuuc.dll"
    for name in $(x86_64-w64-mingw32-objdump -p "$packages/PySide6/Qt6Core.dll" | grep -oiE '\bucnv_\w+'); do
        echo "$name=icuuc$icu_version.${name}_$icu_version"
    done | write_forwarding_dll icuuc
    echo ProcessPrng=advapi32.SystemFunction036 | write_forwarding_dll bcryptprimitives
    # It cannot make colour profiles either. Each of these calls now returns 0, and Qt does without one.
    printf '%s=kernel32.IsDebuggerPresent\n' OpenColorProfileW CloseColorProfile WcsCreateIccProfile \
        GetColorProfileFromHandle | write_forwarding_dll mscms
    # Its C runtime lacks functions that NumPy calls, and a bundle takes that runtime from the system.
    cp --remove-destination "$folder/python/ucrtbase.dll" "$system32"
}

set_up() {
    [ "$(uname -sm)" = "Linux x86_64" ] || give_up "they need Linux on x86-64"
    mkdir -p "$folder"
    install_wine
    if [ ! -e "$folder/has-python" ]; then
        rm -f "$folder"/has-libraries-*
        install_python
        touch "$folder/has-python"
    fi
    build_wheel
    local stamp
    stamp=$folder/has-libraries-$(cksum <packaging/constraints.txt | cut -d ' ' -f 1)
    if [ -e "$stamp" ]; then
        pip_for_windows --no-deps "$wheel"
    else
        rm -f "$folder"/has-libraries-*
        install_libraries
        touch "$stamp"
    fi
    provide_missing_dlls
}

windows_python() {
    # Under Wine, Python starts only if its three standard streams are pipes.
    : | wine "$folder/python/python.exe" "$@" 2>&1 | cat
}

set_up
# Dask's workers never start under Wine 8.
pytest=(-m pytest -p no:cacheprovider -k "not dask")
case "${1:-}" in
--python) windows_python "${@:2}" ;;
--short) windows_python "${pytest[@]}" -q tests/engine/test_platforms.py tests/gui/test_without_console.py "${@:2}" ;;
--bundle)
    # PyInstaller looks along the path for the DLLs of conda-forge's Python. The bundle must run without it.
    WINEPATH=Z:$folder/python/Library/bin windows_python packaging/bundle.py --here "$folder/bundle"
    windows_python tests/bundle_job.py "$folder/bundle/dist/lithoscope" "$(realpath "$2")"
    ;;
--window)
    wineserver --wait # Wine chooses its display when it starts
    : | xvfb-run -a -s "-screen 0 1366x768x24" .venv/bin/python tests/bundle_window.py \
        wine "$folder/bundle/dist/lithoscope/lithoscope.exe" 2>&1 | cat # pipes, as in windows_python
    ;;
*) windows_python "${pytest[@]}" "$@" ;;
esac
