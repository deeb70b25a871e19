"""Every list, as a file. Each takes its rows, filter and order from the list's own page."""

from exchange.exports import records, work
from exchange.exports.listing import Listing

EXPORTS: dict[str, type[Listing]] = {
    "practitioners": records.Register,
    "complaints": records.Complaints,
    "cases": records.Cases,
    "conflicts": records.Conflicts,
    "episodes": records.Episodes,
    "ward-list": work.WardList,
    "flags": work.Flags,
    "may-cross": work.MayCross,
    "interventions": work.Interventions,
    "disputes": work.Disputes,
    "imports": records.Imports,
    "audit": records.Trail,
    "audit-rows": records.TrailRows,
}
