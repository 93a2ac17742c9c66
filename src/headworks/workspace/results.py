"""The types of what a workspace gives and takes, and their constants, for a front end that describes them."""

from headworks.compliance.forms import fields_of
from headworks.compliance.in_force import SHORT_ID, Rulebook, StandardClause, StandardRule, Understanding
from headworks.compliance.review import WORST_FIRST, Review, Verdict
from headworks.compliance.rules import ClauseSort, Rule, Severity
from headworks.documents.excerpts import Excerpt
from headworks.documents.model import Locator, Notice
from headworks.documents.reading import MAX_FILE_MB
from headworks.emergency.patrol.gazetteer import Work
from headworks.emergency.planning.plan import Plan
from headworks.emergency.planning.strip import Stretch
from headworks.emergency.response.response import Response
from headworks.graph.keeping import KeptFile, User
from headworks.graph.model import Source
from headworks.learning.tagging import Example, Tag
from headworks.schemes.carbon.account import Account
from headworks.schemes.case import ALSO, FIGURES, LISTS, SINGLE, Value
from headworks.schemes.comparison import Comparison

__all__ = [
    "ALSO", "FIGURES", "LISTS", "MAX_FILE_MB", "SHORT_ID", "SINGLE", "WORST_FIRST", "Account", "ClauseSort",
    "Comparison", "Example", "Excerpt", "KeptFile", "Locator", "Notice", "Plan", "Response", "Review", "Rule",
    "Rulebook", "Severity", "Source", "StandardClause", "StandardRule", "Stretch", "Tag", "Understanding", "User",
    "Value", "Verdict", "Work", "fields_of",
]  # fmt: skip
