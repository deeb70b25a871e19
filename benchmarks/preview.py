"""The impact preview: its first count of the register, and then each move of a threshold."""

import statistics
import time

MOVES = 60
LIVE = {"HX-Request": "true", "HX-Target": "effects"}


def time_preview(client):
    """Milliseconds for the first preview, and the median for a move. Leaves a draft behind.

    `client` is a signed-in administrator's. The draft is PRONE-HP, calibrated, which has the most
    factors and thresholds of any card.
    """
    client.submit("/scorecards/prone-hp/calibrate/", {})
    page = f"{client.location}impact/"
    first = _milliseconds(lambda: client.get(page))
    moves = [
        _milliseconds(lambda n=n: client.get(f"{page}?threshold_2={15 + n % 20}", LIVE))
        for n in range(MOVES)
    ]
    return first, statistics.median(moves)


def _milliseconds(request):
    start = time.perf_counter()
    request()
    return 1000 * (time.perf_counter() - start)
