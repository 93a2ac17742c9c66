"""Which of the catalogue's parameters an amount is of."""

from headworks.compliance.terms import Wording, is_a_measure_of
from headworks.text.quantities import NUMBER, Quantity

SLOPES = ("slope", "bed_slope", "cross_slope")
LEVELS = (
    *("water_level", "normal_level", "highest_retained_level"),
    *("design_flood_level", "check_flood_level", "raised_level"),
)
# What is so of a site, and therefore of each structure on it.
OF_THE_SITE = (
    *("intensity", "acceleration", "frost_depth", "wind_speed"),
    *("temperature", "coldest_temperature", "yearly_temperature"),
)
_OF_A_DIMENSION = {"C": "strength_class", "M": "strength_class", "F": "frost_class"}
_OF_A_DIMENSION |= {"W": "seepage_class", "P": "seepage_class", "级": "grade", "等": "等", "类": "类", "count": "count"}
_USUALLY = {"power": "power", "voltage": "voltage", "flow": "flow", "speed": "velocity"}


def head_of(said: Wording, amount: Quantity) -> str:
    """Return the property that some words give an amount. Some amounts say it themselves: C30, 1:2.5, 50年一遇."""
    fitting = [name for name in said.names("property") if is_a_measure_of(name, amount)]
    named = said.head.name if said.head and said.head.name in fitting else fitting[-1] if fitting else ""
    if amount.unit == ":":
        return named if named in SLOPES else "slope"
    if amount.unit in ("年一遇", "year") and named != "life":
        return "return_period"
    if not named and amount.dimension == "number" and not amount.unit and "mode" in said.choices:
        return "safety_factor"
    if not named and amount.dimension == "length" and "end" in said.choices:
        return "elevation"
    return _OF_A_DIMENSION.get(amount.dimension, named) or _USUALLY.get(amount.dimension, "")


def as_a_return_period(amount: Quantity) -> Quantity:
    """Return a flood's frequency, such as 1/50 or 2%, in years. Any other amount is left as it is."""
    if amount.dimension != NUMBER or not 0 < amount.ends[0] <= amount.ends[1] < 1:
        return amount
    return Quantity(1 / amount.ends[1], "years", "年一遇", 1 / amount.value if amount.high else None)
