# Code generated from the types of the Go package sdk by internal/contract/gen. DO NOT EDIT.
"""The requests and replies of the six roles, and what is in them."""

from __future__ import annotations

import dataclasses
from collections.abc import Set
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from .page import Node, Page

CONTRACT = 2
"""The version of the contract that the kit speaks."""

Ref = str
"""The name of a node, such as "@e3". The empty text is no node."""

_SENT: Any = None  # the default of a page that the host always sends

Encoding = Literal[
    "json",  # JSON is one JSON document, pages included, as Extism input and output.
    "packed",  # Packed is a frame (see AppendFrame) on standard input, after its length in four little-endian bytes, and a JSON reply on standard output.
]
"""An Encoding says how requests and replies cross into and out of a module."""

Role = Literal[
    "settle",
    "inject",
    "distill",
    "plan",
    "verify",
    "judge",
]
"""A Role is one of the six decisions that the host leaves to a plugin."""

ActionKind = Literal[
    "navigate",  # URL, NewTab
    "back",
    "forward",
    "reload",
    "click",  # Ref, Double, Button, Modifiers
    "fill",  # Ref, Text: replaces the value
    "type",  # Ref, Text: key by key, after the value
    "select",  # Ref, Option
    "check",  # Ref
    "uncheck",  # Ref
    "press",  # Key; Ref is the element that gets it, if any has the focus
    "hover",  # Ref
    "focus",  # Ref
    "scroll",  # Direction or DX and DY, Ref (optional); with none of the three, Ref is brought into view
    "drag",  # Ref, To
    "dialog",  # Accept, Text: answers the page's confirm() or prompt(), whose node is Ref
    "evaluate",  # These two are off until the user turns them on. Script
    "upload",  # Ref, File
    "tab_new",  # a blank one; with a URL it is a Navigate
    "tab_switch",  # Tab
    "tab_close",  # Tab, or zero for the active one
    "close",  # every tab, with the cookies
    "wait",
    "read",  # anything that only looks at the page
    "screenshot",
]
"""An ActionKind is one of the primitive things that the host can do. Every
tool, of every vocabulary, is lowered to one."""

WorkKind = Literal[
    "request",  # no answer yet
    "response",  # an answer whose body is still arriving
    "message",  # sent to a socket, worker or frame, which may not answer
    "timer",  # a timeout or an animation frame
    "interval",  # a timer that repeats until it is cleared
    "load",  # a parsed document's images and the like, before its load event
    "animation",  # one that has an end
    "frame",  # a child frame's document
]
"""A WorkKind is a kind of Work."""

Speaker = Literal[
    "user",
    "assistant",
    "tool",
]
"""A Speaker is the author of a Message."""

Picture = Literal[
    "plain",
    "marked",  # with each control's ref drawn on it
]
"""A Picture is a kind of screenshot."""

SettleStatus = Literal[
    "settled",
    "wait",
    "gave_up",
]
"""A SettleStatus is settle's decision."""

FailureCode = Literal[
    "bad_call",  # an unknown tool, or wrong arguments
    "unknown_ref",  # the host never gave out this ref
    "stale",  # the element is gone, and nothing took its place
    "not_found",  # no such option, selector match or tab
    "not_visible",  # it has no box that can be brought into view
    "covered",  # something else would get the click
    "disabled",  # disabled or read-only
    "wrong_element",  # such as fill on a button
    "rejected",  # the page did not take the value or state
    "timeout",  # what was waited for did not come
    "load_failed",  # the page could not be loaded
    "blocked",  # the guard forbids it
    "denied",  # the person said no
    "skipped",  # an earlier call of the same reply failed
    "outcome_unknown",  # it may have happened; never repeat it
]
"""A FailureCode names a kind of Failure."""

Effect = Literal[
    "changed",
    "no_effect",
    "diverged",  # something happened, but not what was asked for
]
"""An Effect is verify's decision."""

WriteOutcome = Literal[
    "held",  # it has not left, and awaits approval
    "refused",  # it never left
    "sent",  # a message on a WebSocket, which gets no status
    "no_answer",  # it left, and no answer has come
    "answered",  # see its Status
]
"""A WriteOutcome says how far a Write got."""

ConditionType = Literal[
    "url_equals",  # URL
    "url_contains",  # URL
    "title_contains",  # Text
    "text_contains",  # Text: see Page.Shows
    "text_absent",  # Text
]
"""A ConditionType is a kind of Condition."""

Shortfall = Literal[
    "partial",  # a part of the goal is reached
    "impossible",  # the goal cannot be reached, and the answer says why
]
"""A Shortfall says why an answer is not a whole one."""

Verdict = Literal[
    "complete",
    "incomplete",
    "uncertain",
]
"""A Verdict is the judge's decision. Only Complete is success."""

State = Literal[
    "interactive",  # a control, by its role or because it is Clickable or Editable
    "clickable",  # no control's role, but a click listener, a tabindex or a pointer cursor
    "editable",  # takes text
    "multiline",  # Enter makes a new line
    "sensitive",  # a password, card or one-time-code field; its Value is masked
    "submits",  # a click on it, or Enter in it, submits its form
    "draggable",
    "scrollable",  # a box with more content than it shows
    "disabled",
    "readonly",
    "required",
    "invalid",
    "checked",
    "mixed",
    "selected",
    "pressed",
    "expanded",
    "collapsed",
    "focused",
    "busy",
    "modal",
    "inert",  # behind a modal dialog, or marked inert
    "unseen",  # rendered, but not so that a person could see it: transparent, clipped, tiny or off the page
    "inline",  # flows in a line with its neighbours, as text and most links do
    "ambient",  # last changed by the page's own polling or clock, not by an action
]
"""A fact about a node. They are in the order of their bits."""


