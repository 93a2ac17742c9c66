"""A part of a review, as the page's filters choose it."""

from dataclasses import replace

from headworks.compliance.review import Filter, Review
from headworks.compliance.tallying import to_check


def filtered(review: Review, wanted: Filter) -> Review:
    """Return a review with only some of its findings. Its counts stay those of the whole, so that it cannot mislead."""
    if wanted == Filter():
        return review
    findings = tuple(
        own
        for own in review.findings
        if wanted.verdict in (None, own.verdict)
        and wanted.severity in (None, own.severity)
        and wanted.structure in (None, own.structure)
    )
    return replace(
        review,
        findings=findings,
        to_check=to_check(findings),
        values=tuple(own for own in review.values if wanted.structure in (None, own.structure)),
        conditions=tuple(own for own in review.conditions if own.given or wanted.structure in (None, own.structure)),
        filter=wanted,
    )
