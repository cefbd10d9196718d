"""Opening, exporting, and whole folders from LAS to LAS."""

from functools import partial
from pathlib import Path

import cloudpickle
import lasio
import notebook_batch
import peers
from timing import (
    LABEL,
    SCRATCH,
    Ratio,
    command_line,
    data,
    figure,
    long_well,
    north_sea,
    python,
    seconds,
    synthetic_field,
    synthetic_model,
    watched,
)

from lithoscope import engine

API_SCRIPT = """
import sys
from lithoscope import engine
engine.classify_files(engine.load_model(sys.argv[1]), *sys.argv[2:])
"""


def one_file():
    path, out = data() / "north-sea" / "las" / "33_9-1.las", SCRATCH / "one.las"
    yield Ratio(
        "Open a 4 MB LAS",
        seconds(partial(lasio.read, path), 5),
        seconds(partial(engine.open_wells, path), 5),
        6,
    )
    (well,), las = engine.open_wells(path), lasio.read(path)
    log = engine.train(north_sea()[:3]).classify(well)
    las.append_curve("FACIES", log.codes)
    las.append_curve("FACIES_CONF", log.confidence)
    theirs, ours = partial(las.write, str(out), version=2.0), partial(engine.export_las, well, log, out)
    yield Ratio("Export it with facies", seconds(theirs, 5), seconds(ours, 5), 15)


def batches():
    field, (_, model) = synthetic_field(515), synthetic_model()
    tables, cored = (field / "tops.csv", field / "zones.csv"), sorted(field.glob("las/*"))[:8]
    labels = [
        engine.load_scheme("council-grove-8").codes_at(well.core.descriptions, well.depth)
        for well in engine.demo_field(8)
    ]
    peer = _train_peer(cored, ["GR", "ILD", "NPHI", "DPHI", "PE"], labels, tables)
    yield from _compare("515 synthetic wells", peer, model, field / "las", tables, goal=5)
    yield _compare_pay(peer, model, field / "las", tables)

    folder, model = data() / "north-sea" / "las", SCRATCH / "north-sea.lithomodel"
    engine.save_model(engine.train(north_sea()), model)
    files = sorted(folder.glob("*.las"))[::4]
    peer = _train_peer(
        files, ["GR", "RDEP", "NPHI", "RHOB", "DTC", "PEF"], [lasio.read(f)[LABEL] for f in files], ()
    )
    yield from _compare("20 North Sea wells", peer, model, folder, (), goal=8)


def growth():
    times = {}
    for count in 515, 5150:
        field = synthetic_field(count)
        arguments = (
            synthetic_model()[1],
            field / "las",
            "--tops",
            field / "tops.csv",
            "-o",
            SCRATCH / f"out-{count}",
        )
        times[count], memory = watched("classify", *arguments)
        yield f"{figure(f'Command line: classify {count:,} wells', times[count])} {memory:.0f} MB"
    yield figure("Time for 5,150 wells over that for 515", times[5150] / times[515], "x", "at most 11")


def long_parameters():
    """A batch must not read the whole table again for each well."""
    field, table, times = synthetic_field(515), SCRATCH / "long.csv", []
    for rows in 200, 5000:
        table.write_text("Well,RW\n,0.04\n" + "".join(f"W {n},{n}\n" for n in range(1, rows)))
        choices = "--tops", field / "tops.csv", "--parameters", table, "-o", SCRATCH / "long"
        times.append(
            seconds(partial(command_line, "classify", synthetic_model()[1], field / "las", *choices))
        )
    yield figure("515 wells: time with 5,000 rows of parameters over 200", times[1] / times[0], "x", "near 1")


def huge_well():
    well, model = long_well(2_000_000), SCRATCH / "logs-only.lithomodel"
    engine.convert(well, SCRATCH / "huge.las")
    cored = [engine.with_tops(each, ()) for each in engine.demo_field(8)]
    engine.save_model(engine.train(cored, scheme=engine.load_scheme("council-grove-8")), model)
    took, memory = watched("classify", model, SCRATCH / "huge.las", "-o", SCRATCH / "huge")
    yield f"{figure('Command line: classify one well of 2,000,000 samples', took)} {memory:.0f} MB"


def _train_peer(files, curves, labels, tables):
    tops = notebook_batch.read_tops(*tables)
    logs = [notebook_batch.inputs(las, curves, tops[las.well.WELL.value]) for las in map(lasio.read, files)]
    (SCRATCH / "peer.pickle").write_bytes(cloudpickle.dumps((curves, peers.fit_seg(logs, labels, threads=1))))
    return SCRATCH / "peer.pickle"


def _compare_pay(peer, model, wells, tables):
    """Three levels, with a parameter by facies. The script gives no range, unknown rock or review."""
    script, parameters = Path(__file__).with_name("notebook_pay.py"), SCRATCH / "parameters.csv"
    theirs = seconds(partial(python, script, peer, wells, SCRATCH / "theirs.csv", *tables), 2)
    parameters.write_text("Facies,RW,M\n,0.04,2\n6,,2.2\n")
    formulas = (
        "VSH [v/v] = vsh_linear(GR, 20, 120)",
        "PHIE [v/v] = max(PHI / 100, 0.01)",
        "SW [v/v] = archie(RT, PHIE, RW, 1, M)",
        "PERM [mD] = 10 ^ (20 * PHIE - 2)",
    )
    choices = [part for formula in formulas for part in ("--define", formula)]
    choices += [
        "--tops",
        tables[0],
        "--parameters",
        parameters,
        "--reservoir",
        "PHIE > 0.08",
        "--pay",
        "SW < 0.6",
    ]
    ours = seconds(partial(command_line, "summarise", model, wells, *choices, "-o", SCRATCH / "ours.csv"), 2)
    return Ratio("Sum net, reservoir and pay in 515 synthetic wells", theirs, ours, 2)


def _compare(name, peer, model, wells, tables, goal):
    """Each as a whole process, with its imports."""
    script, tops = Path(__file__).with_name("notebook_batch.py"), ("--tops", tables[0]) if tables else ()
    theirs = seconds(partial(python, script, peer, wells, SCRATCH / "theirs", *tables), 2)
    ours = seconds(partial(command_line, "classify", model, wells, *tops, "-o", SCRATCH / "ours"), 2)
    yield Ratio(f"Classify {name}, LAS to LAS", theirs, ours, goal)
    ours = seconds(partial(python, "-c", API_SCRIPT, model, wells, SCRATCH / "api", *tables[:1]), 2)
    yield Ratio("  from Python, whose workers are not forked", theirs, ours)
