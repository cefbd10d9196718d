"""What a curve's header line suggests that it measures, from its name, its unit and its description."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lithoscope.engine.base.names import name_key
from lithoscope.engine.logs.roles.matrix import MATRIX_WORDS
from lithoscope.engine.logs.roles.units import ROLES, TABLE, keys_of, unit_key, words_of
from lithoscope.engine.wells.curve import Heading

DOSE_RATE = "GRDOSE"
"""The role of gamma ray in uR/h, which no fixed factor turns into API."""

SPECTRAL_ROLES = {"TH", "K", "U"}

_BY_MNEMONIC = {key: (name, rank) for name, role in ROLES.items() for rank, key in enumerate(role.mnemonics)}
_FINAL, _RAW = frozenset(keys_of(TABLE["final"])), frozenset(keys_of(TABLE["raw"]))
_AFFIXES = frozenset(keys_of(TABLE["versions"])) | _FINAL | _RAW
_DERIVED = frozenset(keys_of(TABLE["derived"]))
_LOOKALIKES = frozenset(keys_of(TABLE["lookalikes"]))
_FOREIGN = frozenset(map(unit_key, TABLE["foreign"].split()))
_AUXILIARY = re.compile(TABLE["auxiliary"], re.X)
_TELLING_UNITS = ("GR", "RHOB", "RT", "DT", "PE", "SP", DOSE_RATE)  # roles whose units suit little else
_QUALIFIER = re.compile(r"(?i)\b(corrected|corr\.|compensated for|for|with|without|using|исправл\w*)(?!\w)")
_NOT_A_LOG = re.compile(TABLE["not_logs"], re.X)
_OTHER_QUANTITY = re.compile(TABLE["other_quantities"], re.X)
_INTERPRETED = re.compile(TABLE["interpreted"], re.X)
_SHORTEST_TELLING_WORD = 5  # letters; shorter words are mostly numbers and the names of tools


class Evidence(IntEnum):
    """Strongest first."""

    NAME = 0
    FAMILY = 1
    """The name follows the pattern of a family of tools, such as P40H."""
    PART_OF_NAME = 2
    """A known name has an unknown prefix or suffix, and the unit or the description agrees."""
    DESCRIPTION = 3


class Suggestion(NamedTuple):
    role: str
    evidence: Evidence
    key: str = ""
    """The name without its prefixes and suffixes."""
    rank: int = 0
    """Its place among the role's mnemonics or patterns."""


@lru_cache(4096)
def suggest_role(curve: Heading) -> Suggestion | None:
    if curve.origin == "model":
        return None
    words = words_of(curve.mnemonic)
    if _LOOKALIKES.intersection(word.rstrip("0123456789") for word in words):
        return None
    found = _by_name(words)
    if found and (described := _by_description(curve)) and _overrules(described, found, curve):
        found = described
    if not found and not _DERIVED.intersection(words) and not _NOT_A_LOG.search(_subject_of(curve)):
        found = _by_part_of_name(words, curve) or _by_description(curve)
    if found and found.role == "GR" and ROLES[DOSE_RATE].unit_spelled(curve.unit):
        return found._replace(role=DOSE_RATE)
    if found and found.role == DOSE_RATE and ROLES["GR"].unit_spelled(curve.unit):
        return found._replace(role="GR", rank=len(ROLES["GR"].mnemonics))
    return found


def version_rank(curve: Heading) -> int:
    """-1 for a final or edited curve, 1 for a raw one or a repeat pass, and 0 for any other."""
    words = words_of(curve.mnemonic)
    if (len(words) > 1 and _RAW.intersection(words)) or re.match(r"(?i)raw\b", curve.description):
        return 1
    return -1 if _FINAL.intersection(words[1:]) else 0


def is_described_as(role: str, curve: Heading) -> bool:
    phrase = ROLES[role].phrase
    return bool(phrase and phrase.search(curve.description.casefold()))


@lru_cache(4096)
def find_objection(role: str, curve: Heading) -> str:
    """Why the header line shows that a curve is not what its name suggests, or ""."""
    if _has_other_unit(role, curve):
        return f"it is in {curve.unit}"
    return f'it is described as "{curve.description}"' if _is_contradicted(role, curve) else ""


def is_confirmed(role: str, curve: Heading) -> bool:
    """Whether the description bears out a mnemonic that has other meanings too."""
    return is_described_as(role, curve) or _has_word(curve.description, ROLES[role].described)


def is_auxiliary(curve: Heading) -> bool:
    """Whether a curve records the drilling, the tool, the hole's path or an interpretation, and is no log."""
    words = words_of(curve.mnemonic)
    return bool(
        curve.origin != "file"
        or _DERIVED.intersection(words)
        or any(map(_AUXILIARY.fullmatch, ["".join(words), *words]))
    )


def has_logging_unit(curve: Heading) -> bool:
    is_count_rate = unit_key(curve.unit) in TABLE["counts"].split()
    return is_count_rate or any(
        ROLES[role].unit_spelled(curve.unit) for role in (*_TELLING_UNITS, "NPHI", "U")
    )


