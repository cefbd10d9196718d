"""Objects to records and back, by their schemas. A record is plain dictionaries, lists and arrays."""

import dataclasses
import pkgutil
import re
from collections.abc import Callable
from functools import cache, partial
from types import UnionType
from typing import Any, TypeVar, get_args, get_type_hints

import cattrs
import numpy as np
from cattrs.preconf.json import make_converter

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.methods.fitted import Fitted, FittedRegressor
from lithoscope.engine.methods.registry import METHODS, classifier_class
from lithoscope.engine.storage.schemas import PLAIN_FITS, SCHEMAS, STORED_AS_LISTS, STORED_WITH_KIND

T = TypeVar("T")
Record = dict[str, Any]


class SchemaMismatch(Exception):
    """A fault in the program, and not in a file: a type and its schema have drifted apart."""


def to_record(value: object) -> Any:
    return _shared_converter().unstructure(value)


def from_record(record: Any, kind: type[T]) -> T:
    """Raises ValueError or TypeError if the record does not fit its schema."""
    return _shared_converter().structure(record, kind)


def new_converter() -> cattrs.Converter:
    """One that knows the schemas, and to which a caller may add hooks of its own."""
    converter = make_converter(detailed_validation=False)
    converter.register_unstructure_hook(bytes, lambda data: np.frombuffer(data, np.uint8))
    converter.register_structure_hook(bytes, lambda array, _: array.tobytes())
    converter.register_structure_hook_func(lambda kind: kind in (np.ndarray, Floats, Ints, Mask), _read_array)
    converter.register_unstructure_hook_func(lambda kind: kind in (Fitted, FittedRegressor), _write_fit)
    converter.register_structure_hook_func(lambda kind: kind in (Fitted, FittedRegressor), _read_fit)
    converter.register_unstructure_hook_factory(_needs_schema, partial(_writer_for, converter))
    converter.register_structure_hook_factory(_needs_schema, partial(_reader_for, converter))
    # Later hooks come first.
    writer, reader = cache(partial(_writer_for, converter)), cache(partial(_reader_for, converter))
    converter.register_unstructure_hook_func(_has_kind, partial(_write_with_kind, writer))
    converter.register_structure_hook_func(_has_kind, partial(_read_with_kind, reader))
    return converter


_shared_converter = cache(new_converter)


def _needs_schema(kind: Any) -> bool:
    return isinstance(kind, type) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields"))


def _path_of(kind: Any) -> str:
    return f"{getattr(kind, '__module__', '')}:{getattr(kind, '__name__', '')}"


def _has_kind(hint: Any) -> bool:
    members = get_args(hint) if isinstance(hint, UnionType) else [hint]
    return all(_path_of(member) in STORED_WITH_KIND.values() for member in members)


def _write_with_kind(writer_for: Callable[[type], Callable[[Any], Record]], value: object) -> Record:
    kind = next(kind for kind, path in STORED_WITH_KIND.items() if path == _path_of(type(value)))
    return {"kind": kind, **writer_for(type(value))(value)}


def _read_with_kind(
    reader_for: Callable[[type], Callable[[Any, Any], Any]], record: Record, hint: Any
) -> Any:
    stored = dict(record)
    kind = pkgutil.resolve_name(STORED_WITH_KIND[stored.pop("kind")])
    if not issubclass(kind, hint):
        raise TypeError(f"a {kind.__name__} in place of a {hint}")
    return reader_for(kind)(stored, kind)


def stored_fields(kind: type) -> list[tuple[str, str, Any]]:
    """The key, attribute and type of each stored field."""
    if kind.__name__ not in SCHEMAS:
        raise SchemaMismatch(f"{kind.__name__} has no schema. Add it to storage/schemas.py.")
    entries = (entry.partition("=") for entry in SCHEMAS[kind.__name__].split())
    attributes = {key: attribute or key for key, _, attribute in entries}
    types = get_type_hints(kind)
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if not field.metadata.get("stored", True):
            del types[field.name]
    if differing := set(attributes.values()) ^ set(types):
        raise SchemaMismatch(f"{kind.__name__} and its schema differ in {', '.join(sorted(differing))}.")
    return [(key, attribute, types[attribute]) for key, attribute in attributes.items()]


def _writer_for(converter: cattrs.Converter, kind: type) -> Callable[[Any], Any]:
    hooks = [(key, name, converter.get_unstructure_hook(hint)) for key, name, hint in stored_fields(kind)]

    def write(value: Any) -> Any:
        record = {key: hook(getattr(value, name)) for key, name, hook in hooks}
        return list(record.values()) if kind.__name__ in STORED_AS_LISTS else record

    return write


def _reader_for(converter: cattrs.Converter, kind: type) -> Callable[[Any, Any], Any]:
    stored = stored_fields(kind)
    hooks = [(key, name, hint, converter.get_structure_hook(hint)) for key, name, hint in stored]
    keys = dict.fromkeys(key for key, _, _ in stored).keys()  # both in order and a set
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    set_afterwards = [field.name for field in fields if not field.init]

    def read(record: Any, _: Any) -> Any:
        if kind.__name__ in STORED_AS_LISTS:
            record = dict(zip(keys, record, strict=True))
        if record.keys() != keys:
            raise ValueError(f"unknown or missing keys in a {kind.__name__}: {record.keys() ^ keys}")
        values = {name: hook(record[key], hint) for key, name, hint, hook in hooks}
        later = {name: values.pop(name) for name in set_afterwards}
        made = kind(**values)
        for name, value in later.items():
            object.__setattr__(made, name, value)
        return made

    return read


def _read_array(value: object, _: object) -> np.ndarray:
    if not isinstance(value, np.ndarray):
        raise TypeError("not an array")
    return value


def _fitted_state(attributes: Record) -> Record:
    """What scikit-learn's convention marks as learnt: public names that end in an underscore."""
    return {name: value for name, value in attributes.items() if re.fullmatch(r"[a-z]\w*_", name)}


def _write_fit(fit: Any) -> Record:
    kind = type(fit)
    for key, path in PLAIN_FITS.items():
        if path == _path_of(kind):
            return {key: to_record(fit)}
    return {
        "method": next(method for method, path in METHODS.items() if path.endswith(f":{kind.__name__}")),
        "settings": fit.get_params(),
        "state": _fitted_state(vars(fit)),
    }


def _read_fit(record: Record, _: object) -> Any:
    for key, path in PLAIN_FITS.items():
        if record.keys() == {key}:
            return from_record(record[key], pkgutil.resolve_name(path))
    if record.keys() != {"method", "settings", "state"}:
        raise ValueError(f"unknown or missing keys in a fit: {set(record)}")
    estimator: Any = classifier_class(record["method"])(**record["settings"])
    vars(estimator).update(_fitted_state(record["state"]))
    return estimator
