#!/bin/sh
# The installer copies this into draftbot's folder. It leaves the player's drafts.
set -eu
root=$HOME/.local/lib/draftbot
for marker in "$root"/versions/*/installed.json; do
    python=$(dirname "$marker")/bin/python
done
"$python" "$root/installer/install.py" --uninstall
rm -rf "$root"
