"""Every kind of stored document by its stored name, and specimens of each, made from its type."""

import json
from types import UnionType
from typing import get_args

from pydantic import TypeAdapter

from core.engine.documents import Codec
from core.engine.queue import OUTGOING
from tests.storage.formats.make import preferences
from tests.storage.formats.test_old_formats import CHECKPOINTS, DOCUMENTS

SCALARS = {"string": "x", "integer": 1, "number": 0.5, "boolean": True, "null": None}
FORMATS = {
    "date-time": "2027-01-11T12:00:00Z",
    "date": "2027-01-11",
    "time": "12:00:00",
    "duration": "PT1M",
}


def codecs(registry):
    return {
        **{f"activity {kind}": Codec(one.states) for kind, one in registry.activities.items()},
        **{f"job {name}": one.job.payloads for name, one in registry.runners.items()},
        **{f"task {name}": one.payloads for name, one in registry.tasks.items()},
        **{f"preference {name}": one._codec for name, one in preferences().items()},
        **{f"checkpoint {kind}": codec for kind, codec in CHECKPOINTS.items()},
        **{f"column {name}": one for name, one in DOCUMENTS.items() if isinstance(one, Codec)},
        "message": OUTGOING,
    }


def specimens(codec, used):
    """Documents with every field filled, at least one for each class of a union.

    Between all that share `used`, they take every value of each enum and optional field.
    """
    union = isinstance(codec._shape, UnionType)
    for shape in get_args(codec._shape) if union else [codec._shape]:
        adapter, made = TypeAdapter(shape), 0
        schema = adapter.json_schema()
        while True:
            before = len(used)
            value = _example(schema, schema.get("$defs", {}), used)
            if made and len(used) == before:
                break
            made += 1
            yield codec.dump(adapter.validate_json(json.dumps(value)))


def _example(schema, definitions, used):
    def of(inner):
        return _example(inner, definitions, used)

    def least_used(choices):
        keys = [(json.dumps(schema), at) for at in range(len(choices))]
        key = min(keys, key=used.__getitem__)
        used[key] += 1
        return choices[key[1]]

    match schema:
        case {"$ref": reference}:
            return of(definitions[reference.rpartition("/")[2]])
        case {"const": value}:
            return value
        case {"enum": values}:
            return least_used(values)
        case {"anyOf": choices} | {"oneOf": choices}:
            return of(least_used(choices))
        case {"properties": fields}:
            return {name: of(field) for name, field in fields.items()}
        case {"type": "object"}:
            return {}
        case {"prefixItems": items}:
            return [*map(of, items)]
        case {"type": "array"}:
            return [of(schema["items"])] if schema.get("items") else []
        case {"format": name}:
            return FORMATS[name]
    return SCALARS[schema["type"]]
