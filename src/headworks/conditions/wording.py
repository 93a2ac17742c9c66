"""Conditions in words."""

from dataclasses import dataclass

from headworks.conditions.logic import AllOf, AnyOf, Comparison, Condition, Not, Trait
from headworks.messages import Language, say


def described(condition: Condition, language: Language) -> str:
    def inner(part: Condition) -> str:
        text = described(part, language)
        return f"({text})" if isinstance(part, AllOf | AnyOf) and len(part.parts) > 1 else text

    match condition:
        case Comparison(name, operator, limit):
            return f"{name} {'=' if operator == 'in' else operator} {limit}".strip()
        case Trait(name):
            return name
        case Not(part):
            return say("condition.not", language, condition=inner(part))
        case _:
            joined = say("condition.and" if isinstance(condition, AllOf) else "condition.or", language)
            return (
                described(condition.parts[0], language)
                if len(condition.parts) == 1
                else joined.join(map(inner, condition.parts))
            )


@dataclass(frozen=True)
class Described:
    """A condition within a message, whose language is not yet known."""

    condition: Condition

    def text(self, language: Language) -> str:
        return described(self.condition, language)
