"""Every table and figure of a workspace, with an offline page, methods and a script."""

from pha_core.report.building import Missing, report_zip
from pha_core.report.folder import check_destination, write_report

__all__ = ["Missing", "check_destination", "report_zip", "write_report"]
