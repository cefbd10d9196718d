#!/usr/bin/env bash
# The tutorial by real clicks in the built Linux application, then parallel batches from both its programs.
# It needs xvfb, xdotool and openbox.   tests/bundle.sh DATA
set -euo pipefail
[ -n "${UNDER_XVFB:-}" ] || UNDER_XVFB=1 exec xvfb-run -a -s "-screen 0 1366x768x24" "$0" "$@"
bundle=$(cd "$(dirname "$0")/../dist/lithoscope" && pwd)
panoma=$(cd "$1/panoma" && pwd)
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
mkdir "$work/out" "$work/batch"
cd "$work"
openbox 2>/dev/null &
sleep 1
env -i HOME="$work" DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" "$bundle/lithoscope" \
    "$panoma"/{las,uncored,tops.csv,zones.csv,core.csv} &
app=$!

idle() {
    local before=-9 now
    while now=$(awk '{print $14 + $15}' "/proc/$app/stat") && ((now - before > 2)); do before=$now && sleep 0.7; done
}
expect() { timeout 60 xdotool search --sync --onlyvisible --name "$1" >/dev/null || exit 1; idle; }
press() { xdotool key "$@" && idle; }
choose() { expect "$1" && xdotool type "$2" && press Return; }

for table in tops zones core; do expect "Import $table" && press Return; done
press ctrl+t && expect '^Train$' && press Return
press ctrl+f && xdotool type stuart && idle && xdotool mousemove 60 148 click 1 && idle
press F5
press ctrl+e && expect "Export facies" && press Return
choose "folder for the LAS" "$work/out"
grep -q '^FACIES_CONF' out/STUART.las
press ctrl+o && choose "Open wells" "$work/out/STUART.las"
[ -z "${SCREENSHOT:-}" ] || xwd -root -silent >"$SCREENSHOT"
echo "The walk-through works."

env -i "$bundle/lithoscope-cli" demo --wells 2500 -o demo >/dev/null 2>&1
field=$work/demo/synthetic-field
workers_until() { # until a file appears; two workers and a tracker of resources must be seen
    local most=0 now
    until [ -e "$2" ]; do
        kill -0 "$1"
        now=$(pgrep -cP "$1" || true)
        most=$((now > most ? now : most))
        sleep 0.1
    done
    ((most >= 3)) && (($(find "$(dirname "$2")" -name '*.las' | wc -l) == 2500))
}
env -i "$bundle/lithoscope-cli" classify demo/*.lithomodel "$field/las" --tops "$field/tops.csv" -o cli >/dev/null 2>cli.log &
workers_until $! cli/summary.csv
if grep -i "error\|warning" cli.log; then exit 1; fi
echo "A parallel batch works on the command line."

press ctrl+o && choose "Open wells" "$work/demo/synthetic.lithomodel"
press alt+a f
choose "to classify" "$field/las"
choose "Their tops" "$field/tops.csv"
expect "for the results" && xdotool type "$work/batch" && xdotool key Return
workers_until $app batch/summary.csv
cmp <(sed -n '/^~A/,$p' batch/SYNTHETIC_2000.las) <(sed -n '/^~A/,$p' cli/SYNTHETIC_2000.las)
echo "A parallel batch works in the window."
test ! -e .local/share/Lithoscope/Lithoscope/lithoscope.log