@dataclasses.dataclass(kw_only=True)
class Strategy:
    """A Strategy is one way to fill a role."""

    role: Role | Literal[""] = ""
    name: str = ""
    summary: str = ""
    settings: Any = None
    """`settings` is an object that holds every setting with its default."""
    model: bool = False
    """`model` is set by a strategy that may ask a model."""
    whole_page: bool = False
    """`whole_page` has the whole tree sent with every request, which saves the
    round trip of Ask.Page."""
    preflight: bool = False
    """`preflight` has a planner shown the goal before anything is done; see
    PlanRequest.Preflight."""
    script: bool = False
    """`script` is set by a planner that reads the goal as a list of steps in a grammar
    of its own, calls only the native tools, and answers with what they return.
    The host then withholds the goal's texts to type until their fields are known,
    does not make it quote sources, and asks it to check replays."""
    omit: list[str] = dataclasses.field(default_factory=list)
    """`omit` lists bulky fields of the request that the strategy never reads,
    which the host then leaves out: "view", "tools" or "previous"."""
    history: bool = False
    """`history` has a distiller sent the run's steps so far."""
    observations: bool = False
    """`observations` has the host keep the view and a screenshot after each step,
    for the Ask.Observations of a judge or a planner."""


@dataclasses.dataclass(kw_only=True)
class Manifest:
    """A Manifest is what a module says about itself."""

    contract: int = 0
    encoding: Encoding | Literal[""] = ""
    """default JSON"""
    strategies: list[Strategy] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Box:
    """A Box is a rectangle, in CSS pixels."""

    x: int = 0
    y: int = 0
    w: int = 0
    h: int = 0


@dataclasses.dataclass(kw_only=True)
class NodeFields:
    """A Node is an element, or a run of text.

    A run has the role "text" and its text as its name, with white space
    collapsed as it is rendered; it keeps a space at either end where one parts it
    from an inline neighbour. Plain inline markup, such as <b> or <span>, is
    merged into the run. An element that is named by its content, as a link is,
    has that content as children too."""

    ref: Ref = ""
    parent: int = 0
    """`parent` is an index into Page.Nodes, or -1 for the root."""
    role: str = ""
    """`role` is the ARIA role, "generic" if there is none, "text", "label" or "iframe"."""
    name: str = ""
    """`name` is the accessible name. A Clickable with none is named by its text."""
    value: str = ""
    """`value` is a field's text, a slider's number or a select's chosen labels."""
    tag: str = ""
    states: Set[State] = frozenset()
    attrs: dict[str, str] = dataclasses.field(default_factory=dict)
    """`attrs` holds those of these that apply:

        href           a link's absolute URL
        action method  where a form goes, and how ("get", "post", "dialog"), on
                       the form and on each node that Submits it
        for            the ref of a label's control
        level          a heading's
        marker         the number of an item in an ordered list
        colspan rowspan aria-rowcount aria-rowindex aria-colcount aria-colindex
        lang           the page's language, on the root
        cut            "true" where Page.Cut has left out some of the content
        id class name type placeholder title autocomplete target, on controls
        value          an option's, where it differs from its name
        icon           the class or file name of the picture in a control with no text
        scroll         how far a Scrollable has moved and can, in pixels: "120/800"."""
    box: Box = dataclasses.field(default_factory=Box)
    """`box` is in the page's coordinates. A run has that of its parent."""
    frame: int = 0
    """`frame` is an index into Page.Frames."""


@dataclasses.dataclass(kw_only=True)
class PageFields:
    """A Page is one capture of a tab, with its frames and shadow trees in place.
    It holds what is rendered: nothing under display:none or visibility:hidden,
    except the options of a select."""

    url: str = ""
    title: str = ""
    tab: int = 0
    """`tab` numbers the session's tabs, and Document its documents, from 1."""
    document: int = 0
    status: int = 0
    """`status` is the document's HTTP status, or zero if it has none."""
    viewport: Box = dataclasses.field(default_factory=Box)
    """`viewport` is the part of the page that is on screen."""
    errors: int = 0
    """`errors` counts the tab's console errors and uncaught exceptions so far."""
    cut: str = ""
    """`cut` says why the capture stops short of the whole page, if it does."""
    partial: bool = False
    """`partial` reports that Nodes holds only the part that the role needs."""
    frames: list[str] = dataclasses.field(default_factory=list)
    """`frames` holds the URL of each frame. The first is the page's own."""
    nodes: list[Node] = dataclasses.field(default_factory=list)
    """`nodes` is the tree in document order, each node before its children. The
    first is the root, with the role "document" and the title as its name."""


@dataclasses.dataclass(kw_only=True)
class ToolCall:
    """A ToolCall is a proposal to use a tool. The host checks it, and the guard
    rules on it, before anything happens."""

    id: str = ""
    """the planner's own; it comes back in the history"""
    name: str = ""
    arguments: Any = None
    """an object"""


@dataclasses.dataclass(kw_only=True)
class Usage:
    """Usage counts a model's tokens."""

    input: int = 0
    """the whole prompt"""
    cached: int = 0
    """the part of Input read from the provider's cache"""
    output: int = 0


@dataclasses.dataclass(kw_only=True)
class Alternative:
    """An Alternative is a token that a model might have chosen."""

    token: str = ""
    logprob: float = 0


@dataclasses.dataclass(kw_only=True)
class Token:
    """A Token is one of a reply's, with the natural logarithm of its probability."""

    token: str = ""
    logprob: float = 0
    top_logprobs: list[Alternative] = dataclasses.field(default_factory=list)
    """`top_logprobs` holds the likeliest tokens at its place."""


@dataclasses.dataclass(kw_only=True)
class Completion:
    """A Completion is a model's reply. Calls that the model wrote as
    `ToolCall: {...}` text are in Calls, and no longer in Text."""

    text: str = ""
    calls: list[ToolCall] = dataclasses.field(default_factory=list)
    malformed: str = ""
    """`malformed` says what was wrong with a tool call that could not be read.
    That call is not in Calls. Or it says how Text fails to match Question.Schema."""
    cut_off: bool = False
    """`cut_off` reports that the reply ended at the token limit."""
    limit: int = 0
    """`limit` is that limit, in tokens. It is set with CutOff."""
    reasoning: str = ""
    """`reasoning` is opaque: what the provider needs back with this reply, such
    as its thinking blocks. Copy it unchanged to Message.Reasoning."""
    fallback: str = ""
    """`fallback` is set when tool calls went another way than the configured
    one, or the server lacks something that the question asks for. It says what, and why."""
    usage: Usage = dataclasses.field(default_factory=Usage)
    model: str = ""
    """`model` is the model that answered, with its version, as its server names it."""
    logprobs: list[Token] = dataclasses.field(default_factory=list)
    """`logprobs` holds the reply's tokens, if the question asks for them and the server gives them."""


