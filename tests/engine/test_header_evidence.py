"""What a header line and its values prove: the role, the matrix, the unit and the datum."""

import struct

import numpy as np
import pytest
from las_samples import made

from lithoscope.engine.formats.well_files import read_wells
from lithoscope.engine.logs.merging.wells import merge_wells
from lithoscope.engine.logs.processing.bad_hole import describe_suspect_logs
from lithoscope.engine.logs.roles.values import role_values


@pytest.mark.parametrize(
    ("line", "value", "role"),
    [
        ("DTSC.US/F", 80, "DT"),
        ("DTSC.US/F : Shear slowness, corrected", 150, "DTS"),
        ("DTS.US/F : Compressional slowness", 80, "DT"),
        ("DTS.US/F : Sonic", 150, "DTS"),
        ("RPCSHM.OHMM", 5, "RS"),
        ("RACESLM.OHMM", 5, "RM"),
        ("RPCHM.OHMM", 5, "RT"),
        ("RD.OHMM : Shallow laterolog resistivity", 5, "RS"),
        ("ILM.OHMM : Deep induction", 5, "RT"),
        ("RXOZ.OHMM : Invaded formation resistivity", 5, "RXO"),
        ("RT.OHMM : Resistivity at formation temperature", 5, "RT"),
        ("RHOC.G/CC : Corrected bulk density", 2.3, "RHOB"),
        ("DRHO.G/CC : Bulk density corr.", 0.02, "DRHO"),
        ("NPHI.V/V : Density porosity", 0.2, "DPHI"),
        ("TNPH.V/V : Azimuthal density neutron, thermal porosity", 0.2, "NPHI"),
        ("DPHI.V/V : Density porosity, not corrected for shale", 0.2, "DPHI"),
        ("SGR.API : Total gamma ray (K + Th + U)", 50, "GR"),
        ("GR.API : Gamma and temperature tool", 50, "GR"),
        ("BS.IN : Hole size", 8.5, "BS"),
        ("K.% : 7 NGT", 2, "K"),
        ("Z.M : Elevation", -20, "TVDSS"),
        ("TVD.M : True vertical depth subsea", 900, "TVDSS"),
        ("TVD.M : TVD below mean sea level", 900, "TVDSS"),
        ("TVDSS.M : True vertical depth below KB", 900, "TVD"),
        ("DT.US/F : S-wave slowness", 150, "DTS"),
        ("DTS.US/F : P-wave slowness", 80, "DT"),
        ("DTCO.US/F : Delta-T compressional from Dipole Shear Imager", 80, "DT"),
        ("RHOB.G/CC : Compensated density, mud cake corrected", 2.3, "RHOB"),
        ("NPHI.V/V : Neutron porosity (Wolfcamp Shale run)", 0.2, "NPHI"),
        ("NPHI.V/V : Neutron porosity, effective salinity corrected", 0.2, "NPHI"),
        ("NPHI.V/V : NMR porosity", 0.2, None),
        ("GRS.API : Gamma ray stripped of uranium", 50, None),
        ("GR.API : Corrected gamma ray (K+Th)", 50, None),
        ("Z. : Zeff", 13, None),
        ("PXND.V/V : Neutron porosity and density crossplot", 0.2, None),
        ("QQ.V/V : Neutron-density porosity", 0.2, None),
        ("NPHI.V/V : Neutron porosity, shale corrected", 0.2, None),
        ("DPHI.V/V : Effective density porosity", 0.2, None),
        ("PHIE.V/V : Porosity from density", 0.2, None),
        ("GRKT.API : Gamma ray", 50, None),
        ("ACGR.API", 50, None),
        ("CGR_1.API : Gamma ray", 50, None),
        ("GRS.API : Gamma ray without uranium", 50, None),
        ("GR.API : Computed gamma ray", 50, None),
        ("GRC.API : Gamma ray (Th + K)", 50, None),
        ("GRTH.API : Thorium", 30, None),
        ("DCALI.IN", 1.5, None),
        ("Z. : Effective atomic number", 14, None),
        ("Z. : Acoustic impedance", 7000, None),
        ("X. : Mole fraction", 0.5, None),
        ("TH.PPM : Total hydrocarbons", 9, None),
        ("PE. : Pore pressure", 9, None),
        ("CAL. : Calcite volume", 9, None),
    ],
)
def test_a_description_outranks_a_mnemonic(line, value, role, tmp_path):
    assert list(made(tmp_path, {line: [value] * 3}).roles) == ([role] if role else [])


