from reports.dashboards.board import Board
from reports.dashboards.concentration import Concentration
from reports.dashboards.flag_rates import FlagRates
from reports.dashboards.overrides import Overrides
from reports.dashboards.queue_flow import QueueFlow
from reports.dashboards.timeliness import Timeliness
from reports.dashboards.volumes import Volumes
from reports.dashboards.wards import Wards
from reports.report import Report

REPORTS: dict[str, type[Report]] = {
    report.slug: report
    for report in (
        Volumes,
        Timeliness,
        QueueFlow,
        Overrides,
        Concentration,
        FlagRates,
        Board,
        Wards,
    )
}