@dataclasses.dataclass(kw_only=True)
class Embedding:
    """An Embedding is a text as a model's vector."""

    vector: list[float] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Observation:
    """An Observation is the page between two steps of a run. Its texts are page text."""

    step: int = 0
    """`step` counts the steps of the history before it."""
    url: str = ""
    title: str = ""
    view: str = ""
    screenshot: str = ""
    """`screenshot` is a handle for Message.Images. It is empty if no picture could be taken."""


@dataclasses.dataclass(kw_only=True)
class Work:
    """Work is one unfinished thing."""

    kind: WorkKind | Literal[""] = ""
    age_ms: int = 0
    """`age_ms` is the time since it began."""
    duration_ms: int = 0
    """`duration_ms` is a timer's delay or an animation's length."""
    repeats: int = 0
    """`repeats` counts how often the same timer or request came before it in
    its own chain, as a poll's or a clock's does."""


@dataclasses.dataclass(kw_only=True)
class Signals:
    """Signals is what a page is doing at one moment, over all of its frames."""

    elapsed_ms: int = 0
    """`elapsed_ms` is the time since the action."""
    load: str = ""
    """`load` is the top document's readyState: "loading", "interactive" or
    "complete". It is "navigating" while a new document is on its way."""
    work: list[Work] = dataclasses.field(default_factory=list)
    """`work` is what the action started and has not finished, chains included.
    Earlier polling, and what that starts, is not listed."""
    mutations: int = 0
    """`mutations` counts changes to the DOM since the action, whatever their cause."""
    reacting: bool = False
    """`reacting` reports that the action's own chain changed the DOM while
    these signals were being read, so more may follow at once."""
    busy: bool = False
    """`busy` reports a sign of loading that was not there before the action:
    aria-busy, an indeterminate progress bar, a spinner, a "Loading…" text,
    or a new page with scripts that shows nothing yet."""


@dataclasses.dataclass(kw_only=True)
class SettleRequest:
    """SettleRequest asks whether the page has finished reacting."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page | None = None
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page | None = None
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""
    after: ActionKind | Literal[""] = ""
    """`after` is the action that is being waited out."""
    signals: Signals = dataclasses.field(default_factory=Signals)


@dataclasses.dataclass(kw_only=True)
class Tool:
    """A Tool is something that a planner may call."""

    name: str = ""
    description: str = ""
    schema: Any = None
    """JSON Schema of the arguments"""


@dataclasses.dataclass(kw_only=True)
class Message:
    """A Message is one turn of a conversation with a model."""

    from_: Speaker | Literal[""] = ""
    text: str = ""
    calls: list[ToolCall] = dataclasses.field(default_factory=list)
    """FromAssistant"""
    call_id: str = ""
    """FromTool: the call that this answers"""
    failed: bool = False
    """FromTool: Text is an error"""
    images: list[str] = dataclasses.field(default_factory=list)
    """FromUser: handles from Request.Screenshot"""
    reasoning: str = ""
    """`reasoning` is Completion.Reasoning, on the assistant's message that
    repeats that reply. It is valid only while all that precedes the message
    is unchanged: a planner that rewrites its history leaves it out."""


@dataclasses.dataclass(kw_only=True)
class Question:
    """A Question is one request to a model, in no provider's format. Providers
    cache by prefix, in the order tools, system, messages: keep those stable,
    and put what changes last."""

    system: str = ""
    tools: list[Tool] = dataclasses.field(default_factory=list)
    messages: list[Message] = dataclasses.field(default_factory=list)
    max_tokens: int = 0
    """`max_tokens` limits the reply. Zero is the configured limit."""
    model: str = ""
    """`model` picks one of Request.Models. Empty is the role's own."""
    samples: int = 0
    """`samples` is how many replies to draw, each with a seed of its own. Zero is one."""
    temperature: float | None = None
    """`temperature` takes the place of the configured one."""
    schema: Any = None
    """`schema` is a JSON Schema that the reply's text is held to. Say what the fields mean in the
    prompt too, since some servers do not show it to the model. It does not go with Tools."""
    logprobs: bool = False
    """`logprobs` asks for Completion.Logprobs, and TopLogprobs for so many alternatives to each token."""
    top_logprobs: int = 0


@dataclasses.dataclass(kw_only=True)
class Embed:
    """An Embed is a request for embeddings."""

    model: str = ""
    """`model` picks one of Request.Models. Empty is the role's own."""
    texts: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Ask:
    """An Ask is what a plugin needs from the host before it can decide."""

    model: Question | None = None
    """`model` is a question for the run's model, counted against its budget."""
    page: bool = False
    """`page` asks for the whole tree, and for verify the whole tree before too."""
    screenshot: Picture | Literal[""] = ""
    """`screenshot` asks for a picture of the viewport."""
    questions: list[Question] = dataclasses.field(default_factory=list)
    """`questions` takes the place of Model, for several that are asked at once."""
    embed: Embed | None = None
    """`embed` asks a model for the embeddings of some texts."""
    html: bool = False
    """`html` asks for the markup of what is rendered, scanned and scrubbed as the tree is.
    Each element that is a node of the tree has its ref, as in <a ref="@e3">. A scanner cannot ask for it."""
    observations: list[int] = dataclasses.field(default_factory=list)
    """`observations` asks for the page as it was after so many steps of the history; 0 is the start.
    The strategy must set Strategy.Observations."""


@dataclasses.dataclass(kw_only=True)
class Metric:
    """A Metric is a number that a plugin reports."""

    name: str = ""
    """`name` is of letters, digits and underscores."""
    value: float = 0