@pytest.mark.parametrize(("role", "quadrant", "whole"), [("NPHI", "TNPL", "TNPH"), ("DPHI", "DPHL", "DPHI")])
def test_one_quadrant_is_no_limestone_curve_and_ranks_last(role, quadrant, whole, tmp_path):
    both = made(tmp_path, {f"{quadrant}.V/V": [0.1] * 3, f"{whole}.V/V : sandstone": [0.2] * 3})
    alone = made(tmp_path, {f"{quadrant}.V/V": [0.1] * 3}, parameters="MATR. SAND :")
    assert (both.roles[role].curve, alone.roles[role].matrix) == (whole, "sandstone")


@pytest.mark.parametrize(
    "line",
    [
        *("NPSM.V/V", "NPCKSM.V/V", "NPSFM.V/V", "NPSS_EDIT.V/V", "NPSS2.V/V", "NPLS.V/V : Sandstone matrix"),
        "NPSS.V/V : Converted from limestone",
    ],
)
def test_neutron_on_sandstone(line, tmp_path):
    np.testing.assert_allclose(role_values(made(tmp_path, {line: [0.2] * 3}), "NPHI"), 0.155)


@pytest.mark.parametrize(
    ("line", "value", "role", "expected"),
    [
        ("CALI.FT", 0.708, "CALI", 8.496),
        ("CALI.F", 1.25, "CALI", 15),
        ("CALI.FT", 8.5, "CALI", 8.5),
        ("CALI.dm", 2.54, "CALI", 10),
        ("BS.0.1in", 85, "BS", 8.5),
        ("BS.metres", 0.254, "BS", 10),
        ("TVD.cm", 3000, "TVD", 30),
        ("TVDSS.0.1in", -10000, "TVDSS", 25.4),
        ("EASTING.km", 461.2, "X", 461200),
    ],
)
def test_a_length_is_read_in_its_stated_unit(line, value, role, expected, tmp_path):
    np.testing.assert_allclose(role_values(made(tmp_path, {line: [value] * 3}), role), expected)


def lis_file(channels, rows):
    """A data format specification and one record of frames, in 32-bit integers."""

    def record(kind, body):
        return struct.pack(">HHBB", len(body) + 6, 0, kind, 0) + body

    blocks = [
        struct.pack(">4s6s8s4s4xHh3xBB5x", name.ljust(4), b" " * 6, b" " * 8, unit.ljust(4), 1, 4, 1, 73)
        for name, unit in channels
    ]
    frames = b"".join(struct.pack(f">{len(row)}i", *row) for row in rows)
    return record(64, bytes([0, 1, 66, 0]) + b"".join(blocks)) + record(0, frames)


def test_each_lis_channel_of_one_name_keeps_its_own_unit(tmp_path):
    channels = [(b"DEPT", b"M"), (b"DT", b"US/M"), (b"DT", b"US/F"), (b"QQ", b"....")]
    (tmp_path / "a.lis").write_bytes(lis_file(channels, [(100, 200, 61, 1), (101, 200, 61, 2)]))
    (well,) = read_wells(tmp_path / "a.lis")
    assert {name: each.unit for name, each in well.headings.items()} == {
        "DT": "US/M",
        "DT:2": "US/F",
        "QQ": "",
    }
    np.testing.assert_allclose(role_values(well, "DT"), 60.96)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("md", "tvdss", "header"),
    [
        ((1500, 2500), (1240, 1233), ""),
        ((1500, 2500), (1233, 1240), ""),
        ((1500, 2500), (1240, 1240), ""),
        ((3000, 3300), (2500, 2380), ""),
        ((2000, 2500), (1240, 1060), "EKB.M 31 :"),
        ((600, 900), (60, 40), "EKB.M 25 :"),
        ((100, 400), (-700, -400), ""),
        ((100, 400), (-100, 200), ""),
        ((100, 400), (-3000, -2700), ""),
        ((400, 700), (-900, -905), ""),
        ((900, 1500), (-800, -807), "EKB.M 1500 :"),
    ],
)
def test_tvdss_is_below_sea_level_whichever_way_it_is_written(md, tvdss, header, sign, tmp_path):
    wanted = np.linspace(*tvdss, 200)
    well = made(tmp_path, {"TVDSS.M": sign * wanted}, np.linspace(*md, 200), unit="M", parameters=header)
    np.testing.assert_allclose(role_values(well, "TVDSS"), wanted)


