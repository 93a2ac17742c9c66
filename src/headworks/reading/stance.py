"""How a writer stands to what some words say. The trained reader tells which it is."""

from typing import Literal, get_args

Stance = Literal["stated", "denied", "forecast", "supposed", "lifted", "corrected", "quoted", "past"]
"""`corrected` is the part that was withdrawn, and `quoted` is hearsay. Only what is `stated` is a fact."""

STANCES: tuple[Stance, ...] = get_args(Stance)
