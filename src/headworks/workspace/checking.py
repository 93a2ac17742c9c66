"""Pre-labels that a person has checked. They stand in for the generated ones wherever those are used."""

import json
from collections.abc import Sequence

from headworks.graph.model import Decision, content_id
from headworks.graph.store import Store
from headworks.learning.tagging import Example, Tag, apart
from headworks.messages import HeadworksError


def checked(store: Store, task: str) -> dict[str, Example]:
    """By text."""
    with store.reading():
        found = [json.loads(own.value) for own in store.graph.decisions(f"labels:{task}")]
    return {text: Example(text, tuple(Tag(*tag) for tag in tags), group) for text, tags, group in found}


def with_checked(examples: Sequence[Example], store: Store, task: str) -> list[Example]:
    """A checked text is kept even if the graph no longer gives it."""
    own, texts = checked(store, task), {example.text for example in examples}
    mended = [one._replace(tags=own[one.text].tags) if one.text in own else one for one in examples]
    return mended + [example for text, example in own.items() if text not in texts]


def check(store: Store, task: str, labels: Sequence[str], example: Example, author: str) -> None:
    text, tags = example.text, apart(t for t in example.tags if t.start >= 0 and t.end <= len(example.text))
    if len(tags) < len(example.tags) or not text.strip() or any(tag.label not in labels for tag in tags):
        raise HeadworksError("error.checked_labels", choices=", ".join(labels))
    action, value = f"labels:{task}", json.dumps([text, tags, example.group], ensure_ascii=False)
    store.decisions.replace(action, [content_id(text)], [Decision(action, content_id(text), value, author, "")])


def uncheck(store: Store, task: str, text: str) -> None:
    store.decisions.replace(f"labels:{task}", [content_id(text)], [])
