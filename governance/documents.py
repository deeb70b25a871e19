"""Reading a card's document from outside, where anything may be wrong with it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from pydantic import ValidationError

from core.errors import Refused
from scoring.engine import checks, limits
from scoring.engine.card import Card

# A file has room for indentation, which the stored document does not count.
LARGEST_FILE = 5 * limits.DOCUMENT_BYTES
_TESTS = 'a test is a list of values, or has "at_least" and "below", "includes" or "above_cutoff".'


def read_card(source: object) -> Card:
    """From JSON text or bytes, or what they parse to. Saving it as a draft checks its sense."""
    try:
        text = source if isinstance(source, str | bytes) else json.dumps(source, ensure_ascii=False)
        content = text.encode() if isinstance(text, str) else text
        if len(content) > LARGEST_FILE:
            raise Refused(f"The document is larger than the limit of {LARGEST_FILE:,} bytes.")
        document = json.loads(
            content.decode("utf-8-sig"),
            object_pairs_hook=_without_repeats,
            parse_float=_number,
            parse_constant=_not_a_number,
        )
        if not isinstance(document, dict):
            raise Refused("The document must be one JSON object, which describes one card.")
        return Card.model_validate_json(json.dumps(document), strict=True)
    except ValidationError as error:
        raise Refused("\n".join(_explained(error, document))) from None
    except json.JSONDecodeError as error:
        place = f"Line {error.lineno}, column {error.colno}"
        if error.doc.startswith(("//", "/*", "#"), error.pos):
            raise Refused(f'{place}: JSON has no comments. Put the text in "notes".') from None
        raise Refused(f"{place}: this is not JSON ({error.msg}).") from None
    except UnicodeError:
        raise Refused("The document is not text in UTF-8.") from None
    except RecursionError:
        raise Refused("The document is nested too deeply.") from None
    except (TypeError, ValueError):
        raise Refused("The document holds a value that no card can have.") from None


def _number(text: str) -> float:
    """JSON Schema counts 7.0 as an integer."""
    value = float(text)
    return int(value) if value.is_integer() else value


def _not_a_number(text: str) -> NoReturn:
    raise Refused(f"{text} is not a number that JSON allows. Give a figure in its place.")


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    """A reader would see the first of two values, and the card would take the second."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Refused(f"{_printable(key)}: it is given twice in one object.")
        found[key] = value
    return found


def _explained(error: ValidationError, document: Mapping[str, Any]) -> list[str]:
    found: dict[str, str] = {}
    for each in error.errors():
        path = _path(each["loc"], document)
        match each["type"]:
            case "json_invalid":
                message = "it is nested too deeply, or holds a value that cannot be read."
            case "too_short" if each["input"]:
                continue  # only because its items were refused
            case _ if {"when", "applies_when"} & {*path[:-1]}:
                path = path[: path.index("when" if "when" in path else "applies_when") + 2]
                message = _TESTS
            case "missing" if isinstance(each["loc"][-1], str):
                path, message = [*path, each["loc"][-1]], "it is missing."
            case "extra_forbidden":
                message = "a card has no such field."
            case _:
                message = f"{each['msg'][0].lower()}{each['msg'][1:]}."
        found.setdefault(_place(path, document), message)
        if len(found) == checks.MOST_PROBLEMS:
            break
    return [f"{place}: {message}" for place, message in found.items()]


def _path(location: Sequence[str | int], node: Any) -> list[str | int]:
    """The steps that are in the document. Pydantic adds the name of each type that it tried."""
    path = []
    for step in location:
        keys = (
            range(len(node)) if isinstance(node, list) else node if isinstance(node, dict) else ()
        )
        if step in keys:
            path.append(step)
            node = node[step]
    return path


def _place(path: Sequence[str | int], node: Any) -> str:
    words: list[str] = []
    for step in path:
        if isinstance(step, str):
            words.append(_printable(step))
            node = node.get(step)
            continue
        node = node[step]
        name = node.get("name") if isinstance(node, dict) else None
        numbered = f"{words[-1].removesuffix('s')} {step + 1}"
        words[-1] = _printable(name) if name and isinstance(name, str) else numbered
    return ", ".join(words) or "The document"


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text[: limits.LABEL_LENGTH]))
