"""The five published cards, from which `init` makes each card's first version."""

import tomllib
from importlib.resources import files

from scoring.engine.card import Card

SLUGS = ["prone", "prone-hp", "prone-pharm", "pca", "charlson"]


def published(slug: str) -> Card:
    return Card.model_validate(tomllib.loads((files(__name__) / f"{slug}.toml").read_text("utf-8")))