def test_a_tvd_curve_or_a_description_shows_a_lateral_to_be_above_sea_level(tmp_path):
    height, md = np.linspace(300, 307, 200), np.linspace(1500, 2500, 200)
    for curves in {"TVDSS.M": height, "TVD.M": 1400 - height}, {"Z.M : Elevation": height}:
        np.testing.assert_allclose(role_values(made(tmp_path, curves, md, unit="M"), "TVDSS"), -height)


@pytest.mark.parametrize(
    ("items", "metres"),
    [
        ("EKB.M 4.5 :;APD.M 4.5 :;EPD.M 300 :", 304.5),
        ("EKB.F 15 :;APD.M 4.572 :;PDAT. GL :;EGL.M 300 :", 304.572),
        ("EKB.M 5 :;APD.M 5 :;EGL.M 300 :", 305),
        ("EKB.M 4.5 :;APD.M 4.2 :;EPD.M 300 :", 304.5),
        ("LMF. DF :;EDF.M 4 :;APD.M 4 :;EPD.M 2 :", 6),
        ("EKB.M 125 :;APD.M 125 :;PDAT. SEA FLOOR :;EPD.M -100 :", 25),
        ("EKB.M 4.5 :;APD.M 4.5 :;PDAT. Ground level :", None),
        ("EKB.M 25 :;APD.M 25 :;PDAT. MSL :", 25),
        ("EKB.M 25 :;APD.M 25 :;EPD.M 0 :", 25),
        ("EKB.M 123 :;APD.M 4 :;EPD.M 119 :", 123),
        ("EKB.M 123 :;APD.M 123 :;EPD.M 119 :", 123),
    ],
)
def test_a_height_that_repeats_apd_is_above_the_permanent_datum(items, metres, tmp_path):
    well = made(tmp_path, {"GR.API": [50, 60]}, unit="M", parameters=items.replace(";", "\n"))
    assert well.elevation == pytest.approx(metres)


@pytest.mark.parametrize("decimals", [0, 3])
@pytest.mark.parametrize("mud_step", [1, 5])
@pytest.mark.parametrize("steps", [[0.1], [0.05], [0.1, 0.15, 0.2]])
def test_a_mud_log_does_not_take_the_depth_axis_from_wireline(steps, mud_step, decimals, tmp_path):
    depth = (1000 + np.resize(steps, 2000).cumsum()).round(2)
    gamma = (70 + 30 * np.sin(depth / 9)).round(decimals)
    mud_depth = np.arange(900.0, 1400, mud_step)
    mud = {f"{name}.": np.sin(mud_depth) for name in ("ROP", "WOB", "TGAS")}
    files = [made(tmp_path, mud, mud_depth), made(tmp_path, {"GR.API": gamma}, depth)]
    (well,) = merge_wells([], files)
    np.testing.assert_array_equal(well.values("GR")[np.isin(well.depth, depth)], gamma)


def test_rounding_is_no_flat_line_but_a_stuck_tool_in_a_rounded_log_is(tmp_path):
    holds = np.resize([3, 12, 6, 15, 4], 40)
    holds[20] = 26
    neutron = np.repeat(np.resize([0.16, 0.17, 0.18, 0.19, 0.18, 0.17], 40), holds)
    assert not describe_suspect_logs(made(tmp_path, {"NPHI.V/V": neutron}))
    for stop, level in (140, neutron[49]), (80, 0.3):
        stuck = neutron.copy()
        stuck[50:stop] = level
        assert np.isnan(role_values(made(tmp_path, {"NPHI.V/V": stuck}), "NPHI")[50:stop]).all()


def test_costas_rounded_logs_are_sound_and_its_padding_is_not(data):
    wells = [read_wells(path)[0] for path in (data / "core/costa").glob("*.las")]
    assert [well.name for well in wells if describe_suspect_logs(well)] == ["HW-26"]