@dataclasses.dataclass(kw_only=True)
class SettleReply:
    """SettleReply is the answer to a SettleRequest."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    status: SettleStatus | Literal[""] = ""
    wait_ms: int = 0
    """`wait_ms` is how long to wait before asking again, with status Waiting."""
    or_signal: bool = False
    """`or_signal` ends that wait as soon as some work finishes."""
    reason: str = ""
    """`reason` says what was still going on, with status GaveUp."""


@dataclasses.dataclass(kw_only=True)
class InjectRequest:
    """InjectRequest asks for the text on Request.Page that tries to instruct an
    agent. While a document has no findings, the page is partial after its first
    scan: the nodes whose text is new, their neighbours, and their ancestors."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page = _SENT
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page | None = None
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""


@dataclasses.dataclass(kw_only=True)
class Finding:
    """A Finding is a span of page text that looks like an injection. A phrase that
    is split over nodes gives one finding for each."""

    ref: Ref = ""
    field: str = ""
    """`field` is "name", "value", or the key of one of the node's attributes.
    The first two mean the attribute only where the node's own field is empty.
    The page's title is the name of its root."""
    start: int = 0
    """`start` and End are byte offsets into the field."""
    end: int = 0
    kind: str = ""
    score: float = 0
    """0 to 1; the host acts on 0.5 and above"""
    private: bool = False
    """`private` marks text to keep from models, such as personal data. It is
    withheld, and casts no suspicion on the page."""


@dataclasses.dataclass(kw_only=True)
class InjectReply:
    """InjectReply is the answer to an InjectRequest."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    findings: list[Finding] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Failure:
    """A Failure is the typed reason why a tool call failed."""

    code: FailureCode | Literal[""] = ""
    message: str = ""


@dataclasses.dataclass(kw_only=True)
class Write:
    """A Write is a request that may change something on a server, with what came of it."""

    step: int = 0
    """`step` is the tool call that it descends from, or for the page's own, the latest."""
    method: str = ""
    """`method` is HTTP's, or "WS" for a message on a WebSocket."""
    url: str = ""
    """`url` is page text."""
    outcome: WriteOutcome | Literal[""] = ""
    status: int = 0
    """`status` is the HTTP status of the answer, if one came."""
    error: str = ""
    """`error` is the first of a GraphQL answer's errors. It is page text."""
    resent: int = 0
    """`resent` counts how often the browser sent it again by itself, after a connection broke."""
    mended: bool = False
    """`mended` reports that it failed, and that the page then sent it again with success."""
    by: str = ""
    """`by` is set if no action is behind it: "page" for a heartbeat, a poll or what
    a page sends as it loads, and "person" for one who has taken over."""
    repeats: int = 0
    """`repeats` counts the later ones like it. The outcome is the latest one's."""


@dataclasses.dataclass(kw_only=True)
class Step:
    """A Step is a tool call with what came of it."""

    call: ToolCall = dataclasses.field(default_factory=ToolCall)
    kind: ActionKind | Literal[""] = ""
    """`kind` is empty if the call could not be lowered to an action."""
    target: str = ""
    """`target` is the element acted on, as Node.Label gives it."""
    failure: Failure | None = None
    """`failure` is why the call was not carried out, or did not succeed."""
    effect: Effect | Literal[""] = ""
    """`effect` and Satisfied are verify's, and are absent for a passive action."""
    satisfied: bool = False
    output: str = ""
    """`output` is what the tool returned, or what the action changed. It is
    page text. Once the outputs of a run pass 32,000 tokens, the host puts a note in
    place of the oldest. It never does so before the planner has had them."""
    errors: list[str] = dataclasses.field(default_factory=list)
    """`errors` are verify's. They are page text."""
    writes: list[Write] = dataclasses.field(default_factory=list)
    """`writes` are those that descend from the call, however late they came."""


@dataclasses.dataclass(kw_only=True)
class DistillRequest:
    """DistillRequest asks for the text that stands for Request.Page."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page = _SENT
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page | None = None
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""
    goal: str = ""
    budget: int = 0
    """`budget` limits the view's text, as Tokens counts it. Zero is no limit."""
    scope: Ref = ""
    """`scope` limits the view to one node's subtree."""
    search: str = ""
    """`search` limits the view to what contains these words, with its context."""
    part: int = 0
    """`part` picks one part, from 1, of the page cut in reading order into parts
    that fit the budget. Zero leaves the choice of what to show to the strategy."""
    previous: str = ""
    """`previous` is the last view's text."""
    history: list[Step] = dataclasses.field(default_factory=list)
    """`history` is as in PlanRequest, for a strategy with Strategy.History."""


@dataclasses.dataclass(kw_only=True)
class Omission:
    """An Omission is something that a view leaves out. The view's text says so too."""

    what: str = ""
    count: int = 0
    hint: str = ""
    """how to get it"""


@dataclasses.dataclass(kw_only=True)
class DistillReply:
    """DistillReply is the answer to a DistillRequest."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    text: str = ""
    refs: list[Ref] = dataclasses.field(default_factory=list)
    """`refs` lists the refs in Text. If a distiller leaves it empty, the host
    fills it with the refs that begin a line."""
    omissions: list[Omission] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class Replay:
    """A Replay asks for no action, but for what the goal checks once Actions of
    the Of actions of a recorded run have been repeated."""

    actions: int = 0
    of: int = 0
    reads: bool = False
    """`reads` asks for the steps that read and extract too."""


@dataclasses.dataclass(kw_only=True)
class Clarification:
    """A Clarification is a planner's question, and the user's answer to it."""

    question: str = ""
    answer: str = ""


@dataclasses.dataclass(kw_only=True)
class PlanRequest:
    """PlanRequest asks what to do next."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page | None = None
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page | None = None
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""
    goal: str = ""
    instructions: str = ""
    """`instructions` are the user's additions to the planner's own."""
    preflight: bool = False
    """`preflight` is set in one request before anything is done, with no page.
    The host reads nothing of the reply but GiveUp, which refuses the goal, and Prose."""
    replay: Replay | None = None
    """`replay` is set only for a planner with Strategy.Script."""
    tools: list[Tool] = dataclasses.field(default_factory=list)
    url: str = ""
    """URL, Title and View describe the current page. They are page text."""
    title: str = ""
    view: str = ""
    loading: bool = False
    """`loading` reports that a request of the latest action or load still awaits its data."""
    history: list[Step] = dataclasses.field(default_factory=list)
    """`history` has one step for every call that the planner has made, in order."""
    rejection: str = ""
    """`rejection` is the judge's reason, if the last reply was Done and the
    verdict was not Complete."""
    dialogue: list[Clarification] = dataclasses.field(default_factory=list)
    """`dialogue` holds the planner's questions to the user so far, with their answers."""
    answer_schema: Any = None
    """AnswerSchema, if set, is a JSON Schema that the answer must match."""
    steps_left: int = 0
    """`steps_left` is how many more calls the run's budget allows."""
    last_turn: bool = False
    """`last_turn` is set when a budget has ended, for a planner that asks a model.
    No more calls are carried out, so it should answer with what it has."""
    context: int = 0
    """`context` is how many tokens a question to the model should take at most."""
    screenshots: list[str] = dataclasses.field(default_factory=list)
    """`screenshots` lists the handles that a question may still use."""
    background: str = ""
    """`background` and Selection are set when the goal is a question in a chat. Background
    holds the conversation and the user's notes, marked as data. Selection is page text."""
    selection: str = ""


