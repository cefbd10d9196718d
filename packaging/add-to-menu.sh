#!/bin/sh
# Adds Lithoscope to this user's application menu, to run from the folder that this script is in.
set -eu
folder=$(cd "$(dirname "$0")" && pwd)
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
mkdir -p "$menu"
sed "s|@FOLDER@|$(printf %s "$folder" | sed 's/[&|\\]/\\&/g')|" "$folder/lithoscope.desktop" >"$menu/lithoscope.desktop"
echo "Added $menu/lithoscope.desktop"
