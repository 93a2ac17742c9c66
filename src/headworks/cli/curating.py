"""`fuse` and `correct`."""

import getpass
from collections.abc import Iterator

from headworks.cli.browsing import brief, say_if_cut
from headworks.cli.context import Call, write
from headworks.graph.ontology import kind_label, relation_label
from headworks.reports.model import citation
from headworks.reports.terminal import plain
from headworks.workspace.browsing import SHORT_ID, Hit
from headworks.workspace.correcting import Corrected
from headworks.workspace.fusing import Proposal, Verdict


def _who(call: Call) -> dict[str, str]:
    return {"author": call.options.by or getpass.getuser(), "reason": call.options.reason or ""}


def _named(hit: Hit) -> str:
    return "  ".join(filter(None, (hit.id[:SHORT_ID], brief(hit.name), hit.where)))


def _proposal(call: Call, proposal: Proposal) -> None:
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
    who = " ".join(
        filter(None, (verdict.author, verdict.made_at, verdict.reason, call.say("fuse.idle") * (not verdict.in_force)))
    )
    return f"{call.say(f'fuse.{verdict.action}')}  {_named(verdict.first)}  |  {_named(verdict.second)}  {who}".rstrip()


def fuse(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        fusion = workspace.fusion()
        if not options.action:
            proposals = fusion.proposals(options.kind)
        elif options.action == "list":
            verdicts = fusion.verdicts()
        else:
            who = {} if options.action == "undo" else _who(call)
            verdicts = [getattr(fusion, options.action)(options.first, options.second, **who)]
    if call.as_json:
        call.print_json({"decisions": verdicts} if options.action else {"proposals": proposals})
    elif options.action:
        undone = call.say("correct.undone") * (options.action == "undo")
        write("\n".join(undone + _verdict(call, own) for own in verdicts) or call.say("correct.none"))
    else:
        for proposal in proposals[: options.limit]:
            _proposal(call, proposal)
        say_if_cut(call, len(proposals), options.limit)
        write(call.say("fuse.how" if proposals else "fuse.none"))


def correction_lines(call: Call, own: Corrected) -> Iterator[str]:
    def triple(ends: tuple[str, ...]) -> str:
        return f" ─{relation_label(own.relation, call.language)}→ ".join(map(brief, ends))

    change = "  ⇒  ".join(map(triple, filter(None, (own.old, own.new))))
    yield f"{own.id}  {call.say(f'correct.{own.action}')}  {change}" + f"  {call.say('correct.stale')}" * (
        not own.applies
    )
    yield "    " + " · ".join(
        filter(None, (own.document, brief(own.within), own.author, f"{own.made_at} UTC", own.reason))
    )


def correct(call: Call) -> None:
    options = call.options
    with call.open() as workspace:
        corrections = workspace.corrections()
        if options.action == "add":
            found = [
                corrections.add(options.subject, options.relation, options.object, within=options.within, **_who(call))
            ]
        elif options.action == "change":
            found = [corrections.change(options.fact, options.to, **_who(call))]
        elif options.action == "reject":
            found = [corrections.reject(options.fact, **_who(call))]
        else:
            found = [corrections.undo(options.correction)] if options.action == "undo" else corrections.all()
    if call.as_json:
        call.print_json({"corrections": found})
    else:
        lines = "\n".join(line for own in found for line in correction_lines(call, own))
        write(call.say("correct.undone") * (options.action == "undo") + lines or call.say("correct.none"))