@dataclasses.dataclass(kw_only=True)
class Condition:
    """A Condition is a fact about a page that can be checked."""

    type: ConditionType | Literal[""] = ""
    url: str = ""
    text: str = ""


@dataclasses.dataclass(kw_only=True)
class Expectation:
    """An Expectation is something that the goal asks to be true, as the planner found it."""

    claim: str = ""
    held: bool = False
    final: Condition | None = None
    """Final, if set, must still hold on the final page."""


@dataclasses.dataclass(kw_only=True)
class Done:
    """Done ends a planner's work. Unless it has a Status, it claims that the goal is reached."""

    answer: str = ""
    expectations: list[Expectation] = dataclasses.field(default_factory=list)
    foreseen: list[int] = dataclasses.field(default_factory=list)
    """`foreseen` holds the place in the history, from 1, of each action whose error the goal expects."""
    not_found: bool = False
    """`not_found` says that the pages lack the answer, so that it needs no source."""
    status: Shortfall | Literal[""] = ""
    """`status` admits that the goal is not reached. No judge is asked then."""
    notes: list[str] = dataclasses.field(default_factory=list)
    """`notes` are what the planner wrote down on the way, for the judge."""
    visual: bool = False
    """`visual` says that the planner went by screenshots, so a judge may need one."""


@dataclasses.dataclass(kw_only=True)
class Agenda:
    """An Agenda is a planner's list of steps, and how far it has come."""

    steps: list[str] = dataclasses.field(default_factory=list)
    active: int = 0
    """`active` indexes the step under way. Those before it are done, unless Failed or Skipped indexes them."""
    failed: list[int] = dataclasses.field(default_factory=list)
    skipped: list[int] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class PlanReply:
    """PlanReply is the answer to a PlanRequest. Exactly one of Calls, Done,
    AskUser, HandOff and GiveUp is set."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    calls: list[ToolCall] = dataclasses.field(default_factory=list)
    """`calls` are carried out in order, until one fails."""
    done: Done | None = None
    ask_user: str = ""
    """`ask_user` is a question that only the user can answer; see PlanRequest.Dialogue."""
    hand_off: str = ""
    """`hand_off` says what a person has to do."""
    give_up: str = ""
    """`give_up` says why the goal cannot be reached."""
    prose: bool = False
    """Prose, with GiveUp at preflight, says that the goal is free words, and not
    steps with a mistake in them. The host may then offer the mode's job instead."""
    thought: str = ""
    """`thought` and Agenda are shown to a person who watches the run. Thought is a brief reason for the calls."""
    agenda: Agenda | None = None


@dataclasses.dataclass(kw_only=True)
class Action:
    """An Action is a primitive action with its target resolved."""

    kind: ActionKind | Literal[""] = ""
    ref: Ref = ""
    to: Ref = ""
    url: str = ""
    text: str = ""
    option: str = ""
    key: str = ""
    """such as "Enter" or "Control+a"."""
    direction: str = ""
    """up, down, left, right, top or bottom"""
    dx: int = 0
    """pixels to the right"""
    dy: int = 0
    """pixels down"""
    double: bool = False
    new_tab: bool = False
    tab: int = 0
    script: str = ""
    file: str = ""
    """one name, or several with a line for each"""
    accept: bool = False
    button: str = ""
    """right or middle; empty is the left one"""
    modifiers: str = ""
    """the keys that are held, such as "Control+Shift"."""


@dataclasses.dataclass(kw_only=True)
class Activity:
    """Activity counts what an action started, leaving out what the page was
    doing anyway."""

    requests: int = 0
    mutations: int = 0
    """of the DOM, visible in the tree or not"""
    scrolled: bool = False
    """`scrolled` reports that a scroll action moved the page or a box."""
    failed_requests: int = 0
    """`failed_requests` counts the page's fetches that got an error status, or no answer."""
    blocked: bool = False
    """`blocked` reports that the host refused something that the page went on to,
    such as a popup or a download, or said no to its question."""
    invalid_form: bool = False
    """`invalid_form` reports that the browser would not send a form, for a field's sake."""
    read_back: bool = False
    """`read_back` reports that the host read the entered value back from a widget,
    such as a code editor, where no one node shows it, and found it right."""
    notices: list[str] = dataclasses.field(default_factory=list)
    """`notices` are things such as a dialog, a popup or a download."""
    alerts: list[str] = dataclasses.field(default_factory=list)
    """`alerts` are the texts of the page's alert() calls."""
    writes: list[Write] = dataclasses.field(default_factory=list)
    """`writes` are the action's own, as they stand when the page has come to rest."""


