"""Reports as one HTML file that needs nothing else."""

from collections.abc import Sequence

from headworks.messages import say
from headworks.reports.model import Report, citation
from headworks.reports.templating import fill


def render(reports: Sequence[Report]) -> bytes:
    return fill("report.html", reports=reports, say=say, citation=citation).encode()
