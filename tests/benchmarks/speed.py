"""Every speed figure, each ratio measured beside its baseline in this run. Leave the machine idle.

LITHOSCOPE_DATA=... python tests/benchmarks/speed.py [PART...]
"""

import os
import pkgutil
import subprocess
import sys

PARTS = {
    "files": "speed_files:one_file",
    "dlis": "speed_readers:dlis_and_lis",
    "batches": "speed_files:batches",
    "growth": "speed_files:growth",
    "parameters": "speed_files:long_parameters",
    "huge": "speed_files:huge_well",
    "networks": "speed_methods:networks",
    "methods": "speed_methods:methods",
    "curve-training": "speed_curves:training",
    "curve-folders": "speed_curves:folders",
    "review": "speed_trust:review",
    "why": "speed_trust:explanation",
    "electrofacies": "speed_electrofacies:finding",
    "formulas": "speed_inputs:formulas",
    "pay": "speed_inputs:pay",
    "properties": "speed_properties:following",
    "hand-over": "speed_hand_over:handing_over",
    "start": "speed_window:starting",
    "scroll": "speed_window:scrolling",
    "redraw": "speed_tracks:redrawing",
    "photos": "speed_tracks:core_photographs",
    "matching": "speed_tracks:depth_matching",
    "surveys": "speed_tables:surveys",
    "splicing": "speed_logs:splicing",
    "inventory": "speed_pages:inventory",
    "day": "speed_window:north_sea_day",
    "basin": "speed_window:thousands_of_wells",
}

if __name__ == "__main__":
    wanted = sys.argv[1:] or list(PARTS)
    if not set(wanted) <= set(PARTS):
        sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
    if len(wanted) == 1:
        for line in pkgutil.resolve_name(PARTS[wanted[0]])():
            print(line, flush=True)
    else:
        print(f"{f'{os.cpu_count()} cores':<62}{'Baseline':>11} {'Lithoscope':>11} {'Ratio':>8}", flush=True)
        for part in wanted:  # each in a fresh process, so that none warms or burdens the next
            subprocess.run([sys.executable, __file__, part], check=True)
