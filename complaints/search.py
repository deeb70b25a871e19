"""Finding cases by the words in them, in the same way on both databases."""

from collections.abc import Collection
from functools import lru_cache
from itertools import chain

from django.db.models import Exists, F, OuterRef

from complaints.models import Complaint, Word
from complaints.models.complaint import ComplaintQuerySet
from complaints.reads import audit_listing
from core import bulk
from core.fields import starts_with
from core.permissions import Actor
from practitioners import names

INDEXED_FIELDS = ["summary", "complainant_name", "patient_name"]
MAX_TERMS = 8
LONGEST_STEM = 40
# In nearly every narrative, so they would only fill the index.
COMMON = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "be",
        "by",
        "for",
        "from",
        "had",
        "has",
        "in",
        "is",
        "it",
        "of",
        "on",
        "that",
        "the",
        "to",
        "was",
        "were",
        "with",
    ]
)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    import snowballstemmer  # slow to load, and most commands never need it

    # A stemmer keeps state, so threads must not share one.
    return str(snowballstemmer.stemmer("english").stemWord(word[:LONGEST_STEM]))


def stems(text: str) -> set[str]:
    """So that "prescribed" finds "prescribing"."""
    return {_stem(word) for word in names.words(text) if word not in COMMON}


def index(ids: Collection[int]) -> None:
    for some in bulk.chunks(list(ids)):
        Word.objects.filter(complaint__among=some).delete()
        texts = bulk.read(Complaint.objects.filter(pk__among=some), ["id", *INDEXED_FIELDS])
        rows = ((pk, stem) for pk, *parts in texts for stem in stems(" ".join(parts)))
        bulk.insert(Word, ["complaint", "stem"], rows)


def with_words(complaints: ComplaintQuerySet, query: str) -> ComplaintQuerySet:
    """Those that have every word, the last lodged first."""
    terms = sorted(stems(query), key=lambda stem: (-len(stem), stem))[:MAX_TERMS]
    if not terms:
        return complaints.none()
    # The longest is likely the rarest, so its stretch of the index is the one that is read.
    others = [
        Exists(Word.objects.filter(complaint=OuterRef("pk"), stem=term)) for term in terms[1:]
    ]
    found = complaints.annotate(stem=F("words__stem"), lodged=F("words__complaint_id"))
    return found.filter(*others, stem=terms[0]).order_by("-lodged")


def find_cases(actor: Actor, query: str, most: int) -> list[Complaint]:
    """By the start of a reference, and then by words. It shows narratives, so it is audited."""
    complaints = Complaint.objects.visible_to(actor)
    spellings = dict.fromkeys([query, query.upper()])
    searches = [
        complaints.filter(starts_with("reference", s)).order_by("reference") for s in spellings
    ]
    matches = chain.from_iterable(
        each[:most] for each in [*searches, with_words(complaints, query)]
    )
    found = list(dict.fromkeys(matches))[:most]
    audit_listing(actor, found)
    return found


def excerpt(text: str, query: str, words: int = 30) -> str:
    """The stretch of a narrative round its first match."""
    parts, wanted = text.split(), stems(query)
    first = next((place for place, part in enumerate(parts) if stems(part) & wanted), 0)
    start = max(first - words // 3, 0)
    shown = " ".join(parts[start : start + words])
    return f"{'… ' * (start > 0)}{shown}{' …' * (start + words < len(parts))}"
