"""A card as a file. `documents.read_card` is the way back in."""

import json
from typing import Any

from scoring.engine.card import Card

JSON_SCHEMA_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def card_file(card: Card) -> str:
    document = card.model_dump(mode="json", exclude_defaults=True)
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def card_schema() -> dict[str, Any]:
    return {"$schema": JSON_SCHEMA_DIALECT, **Card.model_json_schema()}
