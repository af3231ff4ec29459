"""The words and thresholds for a verdict on a claim, which both papers share."""

COVERAGE = 0.95  # of an interval
LIKELY = 0.5  # a conclusion holds if it does in this share of resampled experiments
SOLID = 0.8  # the share that it needs to count as reproduced

REPRODUCED = "reproduced"
PARTLY = "partly reproduced"
DEPENDS = "depends on the unpublished data"
NOT_REPRODUCED = "not reproduced"
NOT_TESTED = "not tested"

#: each verdict from the best down, with its colour in the book's tables
MARKS = {REPRODUCED: "good", PARTLY: "warn", DEPENDS: "warn", NOT_REPRODUCED: "bad", NOT_TESTED: ""}


def marked(verdict: str) -> str:
    """A verdict in its colour, as Markdown."""
    return f'<mark class="{MARKS[verdict]}">{verdict}</mark>' if MARKS[verdict] else verdict