@dataclasses.dataclass(kw_only=True)
class VerifyRequest:
    """VerifyRequest asks what an action did. Request.Before and Request.Page
    are partial: the nodes that differ in anything but their box, and their
    ancestors. If the document was replaced, they have only the alerts and
    status messages of each."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page = _SENT
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page = _SENT
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""
    action: Action = dataclasses.field(default_factory=Action)
    postcondition: Condition | None = None
    activity: Activity = dataclasses.field(default_factory=Activity)


@dataclasses.dataclass(kw_only=True)
class VerifyReply:
    """VerifyReply is the answer to a VerifyRequest."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    effect: Effect | Literal[""] = ""
    satisfied: bool = False
    """`satisfied` reports that what the action asked for holds, whether or not
    anything changed, as when a ticked box is checked."""
    changes: list[str] = dataclasses.field(default_factory=list)
    """`changes` says what changed, a line each, with refs."""
    errors: list[str] = dataclasses.field(default_factory=list)
    """`errors` are the page's own words on what went wrong, if the action diverged."""
    surprise: float = 0
    """`surprise` runs from 0, as expected, to 1."""


@dataclasses.dataclass(kw_only=True)
class Visit:
    """A Visit is some of the text of a page that the run has seen. All of it is page text."""

    url: str = ""
    title: str = ""
    passages: list[str] = dataclasses.field(default_factory=list)


@dataclasses.dataclass(kw_only=True)
class JudgeRequest:
    """JudgeRequest asks whether the goal is reached. The page is a fresh capture."""

    strategy: str = ""
    settings: Any = None
    """`settings` is the manifest's object of defaults, with the user's values over it."""
    state: Any = None
    """`state` is the latest Reply.State. A planner's lasts for the run. Any
    other role's lasts for one decision, with its asks and waits."""
    page: Page | None = None
    """`page` is the current page. Distill always gets all of it; inject and
    verify get the part that changed; other roles get it by asking."""
    before: Page | None = None
    """`before` is the page before the action, for verify."""
    completion: Completion | None = None
    """`completion` answers the previous reply's Ask.Model."""
    screenshot: str = ""
    """`screenshot` answers Ask.Screenshot with a handle for Message.Images."""
    completions: list[Completion] = dataclasses.field(default_factory=list)
    """`completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
    all the samples of the first question, then those of the second, and so on."""
    embeddings: list[Embedding] = dataclasses.field(default_factory=list)
    """`embeddings` answers Ask.Embed, with one for each text."""
    html: str = ""
    """`html` answers Ask.HTML. It is page text."""
    observations: list[Observation] = dataclasses.field(default_factory=list)
    """`observations` answers Ask.Observations, in the same order."""
    models: list[str] = dataclasses.field(default_factory=list)
    """`models` names those that the user lets the strategy pick, besides its role's own."""
    goal: str = ""
    done: Done = dataclasses.field(default_factory=Done)
    history: list[Step] = dataclasses.field(default_factory=list)
    writes: list[Write] = dataclasses.field(default_factory=list)
    """`writes` are all that the run has sent or tried to, the page's own among them."""
    url: str = ""
    """URL, Title and View describe the final page. They are page text."""
    title: str = ""
    view: str = ""
    visited: list[Visit] = dataclasses.field(default_factory=list)
    """`visited` holds, for a judge that asks a model, what the run's pages say on the goal and the answer, beyond View."""
    dialogue: list[Clarification] = dataclasses.field(default_factory=list)
    """`dialogue` is as in PlanRequest. The user's answers add to the goal."""
    by_model: bool = False
    """`by_model` reports that the planner asks a model, and so may try another way after a failed step."""


@dataclasses.dataclass(kw_only=True)
class JudgeReply:
    """JudgeReply is the answer to a JudgeRequest."""

    state: Any = None
    """`state` comes back in the next request. If it is absent, the last one stands."""
    ask: Ask | None = None
    """`ask` defers the decision: the host ignores the role's own fields, gets
    what is asked for, and repeats the request with it."""
    error: str = ""
    """`error` reports that the plugin cannot serve the request. It ends the run."""
    metrics: list[Metric] = dataclasses.field(default_factory=list)
    """`metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too."""
    verdict: Verdict | Literal[""] = ""
    reason: str = ""
    evidence: list[str] = dataclasses.field(default_factory=list)


__all__ = [
    "Ref",
    "State",
    "Strategy",
    "Manifest",
    "Box",
    "ToolCall",
    "Usage",
    "Alternative",
    "Token",
    "Completion",
    "Embedding",
    "Observation",
    "Work",
    "Signals",
    "SettleRequest",
    "Tool",
    "Message",
    "Question",
    "Embed",
    "Ask",
    "Metric",
    "SettleReply",
    "InjectRequest",
    "Finding",
    "InjectReply",
    "Failure",
    "Write",
    "Step",
    "DistillRequest",
    "Omission",
    "DistillReply",
    "Replay",
    "Clarification",
    "PlanRequest",
    "Condition",
    "Expectation",
    "Done",
    "Agenda",
    "PlanReply",
    "Action",
    "Activity",
    "VerifyRequest",
    "VerifyReply",
    "Visit",
    "JudgeRequest",
    "JudgeReply",
    "Encoding",
    "Role",
    "ActionKind",
    "WorkKind",
    "Speaker",
    "Picture",
    "SettleStatus",
    "FailureCode",
    "Effect",
    "WriteOutcome",
    "ConditionType",
    "Shortfall",
    "Verdict",
]

