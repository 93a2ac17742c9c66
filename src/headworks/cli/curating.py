"""`fuse` and `correct`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from headworks.cli.browsing import brief, say_if_cut
from headworks.cli.context import Call, write
from headworks.reports.model import citation
from headworks.reports.terminal import plain
from headworks.workspace.browsing import SHORT_ID, Hit
from headworks.workspace.correcting import Corrected, RuleCorrection
from headworks.workspace.fusing import Verdict
from headworks.workspace.vocabulary import kind_label

if TYPE_CHECKING:
    from headworks.workspace.proposing import Proposal


def _who(call: Call) -> dict[str, str]:
    return {"author": call.author, "reason": call.options.reason or ""}


def _named(hit: Hit) -> str:
    return "  ".join(filter(None, (hit.id[:SHORT_ID], brief(hit.name), hit.where)))


def _proposal(call: Call, proposal: "Proposal") -> None:
    kind, alike = kind_label(proposal.first.entity.kind, call.language), proposal.likeness
    write(
        plain(
            call.say("fuse.proposal", kind=kind, score=proposal.score, jaccard=alike.jaccard, cosine=alike.word2vec),
            "bold",
        )
    )
    for side in (proposal.first, proposal.second):
        write(f"  {_named(side.entity)}", plain(f"{' ' * (SHORT_ID + 4)}{citation(side.source, call.language)}", "dim"))


def _verdict(call: Call, verdict: Verdict) -> str:
    idle = "" if verdict.in_force else call.say("fuse.idle")
    who = " ".join(filter(None, (verdict.author, verdict.made_at, verdict.reason, idle)))
    return f"{call.say(f'fuse.{verdict.action}')}  {_named(verdict.first)}  |  {_named(verdict.second)}  {who}".rstrip()


def fuse(call: Call) -> None:
    options = call.options
    with call.open() as workspace, workspace.history().editing(call.author):
        fusion = workspace.fusion()
        if not options.action:
            proposals = fusion.proposals(options.kind)
        elif options.action == "list":
            verdicts = fusion.verdicts()
        elif options.action == "accept":
            verdicts = [fusion.accept(options.first, options.second, name=options.name, **_who(call))]
        else:
            who = {} if options.action == "undo" else _who(call)
            verdicts = [getattr(fusion, options.action)(options.first, options.second, **who)]
    if call.as_json:
        call.print_json({"decisions": verdicts} if options.action else {"proposals": proposals})
    elif options.action:
        undone = call.say("correct.undone") if options.action == "undo" else ""
        write("\n".join(undone + _verdict(call, own) for own in verdicts) or call.say("correct.none"))
    else:
        for proposal in proposals[: options.limit]:
            _proposal(call, proposal)
        say_if_cut(call, len(proposals), options.limit)
        write(call.say("fuse.how" if proposals else "fuse.none"))


def correction_lines(call: Call, own: Corrected | RuleCorrection) -> Iterator[str]:
    stale = "" if own.applies else f"  {call.say('correct.stale')}"
    yield f"{own.id}  {own.summary().text(call.language)}{stale}"
    where = (own.document, brief(own.within)) if isinstance(own, Corrected) else ()
    yield "    " + " · ".join(filter(None, (*where, own.author, f"{own.made_at} UTC", own.reason)))


def correct(call: Call) -> None:
    options, to_rules = call.options, list[RuleCorrection]()
    found: list[Corrected | RuleCorrection]
    with call.open() as workspace, workspace.history().editing(call.author):
        corrections, author = workspace.corrections(), call.author
        if options.action == "add":
            triple = options.subject, options.relation, options.object
            found = [corrections.add(*triple, within=options.within, author=author, reason=options.reason)]
        elif options.action == "change":
            found = [corrections.change(options.fact, options.to, author=author, reason=options.reason)]
        elif options.action == "reject":
            found = [corrections.reject(options.fact, author=author, reason=options.reason)]
        elif options.action == "undo":
            found = [corrections.undo(options.correction)]
        else:
            found, to_rules = [*corrections.all()], corrections.to_rules()
    if call.as_json:
        call.print_json({"corrections": found} | ({"rule_corrections": to_rules} if options.action == "list" else {}))
    else:
        lines = "\n".join(line for own in (*found, *to_rules) for line in correction_lines(call, own))
        undone = call.say("correct.undone") if options.action == "undo" else ""
        write(undone + lines or call.say("correct.none"))
