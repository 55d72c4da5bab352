"""Has msgspec check a body or a query against its type, and puts a refusal into words that name the field."""

from difflib import get_close_matches
from reprlib import repr as brief
from typing import Any, TypeVar

import msgspec

from dashboard.web.payloads import Json
from leaderboard import InvalidInputError

S = TypeVar("S", bound=msgspec.Struct)

# msgspec raises UnicodeError for half a surrogate pair in a field's name, or in one of a list of choices.
_REFUSALS = msgspec.ValidationError, UnicodeError
_NOUNS = {"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false"}


def validated(given: Any, kind: type[S], *, strict: bool = True) -> S:
    """Unless it is `strict`, text may stand for a number."""
    try:
        return msgspec.convert(given, kind, strict=strict)
    except _REFUSALS:
        raise InvalidInputError(_fault(given, kind, strict)) from None


def _fault(given: Any, kind: type[msgspec.Struct], strict: bool) -> str:
    noun, fields = kind.__name__.lower(), {field.name: field for field in msgspec.structs.fields(kind)}
    required = [name for name, field in fields.items() if field.required]
    if not isinstance(given, dict):
        return f"a {noun} must be an object with {', '.join(required)}, not {brief(given)}"
    for name, value in given.items():
        if name not in fields:
            near = get_close_matches(name[:40], fields, 1)
            cure = f"did you mean {near[0]!r}?" if near else f"it has {', '.join(fields)}"
            return f"a {noun} has no field {brief(name)}; {cure}"
        try:
            msgspec.convert(value, fields[name].type, strict=strict)
        except _REFUSALS:
            return f"{name} must be {_in_words(msgspec.json.schema(fields[name].type))}, not {brief(value)}"
    return f"{next(name for name in required if name not in given)} is missing"


def _in_words(schema: Json) -> str:
    match schema:
        case {"anyOf": choices}:
            # Null goes without saying, and "a number" includes the whole ones.
            unsaid = ("null", "integer") if {"type": "number"} in choices else ("null",)
            return " or ".join(_in_words(each) for each in choices if each.get("type") not in unsaid)
        case {"enum": choices}:
            return f"one of {', '.join(choices)}"
        case {"minimum": least, "maximum": most}:
            return f"a whole number from {least} to {most:,}"
        case {"maxLength": longest}:
            return f"text of at most {longest} characters"
        case {"items": items}:
            return f"a list in which each item is {_in_words(items)}"
        case {"additionalProperties": values}:
            return f"an object in which each value is {_in_words(values)}"
    return _NOUNS.get(schema["type"], "an object")