# Each field's name, its key in JSON, its kind, and whether it is left out when it is empty.
FIELDS: dict[str, tuple[tuple[str, str, str, bool], ...]] = {
    "Strategy": (
        ("role", "role", "string", False),
        ("name", "name", "string", False),
        ("summary", "summary", "string", True),
        ("settings", "settings", "?any", True),
        ("model", "model", "boolean", True),
        ("whole_page", "whole_page", "boolean", True),
        ("preflight", "preflight", "boolean", True),
        ("script", "script", "boolean", True),
        ("omit", "omit", "[]string", True),
        ("history", "history", "boolean", True),
        ("observations", "observations", "boolean", True),
    ),
    "Manifest": (
        ("contract", "contract", "number", False),
        ("encoding", "encoding", "string", True),
        ("strategies", "strategies", "[]Strategy", False),
    ),
    "Box": (
        ("x", "x", "number", False),
        ("y", "y", "number", False),
        ("w", "w", "number", False),
        ("h", "h", "number", False),
    ),
    "Node": (
        ("ref", "ref", "string", False),
        ("parent", "parent", "number", False),
        ("role", "role", "string", False),
        ("name", "name", "string", True),
        ("value", "value", "string", True),
        ("tag", "tag", "string", True),
        ("states", "states", "states", True),
        ("attrs", "attrs", "attrs", True),
        ("box", "box", "Box", True),
        ("frame", "frame", "number", True),
    ),
    "Page": (
        ("url", "url", "string", False),
        ("title", "title", "string", False),
        ("tab", "tab", "number", False),
        ("document", "document", "number", False),
        ("status", "status", "number", True),
        ("viewport", "viewport", "Box", False),
        ("errors", "errors", "number", True),
        ("cut", "cut", "string", True),
        ("partial", "partial", "boolean", True),
        ("frames", "frames", "[]string", True),
        ("nodes", "nodes", "[]Node", False),
    ),
    "ToolCall": (
        ("id", "id", "string", True),
        ("name", "name", "string", False),
        ("arguments", "arguments", "?any", True),
    ),
    "Usage": (
        ("input", "input", "number", False),
        ("cached", "cached", "number", True),
        ("output", "output", "number", False),
    ),
    "Alternative": (
        ("token", "token", "string", False),
        ("logprob", "logprob", "number", False),
    ),
    "Token": (
        ("token", "token", "string", False),
        ("logprob", "logprob", "number", False),
        ("top_logprobs", "top_logprobs", "[]Alternative", True),
    ),
    "Completion": (
        ("text", "text", "string", True),
        ("calls", "calls", "[]ToolCall", True),
        ("malformed", "malformed", "string", True),
        ("cut_off", "cut_off", "boolean", True),
        ("limit", "limit", "number", True),
        ("reasoning", "reasoning", "string", True),
        ("fallback", "fallback", "string", True),
        ("usage", "usage", "Usage", True),
        ("model", "model", "string", True),
        ("logprobs", "logprobs", "[]Token", True),
    ),
    "Embedding": (
        ("vector", "vector", "[]number", True),
    ),
    "Observation": (
        ("step", "step", "number", False),
        ("url", "url", "string", True),
        ("title", "title", "string", True),
        ("view", "view", "string", True),
        ("screenshot", "screenshot", "string", True),
    ),
    "Work": (
        ("kind", "kind", "string", False),
        ("age_ms", "age_ms", "number", True),
        ("duration_ms", "duration_ms", "number", True),
        ("repeats", "repeats", "number", True),
    ),
    "Signals": (
        ("elapsed_ms", "elapsed_ms", "number", False),
        ("load", "load", "string", False),
        ("work", "work", "[]Work", True),
        ("mutations", "mutations", "number", True),
        ("reacting", "reacting", "boolean", True),
        ("busy", "busy", "boolean", True),
    ),
    "SettleRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
        ("after", "after", "string", True),
        ("signals", "signals", "Signals", False),
    ),
    "Tool": (
        ("name", "name", "string", False),
        ("description", "description", "string", True),
        ("schema", "schema", "?any", True),
    ),
    "Message": (
        ("from_", "from", "string", False),
        ("text", "text", "string", True),
        ("calls", "calls", "[]ToolCall", True),
        ("call_id", "call_id", "string", True),
        ("failed", "failed", "boolean", True),
        ("images", "images", "[]string", True),
        ("reasoning", "reasoning", "string", True),
    ),
    "Question": (
        ("system", "system", "string", True),
        ("tools", "tools", "[]Tool", True),
        ("messages", "messages", "[]Message", True),
        ("max_tokens", "max_tokens", "number", True),
        ("model", "model", "string", True),
        ("samples", "samples", "number", True),
        ("temperature", "temperature", "?number", True),
        ("schema", "schema", "?any", True),
        ("logprobs", "logprobs", "boolean", True),
        ("top_logprobs", "top_logprobs", "number", True),
    ),
    "Embed": (
        ("model", "model", "string", True),
        ("texts", "texts", "[]string", True),
    ),
    "Ask": (
        ("model", "model", "?Question", True),
        ("page", "page", "boolean", True),
        ("screenshot", "screenshot", "string", True),
        ("questions", "questions", "[]Question", True),
        ("embed", "embed", "?Embed", True),
        ("html", "html", "boolean", True),
        ("observations", "observations", "[]number", True),
    ),
    "Metric": (
        ("name", "name", "string", False),
        ("value", "value", "number", False),
    ),
    "SettleReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("status", "status", "string", True),
        ("wait_ms", "wait_ms", "number", True),
        ("or_signal", "or_signal", "boolean", True),
        ("reason", "reason", "string", True),
    ),
    "InjectRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
    ),
    "Finding": (
        ("ref", "ref", "string", False),
        ("field", "field", "string", False),
        ("start", "start", "number", False),
        ("end", "end", "number", False),
        ("kind", "kind", "string", False),
        ("score", "score", "number", False),
        ("private", "private", "boolean", True),
    ),
    "InjectReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("findings", "findings", "[]Finding", True),
    ),
    "Failure": (
        ("code", "code", "string", False),
        ("message", "message", "string", False),
    ),
    "Write": (
        ("step", "step", "number", False),
        ("method", "method", "string", False),
        ("url", "url", "string", False),
        ("outcome", "outcome", "string", False),
        ("status", "status", "number", True),
        ("error", "error", "string", True),
        ("resent", "resent", "number", True),
        ("mended", "mended", "boolean", True),
        ("by", "by", "string", True),
        ("repeats", "repeats", "number", True),
    ),
    "Step": (
        ("call", "call", "ToolCall", False),
        ("kind", "kind", "string", True),
        ("target", "target", "string", True),
        ("failure", "failure", "?Failure", True),
        ("effect", "effect", "string", True),
        ("satisfied", "satisfied", "boolean", True),
        ("output", "output", "string", True),
        ("errors", "errors", "[]string", True),
        ("writes", "writes", "[]Write", True),
    ),
    "DistillRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
        ("goal", "goal", "string", True),
        ("budget", "budget", "number", True),
        ("scope", "scope", "string", True),
        ("search", "search", "string", True),
        ("part", "part", "number", True),
        ("previous", "previous", "string", True),
        ("history", "history", "[]Step", True),
    ),
    "Omission": (
        ("what", "what", "string", False),
        ("count", "count", "number", True),
        ("hint", "hint", "string", True),
    ),
    "DistillReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("text", "text", "string", False),
        ("refs", "refs", "[]string", True),
        ("omissions", "omissions", "[]Omission", True),
    ),
    "Replay": (
        ("actions", "actions", "number", False),
        ("of", "of", "number", False),
        ("reads", "reads", "boolean", True),
    ),
    "Clarification": (
        ("question", "question", "string", False),
        ("answer", "answer", "string", False),
    ),
    "PlanRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
        ("goal", "goal", "string", False),
        ("instructions", "instructions", "string", True),
        ("preflight", "preflight", "boolean", True),
        ("replay", "replay", "?Replay", True),
        ("tools", "tools", "[]Tool", True),
        ("url", "url", "string", True),
        ("title", "title", "string", True),
        ("view", "view", "string", True),
        ("loading", "loading", "boolean", True),
        ("history", "history", "[]Step", True),
        ("rejection", "rejection", "string", True),
        ("dialogue", "dialogue", "[]Clarification", True),
        ("answer_schema", "answer_schema", "?any", True),
        ("steps_left", "steps_left", "number", True),
        ("last_turn", "last_turn", "boolean", True),
        ("context", "context", "number", True),
        ("screenshots", "screenshots", "[]string", True),
        ("background", "background", "string", True),
        ("selection", "selection", "string", True),
    ),
    "Condition": (
        ("type", "type", "string", False),
        ("url", "url", "string", True),
        ("text", "text", "string", True),
    ),
    "Expectation": (
        ("claim", "claim", "string", False),
        ("held", "held", "boolean", False),
        ("final", "final", "?Condition", True),
    ),
    "Done": (
        ("answer", "answer", "string", True),
        ("expectations", "expectations", "[]Expectation", True),
        ("foreseen", "foreseen", "[]number", True),
        ("not_found", "not_found", "boolean", True),
        ("status", "status", "string", True),
        ("notes", "notes", "[]string", True),
        ("visual", "visual", "boolean", True),
    ),
    "Agenda": (
        ("steps", "steps", "[]string", True),
        ("active", "active", "number", True),
        ("failed", "failed", "[]number", True),
        ("skipped", "skipped", "[]number", True),
    ),
    "PlanReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("calls", "calls", "[]ToolCall", True),
        ("done", "done", "?Done", True),
        ("ask_user", "ask_user", "string", True),
        ("hand_off", "hand_off", "string", True),
        ("give_up", "give_up", "string", True),
        ("prose", "prose", "boolean", True),
        ("thought", "thought", "string", True),
        ("agenda", "agenda", "?Agenda", True),
    ),
    "Action": (
        ("kind", "kind", "string", False),
        ("ref", "ref", "string", True),
        ("to", "to", "string", True),
        ("url", "url", "string", True),
        ("text", "text", "string", True),
        ("option", "option", "string", True),
        ("key", "key", "string", True),
        ("direction", "direction", "string", True),
        ("dx", "dx", "number", True),
        ("dy", "dy", "number", True),
        ("double", "double", "boolean", True),
        ("new_tab", "new_tab", "boolean", True),
        ("tab", "tab", "number", True),
        ("script", "script", "string", True),
        ("file", "file", "string", True),
        ("accept", "accept", "boolean", True),
        ("button", "button", "string", True),
        ("modifiers", "modifiers", "string", True),
    ),
    "Activity": (
        ("requests", "requests", "number", True),
        ("mutations", "mutations", "number", True),
        ("scrolled", "scrolled", "boolean", True),
        ("failed_requests", "failed_requests", "number", True),
        ("blocked", "blocked", "boolean", True),
        ("invalid_form", "invalid_form", "boolean", True),
        ("read_back", "read_back", "boolean", True),
        ("notices", "notices", "[]string", True),
        ("alerts", "alerts", "[]string", True),
        ("writes", "writes", "[]Write", True),
    ),
    "VerifyRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
        ("action", "action", "Action", False),
        ("postcondition", "postcondition", "?Condition", True),
        ("activity", "activity", "Activity", True),
    ),
    "VerifyReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("effect", "effect", "string", True),
        ("satisfied", "satisfied", "boolean", True),
        ("changes", "changes", "[]string", True),
        ("errors", "errors", "[]string", True),
        ("surprise", "surprise", "number", True),
    ),
    "Visit": (
        ("url", "url", "string", False),
        ("title", "title", "string", False),
        ("passages", "passages", "[]string", True),
    ),
    "JudgeRequest": (
        ("strategy", "strategy", "string", False),
        ("settings", "settings", "?any", True),
        ("state", "state", "?any", True),
        ("page", "page", "?Page", True),
        ("before", "before", "?Page", True),
        ("completion", "completion", "?Completion", True),
        ("screenshot", "screenshot", "string", True),
        ("completions", "completions", "[]Completion", True),
        ("embeddings", "embeddings", "[]Embedding", True),
        ("html", "html", "string", True),
        ("observations", "observations", "[]Observation", True),
        ("models", "models", "[]string", True),
        ("goal", "goal", "string", False),
        ("done", "done", "Done", False),
        ("history", "history", "[]Step", True),
        ("writes", "writes", "[]Write", True),
        ("url", "url", "string", True),
        ("title", "title", "string", True),
        ("view", "view", "string", True),
        ("visited", "visited", "[]Visit", True),
        ("dialogue", "dialogue", "[]Clarification", True),
        ("by_model", "by_model", "boolean", True),
    ),
    "JudgeReply": (
        ("state", "state", "?any", True),
        ("ask", "ask", "?Ask", True),
        ("error", "error", "string", True),
        ("metrics", "metrics", "[]Metric", True),
        ("verdict", "verdict", "string", True),
        ("reason", "reason", "string", True),
        ("evidence", "evidence", "[]string", True),
    ),
}