def _is_contradicted(role: str, curve: Heading) -> bool:
    entry, text, subject = ROLES[role], curve.description.casefold(), _subject_of(curve)
    if _has_word(subject, entry.unless) or (entry.never and entry.never.search(text)):
        return True
    if entry.has_matrix and _INTERPRETED.search(text):
        return True
    if is_confirmed(role, curve):
        return False
    if (named := _by_name(words_of(curve.mnemonic))) and named.key in entry.vague:
        is_telling = any(word.isalpha() and len(word) >= _SHORTEST_TELLING_WORD for word in words_of(text))
        return is_telling or bool(_OTHER_QUANTITY.search(text))
    names_the_role = set(words_of(subject)) & set(words_of(f"{entry.description} {curve.mnemonic}"))
    return bool(_OTHER_QUANTITY.search(subject)) and not any(len(word) > 2 for word in names_the_role)


def _overrules(described: Suggestion, named: Suggestion, curve: Heading) -> bool:
    """Whether the role that a description gives takes the place of the mnemonic's."""
    if described.role == named.role:
        return False
    if find_objection(named.role, curve):
        return named.key in ROLES[named.role].doubtful or _has_other_unit(named.role, curve)
    is_open_to_doubt = ROLES[named.role].phrase and not is_described_as(named.role, curve)
    return bool(is_open_to_doubt) and _has_word(_subject_of(curve), ROLES[described.role].keywords)


def _has_word(text: str, starts: tuple[str, ...]) -> bool:
    return any(word.startswith(starts) for word in words_of(text))


def _subject_of(curve: Heading) -> str:
    """What a description says that the curve is, without what it was corrected for."""
    text = re.sub(r",[^,]*\bcorrected\W*$", "", curve.description.casefold())  # as in ", mud cake corrected"
    found = _QUALIFIER.search(text, 1)
    is_leading = found and found[1].startswith("corr") and not re.match(r"\s*(for|to|$)", text[found.end() :])
    if found and is_leading:  # as in "mud corrected density"
        return text[found.end() :]
    return text[: found.start()] if found else text


def _has_other_unit(role: str, curve: Heading) -> bool:
    entry, unit = ROLES[role], unit_key(curve.unit)
    if not unit or entry.unit_spelled(curve.unit):
        return False
    if unit in _FOREIGN or unit in TABLE["counts"].split() or (entry.has_matrix and unit in ("api", "gapi")):
        return True
    if role in SPECTRAL_ROLES and ROLES["GR"].unit_spelled(curve.unit):
        # Some programs label every curve of a gamma tool API, but GRTH may be thorium's share of the rays.
        return name_key(curve.mnemonic).startswith("gr")
    is_of_another_log = any(ROLES[other].unit_spelled(curve.unit) for other in _TELLING_UNITS)
    return is_of_another_log and not is_described_as(role, curve)


def _look_up(key: str) -> Suggestion | None:
    if key in _BY_MNEMONIC:
        role, rank = _BY_MNEMONIC[key]
        return Suggestion(role, Evidence.NAME, key, rank)
    for role, entry in ROLES.items():
        for rank, pattern in enumerate(entry.families):
            if pattern.fullmatch(key):
                return Suggestion(role, Evidence.FAMILY, key, rank)
    return None


def _by_name(words: list[str]) -> Suggestion | None:
    """Without affixes that leave the meaning alone, such as MWD_, _EDIT or a porosity's _LIM."""
    words, of_matrix = list(words), False
    while not (found := _look_up("".join(words))) and len(words) > 1:
        if words[-1] in _AFFIXES or words[-1] in MATRIX_WORDS:
            of_matrix |= words.pop() in MATRIX_WORDS
        elif words[0] in _AFFIXES:
            del words[0]
        else:
            return None
    if not found and words and re.fullmatch(r"\D{3,}\d", words[0]):  # a second run, such as RHOB2
        found = _look_up(words[0][:-1])
    return found if found and (ROLES[found.role].has_matrix or not of_matrix) else None


def _by_part_of_name(words: list[str], curve: Heading) -> Suggestion | None:
    parts = [*words, *(word.rstrip("0123456789") for word in words)]
    found = [each for part in parts if len(part) > 1 and (each := _look_up(part))]
    if len({each.role for each in found}) != 1:  # none, or a ratio or a difference of two logs
        return None
    role = found[0].role
    if not ROLES[role].phrase or (MATRIX_WORDS.intersection(words) and not ROLES[role].has_matrix):
        return None
    is_dose = role == "GR" and ROLES[DOSE_RATE].unit_spelled(curve.unit)
    if is_dose or ROLES[role].unit_spelled(curve.unit) or is_described_as(role, curve):
        return found[0]._replace(evidence=Evidence.PART_OF_NAME)
    return None


def _by_description(curve: Heading) -> Suggestion | None:
    roles = [
        role
        for role, entry in ROLES.items()
        if is_described_as(role, curve)
        and (not curve.unit or entry.unit_spelled(curve.unit))
        and not find_objection(role, curve)
    ]
    if not curve.unit and DOSE_RATE in roles and "GR" in roles:
        roles.remove(DOSE_RATE)
    return Suggestion(roles[0], Evidence.DESCRIPTION) if len(roles) == 1 else None
