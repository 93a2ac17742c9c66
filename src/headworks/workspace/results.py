"""The types of what a workspace gives and takes, and their constants, for a front end that describes them."""

from headworks.compliance.filtering import filtered
from headworks.compliance.forms import fields_of
from headworks.compliance.in_force import SHORT_ID, Rulebook, StandardClause, StandardRule, Understanding
from headworks.compliance.review import Filter, Review, Verdict
from headworks.compliance.rules import ClauseSort, Rule, Severity, names_sought
from headworks.compliance.sheet.marks import STANDINGS, Standing
from headworks.compliance.sheet.pointing import Passage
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
    "ALSO", "FIGURES", "LISTS", "MAX_FILE_MB", "SHORT_ID", "SINGLE", "STANDINGS", "Account", "ClauseSort", "Comparison",
    "Example", "Excerpt", "Filter", "KeptFile", "Locator", "Notice", "Passage", "Plan", "Response", "Review", "Rule",
    "Rulebook", "Severity", "Source", "StandardClause", "StandardRule", "Standing", "Stretch", "Tag", "Understanding",
    "User", "Value", "Verdict", "Work", "fields_of", "filtered", "names_sought",
]  # fmt: skip
