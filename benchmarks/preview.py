"""The impact preview: its first count of the register, and then each move of a threshold."""

import statistics
import time

MOVES = 60
LIVE = {"HX-Request": "true", "HX-Target": "effects"}


def time_preview(client):
    """Milliseconds for the first preview, and the medians for a move and for the draft's page.

    `client` is a signed-in administrator's. The draft is PRONE-HP, calibrated, which has the most
    factors and thresholds of any card.
    """
    client.submit("/scorecards/prone-hp/calibrate/", {})
    draft = client.location
    page = f"{draft}impact/"
    first = _milliseconds(lambda: client.get(page))
    trials = [
        (
            _milliseconds(lambda n=n: client.get(f"{page}?threshold_2={15 + n % 20}", LIVE)),
            _milliseconds(lambda: client.get(draft)),
        )
        for n in range(MOVES)
    ]
    return first, *map(statistics.median, zip(*trials, strict=True))


def _milliseconds(request):
    start = time.perf_counter()
    request()
    return 1000 * (time.perf_counter() - start)
