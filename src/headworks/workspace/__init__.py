"""The public API: a `Workspace` opens a store and answers from it."""

from headworks.emergency.planning.plan import Plan
from headworks.messages import HeadworksError
from headworks.workspace.bridges import carbon
from headworks.workspace.conditions import read_conditions
from headworks.workspace.notes import read_notes
from headworks.workspace.upkeep import restore
from headworks.workspace.workspace import Workspace

__all__ = ["HeadworksError", "Plan", "Workspace", "carbon", "read_conditions", "read_notes", "restore"]
