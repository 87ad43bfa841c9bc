#!/bin/sh
# Installs or updates draftbot for this user, on Linux or macOS: sh install.sh
# It only gets uv and a Python; installer/install.py does the rest.
set -eu
uv_version=0.12.21
source=$(cd "$(dirname "$0")" && pwd)
root=$HOME/.local/lib/draftbot
if [ "${1:-}" = --uninstall ]; then
    [ -f "$root/uninstall.sh" ] && exec sh "$root/uninstall.sh"
    echo "draftbot is not installed in $root."
    exit 0
fi

export PATH="$PATH:$root/uv:$root/uv/bin"
# On a Mac without Xcode's tools, these two only open a dialog that offers those. This script would
# call the first, and uv the second. Neither is needed, so here they just fail.
if [ "$(uname)" = Darwin ] && ! xcode-select -p > /dev/null 2>&1; then
    mkdir -p "$root/no-xcode"
    printf '#!/bin/sh\nexit 1\n' > "$root/no-xcode/python3"
    cp "$root/no-xcode/python3" "$root/no-xcode/install_name_tool"
    chmod +x "$root"/no-xcode/*
    PATH="$root/no-xcode:$PATH"
    lacks_xcode=yes
fi
if ! command -v uv > /dev/null; then
    echo "Getting uv, which installs Python and packages."
    python3 -m pip install -q --upgrade --target "$root/uv" "uv==$uv_version" > /dev/null 2>&1 ||
        curl -LsSf "https://astral.sh/uv/$uv_version/install.sh" | UV_UNMANAGED_INSTALL="$root/uv" sh
    if ! command -v uv > /dev/null; then
        echo "Could not download uv. Check the connection and run this again." >&2
        exit 1
    fi
fi

export UV_PYTHON_INSTALL_DIR="$root/python" UV_PYTHON_PREFERENCE=only-managed
python=3.12
if ! uv run --no-cache --no-project --python "$python" python -c ""; then
    if [ -n "${lacks_xcode:-}" ]; then
        echo "Could not download Python. Check the connection and run this again." >&2
        exit 1
    fi
    echo "Could not download a Python of draftbot's own, so using this computer's." >&2
    python=">=3.11,<3.15" UV_PYTHON_PREFERENCE=only-system
fi
exec uv run --no-cache --no-project --python "$python" \
    python "$source/installer/install.py" --python "$python" "$@"
