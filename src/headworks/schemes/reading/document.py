"""A scheme document as a case."""

import re
from pathlib import PurePath

from headworks.documents.model import Document, Locator
from headworks.graph.extraction import Extraction
from headworks.graph.model import Evidence
from headworks.schemes.reading.draft import Draft, Mention
from headworks.schemes.reading.figures import read_figures
from headworks.schemes.reading.method import read_method
from headworks.schemes.reading.passages import Outline, outline
from headworks.schemes.reading.procedure import read_organizations, read_steps, read_technologies, read_tolerances
from headworks.schemes.reading.resources import read_resources
from headworks.schemes.reading.setting import read_risks, read_site
from headworks.schemes.vocabulary import key_of, methods, name_of, named, wordings
from headworks.text.folding import fold, is_chinese

_BRIDGE = re.compile(r".{2,20}?(?:大桥|桥|高架|立交|互通|通道)|.{2,40}?\b(?:bridge|viaduct|flyover|crossing|overpass)")


def _type(read: Outline, span: Evidence | None) -> list[Mention]:
    """As said beside the span, which is the main bridge's; or else as first said."""
    sentences = [sentence for p in read.passages if p.topics <= {"overview"} for sentence in p.sentences()]
    own = [s for s in sentences if not wordings("words", "elsewhere").find(s.quote) and "引桥" not in s.quote]
    for sentence in (*filter(None, [span]), *own):
        text = re.sub(r"引桥[^，,。；;]*", "", sentence.quote)
        if named("bridge_types").find(text):
            key = key_of("bridge_types", text)
            return [Mention(name_of("bridge_types", key).text("zh" if is_chinese(text) else "en"), sentence, key=key)]
    return []


def _part(title: Mention, method: Mention | None) -> list[Mention]:
    by_method = methods()[method.key].part if method and method.key else ""
    by_title = {key for phrase in named("parts").find(title.name) for key in phrase.labels}
    key = next((key for key in ("demolition", by_method) if key in by_title), by_method or key_of("parts", title.name))
    evidence = method.evidence if method and key not in by_title else title.evidence
    return (
        [Mention(name_of("parts", key).text("zh" if is_chinese(title.name) else "en"), evidence, key=key)]
        if key
        else []
    )


def read_scheme(document: Document, extraction: Extraction) -> Draft:
    read, stem = outline(document), PurePath(document.name).stem
    title = Mention(read.title.quote, read.title) if read.title else Mention(stem, Evidence(Locator(), stem))
    method, rejected = read_method(read)
    part, resources = _part(title, method), read_resources(read)
    figures = read_figures(read, is_a_deck=any(own.key in ("superstructure", "temporary") for own in part))
    bridge = _BRIDGE.match(fold(title.name))
    extraction.notices |= dict.fromkeys(resources.notices)
    lists = {
        "project": [title._replace(name=title.name[: bridge.end() if bridge else None])],
        "method": [method] if method else [],
        "rejected_methods": rejected,
        "part": part,
        "bridge_type": _type(read, figures["span_m"].evidence if "span_m" in figures else None),
        "organizations": read_organizations(read),
        "members": resources.members,
        "machinery": resources.machinery,
        "risks": read_risks(read),
        "steps": read_steps(read),
        "technologies": read_technologies(read),
        "tolerances": list(read_tolerances(read)),
    }
    return Draft(title, lists | read_site(read), figures, resources.materials)


def is_a_scheme(draft: Draft) -> bool:
    """For a document whose title does not say: it adopts a method, and lists what that takes."""
    filled = sum(len(draft.lists[name]) > 1 for name in ("machinery", "members", "risks")) + (len(draft.materials) > 1)
    return filled >= (2 if draft.lists["method"] else 4) and not wordings("words", "not_title").find(draft.name.name)
