"""The front of the library. The command line and the workbench reach a store through it alone."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from headworks.messages import HeadworksError
from headworks.workspace.accounts import Accounts
from headworks.workspace.browsing import Browser
from headworks.workspace.documents import Documents
from headworks.workspace.editions import Editions
from headworks.workspace.exchanging import Exchange
from headworks.workspace.fusing import Fusion
from headworks.workspace.incidents import Incidents
from headworks.workspace.reviews import Reviews
from headworks.workspace.schemes import Schemes
from headworks.workspace.standards import Standards
from headworks.workspace.taggers import Taggers
from headworks.workspace.topic import AnyPath, Topic, open_store
from headworks.workspace.upkeep import Upkeep

if TYPE_CHECKING:
    from headworks.workspace.bills import Bills
    from headworks.workspace.correcting import Corrections
    from headworks.workspace.history import History
    from headworks.workspace.jobs import Jobs

Own = TypeVar("Own", bound=Topic)
Answer = TypeVar("Answer")
Given = ParamSpec("Given")


def _of(
    topic: type[Own], method: Callable[Concatenate[Own, Given], Answer]
) -> Callable[Concatenate["Workspace", Given], Answer]:
    """Return a topic's method as one of the workspace's own, with the same arguments and documentation."""

    @wraps(method)
    def call(workspace: "Workspace", /, *arguments: Given.args, **options: Given.kwargs) -> Answer:
        return method(workspace._topic(topic), *arguments, **options)

    return call


class Workspace:
    """A store, open. Every fault that a user can mend is raised as a `HeadworksError`."""

    def __init__(self, path: AnyPath, *, create: bool = True) -> None:
        path = Path(path).expanduser()
        try:
            if not create and not path.exists():
                raise HeadworksError("error.no_store", path=path)
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise HeadworksError("error.store", path=path, cause=error.strerror) from error
        self._store = open_store(path)
        self._topics: dict[type[Topic], Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def _topic(self, topic: type[Own]) -> Own:
        if topic not in self._topics:
            self._topics[topic] = topic(self._store)
        own: Own = self._topics[topic]
        return own

    ingest = _of(Documents, Documents.ingest)
    reread = _of(Documents, Documents.reread)
    remove = _of(Documents, Documents.remove)
    documents = _of(Documents, Documents.all)
    status = _of(Documents, Documents.status)
    kinds = _of(Documents, Documents.kinds)
    contents = _of(Documents, Documents.contents)
    original = _of(Documents, Documents.original)
    file = _of(Documents, Documents.file)
    excerpt = _of(Documents, Documents.excerpt)
    holds_file = _of(Documents, Documents.holds_file)

    plan = _of(Incidents, Incidents.plan)
    strip = _of(Incidents, Incidents.strip)
    works = _of(Incidents, Incidents.works)
    respond = _of(Incidents, Incidents.respond)

    rules = _of(Standards, Standards.rules)
    correct_rules = _of(Standards, Standards.correct_rules)
    correct_rule = _of(Standards, Standards.correct_rule)
    confirm_rules = _of(Standards, Standards.confirm_rules)
    unconfirm_rules = _of(Standards, Standards.unconfirm_rules)
    export_pack = _of(Standards, Standards.export_pack)
    pack = _of(Standards, Standards.pack)
    add_pack = _of(Standards, Standards.add_pack)
    import_pack = _of(Standards, Standards.import_pack)
    packs = _of(Standards, Standards.packs)
    remove_pack = _of(Standards, Standards.remove_pack)
    review = _of(Reviews, Reviews.review_file)

    schemes = _of(Schemes, Schemes.shelf)
    recommend = _of(Schemes, Schemes.recommend)

    search = _of(Browser, Browser.search)
    show = _of(Browser, Browser.show)
    alias = _of(Browser, Browser.alias)
    word_vectors = _of(Fusion, Fusion.word_vectors)
    export = _of(Exchange, Exchange.records)

    label = _of(Taggers, Taggers.label)
    checked_labels = _of(Taggers, Taggers.checked_labels)
    check_labels = _of(Taggers, Taggers.check_labels)
    uncheck_labels = _of(Taggers, Taggers.uncheck_labels)
    train = _of(Taggers, Taggers.train)
    forget = _of(Taggers, Taggers.forget)
    evaluate = _of(Taggers, Taggers.evaluate)

    state = _of(Upkeep, Upkeep.state)
    hold = _of(Upkeep, Upkeep.hold)
    release = _of(Upkeep, Upkeep.release)
    back_up = _of(Upkeep, Upkeep.back_up)

    def editions(self) -> Editions:
        """To see which edition is current, and to choose."""
        return self._topic(Editions)

    def reviews(self) -> Reviews:
        """To keep design reports, with their conditions and accepted departures."""
        return self._topic(Reviews)

    def accounts(self) -> Accounts:
        """To say who may use the workbench."""
        return self._topic(Accounts)

    def fusion(self) -> Fusion:
        """To list, accept, reject and undo merges."""
        return self._topic(Fusion)

    def exchange(self) -> Exchange:
        """To export the graph, push it to Neo4j, and query it in Cypher."""
        return self._topic(Exchange)

    def bills(self) -> "Bills":
        """To keep bills of quantities, and the store's own emission factors."""
        from headworks.workspace.bills import Bills

        return self._topic(Bills)

    def corrections(self) -> "Corrections":
        """To add, change and reject facts."""
        from headworks.workspace.correcting import Corrections

        return self._topic(Corrections)

    def history(self) -> "History":
        """To see who decided what, and to refuse a change that is based on an old view."""
        from headworks.workspace.history import History

        return self._topic(History)

    def jobs(self) -> "Jobs":
        """To keep uploads and other work until a server has done it."""
        from headworks.workspace.jobs import Jobs

        return self._topic(Jobs)
