// Code generated from the types of the Go package sdk by internal/contract/gen. DO NOT EDIT.

import { Condition } from "./condition";
import { Json } from "./json";
import { JsonWriter } from "./json-writer";
import { Box, Node, Page } from "./page";
import { Ref, readRef, readRefs, writeRef, writeRefs } from "./ref";
import { States, readStates, writeStates } from "./states";

/** The version of the contract that the kit speaks. */
export const CONTRACT = 2;

/** An Encoding says how requests and replies cross into and out of a module. */
export type Encoding = string;
export namespace Encoding {
  /** JSON is one JSON document, pages included, as Extism input and output. */
  export const JSON = "json";
  /**
   * Packed is a frame (see AppendFrame) on standard input, after its length
   * in four little-endian bytes, and a JSON
   * reply on standard output.
   */
  export const Packed = "packed";
}

/** A Role is one of the six decisions that the host leaves to a plugin. */
export type Role = string;
export namespace Role {
  export const Settle = "settle";
  export const Inject = "inject";
  export const Distill = "distill";
  export const Plan = "plan";
  export const Verify = "verify";
  export const Judge = "judge";
}

/**
 * An ActionKind is one of the primitive things that the host can do. Every
 * tool, of every vocabulary, is lowered to one.
 */
export type ActionKind = string;
export namespace ActionKind {
  /** URL, NewTab */
  export const Navigate = "navigate";
  export const Back = "back";
  export const Forward = "forward";
  export const Reload = "reload";
  /** Ref, Double, Button, Modifiers */
  export const Click = "click";
  /** Ref, Text: replaces the value */
  export const Fill = "fill";
  /** Ref, Text: key by key, after the value */
  export const Type = "type";
  /** Ref, Option */
  export const Select = "select";
  /** Ref */
  export const Check = "check";
  /** Ref */
  export const Uncheck = "uncheck";
  /** Key; Ref is the element that gets it, if any has the focus */
  export const Press = "press";
  /** Ref */
  export const Hover = "hover";
  /** Ref */
  export const Focus = "focus";
  /** Direction or DX and DY, Ref (optional); with none of the three, Ref is brought into view */
  export const Scroll = "scroll";
  /** Ref, To */
  export const Drag = "drag";
  /** Accept, Text: answers the page's confirm() or prompt(), whose node is Ref */
  export const Dialog = "dialog";
  /**
   * These two are off until the user turns them on.
   * Script
   */
  export const Evaluate = "evaluate";
  /** Ref, File */
  export const Upload = "upload";
  /** a blank one; with a URL it is a Navigate */
  export const OpenTab = "tab_new";
  /** Tab */
  export const SwitchTab = "tab_switch";
  /** Tab, or zero for the active one */
  export const CloseTab = "tab_close";
  /** every tab, with the cookies */
  export const Close = "close";
  export const Wait = "wait";
  /** anything that only looks at the page */
  export const Read = "read";
  export const Screenshot = "screenshot";
}

/** A WorkKind is a kind of Work. */
export type WorkKind = string;
export namespace WorkKind {
  /** no answer yet */
  export const RequestWork = "request";
  /** an answer whose body is still arriving */
  export const ResponseWork = "response";
  /** sent to a socket, worker or frame, which may not answer */
  export const MessageWork = "message";
  /** a timeout or an animation frame */
  export const TimerWork = "timer";
  /** a timer that repeats until it is cleared */
  export const IntervalWork = "interval";
  /** a parsed document's images and the like, before its load event */
  export const LoadWork = "load";
  /** one that has an end */
  export const AnimationWork = "animation";
  /** a child frame's document */
  export const FrameWork = "frame";
}

/** A Speaker is the author of a Message. */
export type Speaker = string;
export namespace Speaker {
  export const FromUser = "user";
  export const FromAssistant = "assistant";
  export const FromTool = "tool";
}

/** A Picture is a kind of screenshot. */
export type Picture = string;
export namespace Picture {
  export const Plain = "plain";
  /** with each control's ref drawn on it */
  export const Marked = "marked";
}

/** A SettleStatus is settle's decision. */
export type SettleStatus = string;
export namespace SettleStatus {
  export const Settled = "settled";
  export const Waiting = "wait";
  export const GaveUp = "gave_up";
}

/** A FailureCode names a kind of Failure. */
export type FailureCode = string;
export namespace FailureCode {
  /** an unknown tool, or wrong arguments */
  export const BadCall = "bad_call";
  /** the host never gave out this ref */
  export const UnknownRef = "unknown_ref";
  /** the element is gone, and nothing took its place */
  export const Stale = "stale";
  /** no such option, selector match or tab */
  export const NotFound = "not_found";
  /** it has no box that can be brought into view */
  export const NotVisible = "not_visible";
  /** something else would get the click */
  export const Covered = "covered";
  /** disabled or read-only */
  export const NotEnabled = "disabled";
  /** such as fill on a button */
  export const WrongElement = "wrong_element";
  /** the page did not take the value or state */
  export const Rejected = "rejected";
  /** what was waited for did not come */
  export const Timeout = "timeout";
  /** the page could not be loaded */
  export const LoadFailed = "load_failed";
  /** the guard forbids it */
  export const Blocked = "blocked";
  /** the person said no */
  export const Denied = "denied";
  /** an earlier call of the same reply failed */
  export const Skipped = "skipped";
  /** it may have happened; never repeat it */
  export const OutcomeUnknown = "outcome_unknown";
}

/** An Effect is verify's decision. */
export type Effect = string;
export namespace Effect {
  export const Changed = "changed";
  export const NoEffect = "no_effect";
  /** something happened, but not what was asked for */
  export const Diverged = "diverged";
}

/** A WriteOutcome says how far a Write got. */
export type WriteOutcome = string;
export namespace WriteOutcome {
  /** it has not left, and awaits approval */
  export const WriteHeld = "held";
  /** it never left */
  export const WriteRefused = "refused";
  /** a message on a WebSocket, which gets no status */
  export const WriteSent = "sent";
  /** it left, and no answer has come */
  export const WriteNoAnswer = "no_answer";
  /** see its Status */
  export const WriteAnswered = "answered";
}

/** A ConditionType is a kind of Condition. */
export type ConditionType = string;
export namespace ConditionType {
  /** URL */
  export const URLEquals = "url_equals";
  /** URL */
  export const URLContains = "url_contains";
  /** Text */
  export const TitleContains = "title_contains";
  /** Text: see Page.Shows */
  export const TextContains = "text_contains";
  /** Text */
  export const TextAbsent = "text_absent";
}

/** A Shortfall says why an answer is not a whole one. */
export type Shortfall = string;
export namespace Shortfall {
  /** a part of the goal is reached */
  export const Partial = "partial";
  /** the goal cannot be reached, and the answer says why */
  export const Impossible = "impossible";
}

/** A Verdict is the judge's decision. Only Complete is success. */
export type Verdict = string;
export namespace Verdict {
  export const Complete = "complete";
  export const Incomplete = "incomplete";
  export const Uncertain = "uncertain";
}

/** The bits of a node's `states`. */
export namespace State {
  /** a control, by its role or because it is Clickable or Editable */
  export const Interactive: u64 = 1 << 0;
  /** no control's role, but a click listener, a tabindex or a pointer cursor */
  export const Clickable: u64 = 1 << 1;
  /** takes text */
  export const Editable: u64 = 1 << 2;
  /** Enter makes a new line */
  export const Multiline: u64 = 1 << 3;
  /** a password, card or one-time-code field; its Value is masked */
  export const Sensitive: u64 = 1 << 4;
  /** a click on it, or Enter in it, submits its form */
  export const Submits: u64 = 1 << 5;
  export const Draggable: u64 = 1 << 6;
  /** a box with more content than it shows */
  export const Scrollable: u64 = 1 << 7;
  export const Disabled: u64 = 1 << 8;
  export const ReadOnly: u64 = 1 << 9;
  export const Required: u64 = 1 << 10;
  export const Invalid: u64 = 1 << 11;
  export const Checked: u64 = 1 << 12;
  export const Mixed: u64 = 1 << 13;
  export const Selected: u64 = 1 << 14;
  export const Pressed: u64 = 1 << 15;
  export const Expanded: u64 = 1 << 16;
  export const Collapsed: u64 = 1 << 17;
  export const Focused: u64 = 1 << 18;
  export const Busy: u64 = 1 << 19;
  export const Modal: u64 = 1 << 20;
  /** behind a modal dialog, or marked inert */
  export const Inert: u64 = 1 << 21;
  /** rendered, but not so that a person could see it: transparent, clipped, tiny or off the page */
  export const Unseen: u64 = 1 << 22;
  /** flows in a line with its neighbours, as text and most links do */
  export const Inline: u64 = 1 << 23;
  /** last changed by the page's own polling or clock, not by an action */
  export const Ambient: u64 = 1 << 24;
}

/** The states' names in JSON, in the order of their bits. */
export const STATE_NAMES: StaticArray<string> = [
  "interactive",
  "clickable",
  "editable",
  "multiline",
  "sensitive",
  "submits",
  "draggable",
  "scrollable",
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
  "inert",
  "unseen",
  "inline",
  "ambient",
];

/** A Strategy is one way to fill a role. */
export class Strategy {
  role: Role = "";
  name: string = "";
  summary: string = "";
  /** `settings` is an object that holds every setting with its default. */
  settings: Json = Json.absent();
  /** `model` is set by a strategy that may ask a model. */
  model: bool = false;
  /**
   * `wholePage` has the whole tree sent with every request, which saves the
   * round trip of Ask.Page.
   */
  wholePage: bool = false;
  /**
   * `preflight` has a planner shown the goal before anything is done; see
   * PlanRequest.Preflight.
   */
  preflight: bool = false;
  /**
   * `script` is set by a planner that reads the goal as a list of steps in a grammar
   * of its own, calls only the native tools, and answers with what they return.
   * The host then withholds the goal's texts to type until their fields are known,
   * does not make it quote sources, and asks it to check replays.
   */
  script: bool = false;
  /**
   * `omit` lists bulky fields of the request that the strategy never reads,
   * which the host then leaves out: "view", "tools" or "previous".
   */
  omit: string[] = [];
  /** `history` has a distiller sent the run's steps so far. */
  history: bool = false;
  /**
   * `observations` has the host keep the view and a screenshot after each step,
   * for the Ask.Observations of a judge or a planner.
   */
  observations: bool = false;

  read(json: Json): void {
    this.role = json.get("role").to<Role>();
    this.name = json.get("name").to<string>();
    this.summary = json.get("summary").to<string>();
    this.settings = json.get("settings");
    this.model = json.get("model").to<bool>();
    this.wholePage = json.get("whole_page").to<bool>();
    this.preflight = json.get("preflight").to<bool>();
    this.script = json.get("script").to<bool>();
    this.omit = json.get("omit").to<string[]>();
    this.history = json.get("history").to<bool>();
    this.observations = json.get("observations").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("role").value(this.role);
    out.key("name").value(this.name);
    if (this.summary != "") out.key("summary").value(this.summary);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (this.model) out.key("model").value(this.model);
    if (this.wholePage) out.key("whole_page").value(this.wholePage);
    if (this.preflight) out.key("preflight").value(this.preflight);
    if (this.script) out.key("script").value(this.script);
    if (this.omit.length > 0) out.key("omit").value(this.omit);
    if (this.history) out.key("history").value(this.history);
    if (this.observations) out.key("observations").value(this.observations);
    out.close("}");
  }
}

/** A Manifest is what a module says about itself. */
export class Manifest {
  contract: i32 = 0;
  /** default JSON */
  encoding: Encoding = "";
  strategies: Strategy[] = [];

  read(json: Json): void {
    this.contract = json.get("contract").to<i32>();
    this.encoding = json.get("encoding").to<Encoding>();
    this.strategies = json.get("strategies").to<Strategy[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("contract").value(this.contract);
    if (this.encoding != "") out.key("encoding").value(this.encoding);
    out.key("strategies").value(this.strategies);
    out.close("}");
  }
}

/** A Box is a rectangle, in CSS pixels. */
export class BoxFields {
  x: i32 = 0;
  y: i32 = 0;
  w: i32 = 0;
  h: i32 = 0;

  read(json: Json): void {
    this.x = json.get("x").to<i32>();
    this.y = json.get("y").to<i32>();
    this.w = json.get("w").to<i32>();
    this.h = json.get("h").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("x").value(this.x);
    out.key("y").value(this.y);
    out.key("w").value(this.w);
    out.key("h").value(this.h);
    out.close("}");
  }

  get isSet(): bool {
    return this.x != 0 || this.y != 0 || this.w != 0 || this.h != 0;
  }
}

/** An Attr is one attribute of a node. */
export class Attr {
  key: string = "";
  value: string = "";

  read(json: Json): void {
    this.key = json.get("key").to<string>();
    this.value = json.get("value").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("key").value(this.key);
    out.key("value").value(this.value);
    out.close("}");
  }
}

/**
 * A Node is an element, or a run of text.
 *
 * A run has the role "text" and its text as its name, with white space
 * collapsed as it is rendered; it keeps a space at either end where one parts it
 * from an inline neighbour. Plain inline markup, such as <b> or <span>, is
 * merged into the run. An element that is named by its content, as a link is,
 * has that content as children too.
 */
export class NodeFields {
  ref: Ref = 0;
  /** `parent` is an index into Page.Nodes, or -1 for the root. */
  parent: i32 = 0;
  /** `role` is the ARIA role, "generic" if there is none, "text", "label" or "iframe". */
  role: string = "";
  /** `name` is the accessible name. A Clickable with none is named by its text. */
  name: string = "";
  /** `value` is a field's text, a slider's number or a select's chosen labels. */
  value: string = "";
  tag: string = "";
  states: States = 0;
  /**
   * `attrs` holds those of these that apply:
   *
   *     href           a link's absolute URL
   *     action method  where a form goes, and how ("get", "post", "dialog"), on
   *                    the form and on each node that Submits it
   *     for            the ref of a label's control
   *     level          a heading's
   *     marker         the number of an item in an ordered list
   *     colspan rowspan aria-rowcount aria-rowindex aria-colcount aria-colindex
   *     lang           the page's language, on the root
   *     cut            "true" where Page.Cut has left out some of the content
   *     id class name type placeholder title autocomplete target, on controls
   *     value          an option's, where it differs from its name
   *     icon           the class or file name of the picture in a control with no text
   *     scroll         how far a Scrollable has moved and can, in pixels: "120/800"
   */
  attrs: Attr[] = [];
  /** `box` is in the page's coordinates. A run has that of its parent. */
  box: Box = new Box();
  /** `frame` is an index into Page.Frames. */
  frame: i32 = 0;

  read(json: Json): void {
    this.ref = readRef(json.get("ref"));
    this.parent = json.get("parent").to<i32>();
    this.role = json.get("role").to<string>();
    this.name = json.get("name").to<string>();
    this.value = json.get("value").to<string>();
    this.tag = json.get("tag").to<string>();
    this.states = readStates(json.get("states"));
    this.attrs = json.get("attrs").to<Attr[]>();
    this.box = json.get("box").to<Box>();
    this.frame = json.get("frame").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    writeRef(out.key("ref"), this.ref);
    out.key("parent").value(this.parent);
    out.key("role").value(this.role);
    if (this.name != "") out.key("name").value(this.name);
    if (this.value != "") out.key("value").value(this.value);
    if (this.tag != "") out.key("tag").value(this.tag);
    if (this.states != 0) writeStates(out.key("states"), this.states);
    if (this.attrs.length > 0) out.key("attrs").value(this.attrs);
    if (this.box.isSet) out.key("box").value(this.box);
    if (this.frame != 0) out.key("frame").value(this.frame);
    out.close("}");
  }
}

/**
 * A Page is one capture of a tab, with its frames and shadow trees in place.
 * It holds what is rendered: nothing under display:none or visibility:hidden,
 * except the options of a select.
 */
export class PageFields {
  url: string = "";
  title: string = "";
  /** `tab` numbers the session's tabs, and Document its documents, from 1. */
  tab: i32 = 0;
  document: i32 = 0;
  /** `status` is the document's HTTP status, or zero if it has none. */
  status: i32 = 0;
  /** `viewport` is the part of the page that is on screen. */
  viewport: Box = new Box();
  /** `errors` counts the tab's console errors and uncaught exceptions so far. */
  errors: i32 = 0;
  /** `cut` says why the capture stops short of the whole page, if it does. */
  cut: string = "";
  /** `partial` reports that Nodes holds only the part that the role needs. */
  partial: bool = false;
  /** `frames` holds the URL of each frame. The first is the page's own. */
  frames: string[] = [];
  /**
   * `nodes` is the tree in document order, each node before its children. The
   * first is the root, with the role "document" and the title as its name.
   */
  nodes: Node[] = [];

  read(json: Json): void {
    this.url = json.get("url").to<string>();
    this.title = json.get("title").to<string>();
    this.tab = json.get("tab").to<i32>();
    this.document = json.get("document").to<i32>();
    this.status = json.get("status").to<i32>();
    this.viewport = json.get("viewport").to<Box>();
    this.errors = json.get("errors").to<i32>();
    this.cut = json.get("cut").to<string>();
    this.partial = json.get("partial").to<bool>();
    this.frames = json.get("frames").to<string[]>();
    this.nodes = json.get("nodes").to<Node[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("url").value(this.url);
    out.key("title").value(this.title);
    out.key("tab").value(this.tab);
    out.key("document").value(this.document);
    if (this.status != 0) out.key("status").value(this.status);
    out.key("viewport").value(this.viewport);
    if (this.errors != 0) out.key("errors").value(this.errors);
    if (this.cut != "") out.key("cut").value(this.cut);
    if (this.partial) out.key("partial").value(this.partial);
    if (this.frames.length > 0) out.key("frames").value(this.frames);
    out.key("nodes").value(this.nodes);
    out.close("}");
  }
}

/**
 * A ToolCall is a proposal to use a tool. The host checks it, and the guard
 * rules on it, before anything happens.
 */
export class ToolCall {
  /** the planner's own; it comes back in the history */
  id: string = "";
  name: string = "";
  /** an object */
  arguments: Json = Json.absent();

  read(json: Json): void {
    this.id = json.get("id").to<string>();
    this.name = json.get("name").to<string>();
    this.arguments = json.get("arguments");
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.id != "") out.key("id").value(this.id);
    out.key("name").value(this.name);
    if (!this.arguments.isAbsent) out.key("arguments").value(this.arguments);
    out.close("}");
  }
}

/** Usage counts a model's tokens. */
export class Usage {
  /** the whole prompt */
  input: i32 = 0;
  /** the part of Input read from the provider's cache */
  cached: i32 = 0;
  output: i32 = 0;

  read(json: Json): void {
    this.input = json.get("input").to<i32>();
    this.cached = json.get("cached").to<i32>();
    this.output = json.get("output").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("input").value(this.input);
    if (this.cached != 0) out.key("cached").value(this.cached);
    out.key("output").value(this.output);
    out.close("}");
  }

  get isSet(): bool {
    return this.input != 0 || this.cached != 0 || this.output != 0;
  }
}

/** An Alternative is a token that a model might have chosen. */
export class Alternative {
  token: string = "";
  logprob: f64 = 0;

  read(json: Json): void {
    this.token = json.get("token").to<string>();
    this.logprob = json.get("logprob").to<f64>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("token").value(this.token);
    out.key("logprob").value(this.logprob);
    out.close("}");
  }
}

/** A Token is one of a reply's, with the natural logarithm of its probability. */
export class Token {
  token: string = "";
  logprob: f64 = 0;
  /** `topLogprobs` holds the likeliest tokens at its place. */
  topLogprobs: Alternative[] = [];

  read(json: Json): void {
    this.token = json.get("token").to<string>();
    this.logprob = json.get("logprob").to<f64>();
    this.topLogprobs = json.get("top_logprobs").to<Alternative[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("token").value(this.token);
    out.key("logprob").value(this.logprob);
    if (this.topLogprobs.length > 0) out.key("top_logprobs").value(this.topLogprobs);
    out.close("}");
  }
}

/**
 * A Completion is a model's reply. Calls that the model wrote as
 * `ToolCall: {...}` text are in Calls, and no longer in Text.
 */
export class Completion {
  text: string = "";
  calls: ToolCall[] = [];
  /**
   * `malformed` says what was wrong with a tool call that could not be read.
   * That call is not in Calls. Or it says how Text fails to match Question.Schema.
   */
  malformed: string = "";
  /** `cutOff` reports that the reply ended at the token limit. */
  cutOff: bool = false;
  /** `limit` is that limit, in tokens. It is set with CutOff. */
  limit: i32 = 0;
  /**
   * `reasoning` is opaque: what the provider needs back with this reply, such
   * as its thinking blocks. Copy it unchanged to Message.Reasoning.
   */
  reasoning: string = "";
  /**
   * `fallback` is set when tool calls went another way than the configured
   * one, or the server lacks something that the question asks for. It says what, and why.
   */
  fallback: string = "";
  usage: Usage = new Usage();
  /** `model` is the model that answered, with its version, as its server names it. */
  model: string = "";
  /** `logprobs` holds the reply's tokens, if the question asks for them and the server gives them. */
  logprobs: Token[] = [];

  read(json: Json): void {
    this.text = json.get("text").to<string>();
    this.calls = json.get("calls").to<ToolCall[]>();
    this.malformed = json.get("malformed").to<string>();
    this.cutOff = json.get("cut_off").to<bool>();
    this.limit = json.get("limit").to<i32>();
    this.reasoning = json.get("reasoning").to<string>();
    this.fallback = json.get("fallback").to<string>();
    this.usage = json.get("usage").to<Usage>();
    this.model = json.get("model").to<string>();
    this.logprobs = json.get("logprobs").to<Token[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.text != "") out.key("text").value(this.text);
    if (this.calls.length > 0) out.key("calls").value(this.calls);
    if (this.malformed != "") out.key("malformed").value(this.malformed);
    if (this.cutOff) out.key("cut_off").value(this.cutOff);
    if (this.limit != 0) out.key("limit").value(this.limit);
    if (this.reasoning != "") out.key("reasoning").value(this.reasoning);
    if (this.fallback != "") out.key("fallback").value(this.fallback);
    if (this.usage.isSet) out.key("usage").value(this.usage);
    if (this.model != "") out.key("model").value(this.model);
    if (this.logprobs.length > 0) out.key("logprobs").value(this.logprobs);
    out.close("}");
  }
}

/** An Embedding is a text as a model's vector. */
export class Embedding {
  vector: f64[] = [];

  read(json: Json): void {
    this.vector = json.get("vector").to<f64[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.vector.length > 0) out.key("vector").value(this.vector);
    out.close("}");
  }
}

/** An Observation is the page between two steps of a run. Its texts are page text. */
export class Observation {
  /** `step` counts the steps of the history before it. */
  step: i32 = 0;
  url: string = "";
  title: string = "";
  view: string = "";
  /** `screenshot` is a handle for Message.Images. It is empty if no picture could be taken. */
  screenshot: string = "";

  read(json: Json): void {
    this.step = json.get("step").to<i32>();
    this.url = json.get("url").to<string>();
    this.title = json.get("title").to<string>();
    this.view = json.get("view").to<string>();
    this.screenshot = json.get("screenshot").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("step").value(this.step);
    if (this.url != "") out.key("url").value(this.url);
    if (this.title != "") out.key("title").value(this.title);
    if (this.view != "") out.key("view").value(this.view);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    out.close("}");
  }
}

/** Work is one unfinished thing. */
export class Work {
  kind: WorkKind = "";
  /** `ageMs` is the time since it began. */
  ageMs: i32 = 0;
  /** `durationMs` is a timer's delay or an animation's length. */
  durationMs: i32 = 0;
  /**
   * `repeats` counts how often the same timer or request came before it in
   * its own chain, as a poll's or a clock's does.
   */
  repeats: i32 = 0;

  read(json: Json): void {
    this.kind = json.get("kind").to<WorkKind>();
    this.ageMs = json.get("age_ms").to<i32>();
    this.durationMs = json.get("duration_ms").to<i32>();
    this.repeats = json.get("repeats").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("kind").value(this.kind);
    if (this.ageMs != 0) out.key("age_ms").value(this.ageMs);
    if (this.durationMs != 0) out.key("duration_ms").value(this.durationMs);
    if (this.repeats != 0) out.key("repeats").value(this.repeats);
    out.close("}");
  }
}

/** Signals is what a page is doing at one moment, over all of its frames. */
export class Signals {
  /** `elapsedMs` is the time since the action. */
  elapsedMs: i32 = 0;
  /**
   * `load` is the top document's readyState: "loading", "interactive" or
   * "complete". It is "navigating" while a new document is on its way.
   */
  load: string = "";
  /**
   * `work` is what the action started and has not finished, chains included.
   * Earlier polling, and what that starts, is not listed.
   */
  work: Work[] = [];
  /** `mutations` counts changes to the DOM since the action, whatever their cause. */
  mutations: i32 = 0;
  /**
   * `reacting` reports that the action's own chain changed the DOM while
   * these signals were being read, so more may follow at once.
   */
  reacting: bool = false;
  /**
   * `busy` reports a sign of loading that was not there before the action:
   * aria-busy, an indeterminate progress bar, a spinner, a "Loading…" text,
   * or a new page with scripts that shows nothing yet.
   */
  busy: bool = false;

  read(json: Json): void {
    this.elapsedMs = json.get("elapsed_ms").to<i32>();
    this.load = json.get("load").to<string>();
    this.work = json.get("work").to<Work[]>();
    this.mutations = json.get("mutations").to<i32>();
    this.reacting = json.get("reacting").to<bool>();
    this.busy = json.get("busy").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("elapsed_ms").value(this.elapsedMs);
    out.key("load").value(this.load);
    if (this.work.length > 0) out.key("work").value(this.work);
    if (this.mutations != 0) out.key("mutations").value(this.mutations);
    if (this.reacting) out.key("reacting").value(this.reacting);
    if (this.busy) out.key("busy").value(this.busy);
    out.close("}");
  }
}

/** SettleRequest asks whether the page has finished reacting. */
export class SettleRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];
  /** `after` is the action that is being waited out. */
  after: ActionKind = "";
  signals: Signals = new Signals();

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
    this.after = json.get("after").to<ActionKind>();
    this.signals = json.get("signals").to<Signals>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    if (this.after != "") out.key("after").value(this.after);
    out.key("signals").value(this.signals);
    out.close("}");
  }
}

/** A Tool is something that a planner may call. */
export class Tool {
  name: string = "";
  description: string = "";
  /** JSON Schema of the arguments */
  schema: Json = Json.absent();

  read(json: Json): void {
    this.name = json.get("name").to<string>();
    this.description = json.get("description").to<string>();
    this.schema = json.get("schema");
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("name").value(this.name);
    if (this.description != "") out.key("description").value(this.description);
    if (!this.schema.isAbsent) out.key("schema").value(this.schema);
    out.close("}");
  }
}

/** A Message is one turn of a conversation with a model. */
export class Message {
  from: Speaker = "";
  text: string = "";
  /** FromAssistant */
  calls: ToolCall[] = [];
  /** FromTool: the call that this answers */
  callId: string = "";
  /** FromTool: Text is an error */
  failed: bool = false;
  /** FromUser: handles from Request.Screenshot */
  images: string[] = [];
  /**
   * `reasoning` is Completion.Reasoning, on the assistant's message that
   * repeats that reply. It is valid only while all that precedes the message
   * is unchanged: a planner that rewrites its history leaves it out.
   */
  reasoning: string = "";

  read(json: Json): void {
    this.from = json.get("from").to<Speaker>();
    this.text = json.get("text").to<string>();
    this.calls = json.get("calls").to<ToolCall[]>();
    this.callId = json.get("call_id").to<string>();
    this.failed = json.get("failed").to<bool>();
    this.images = json.get("images").to<string[]>();
    this.reasoning = json.get("reasoning").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("from").value(this.from);
    if (this.text != "") out.key("text").value(this.text);
    if (this.calls.length > 0) out.key("calls").value(this.calls);
    if (this.callId != "") out.key("call_id").value(this.callId);
    if (this.failed) out.key("failed").value(this.failed);
    if (this.images.length > 0) out.key("images").value(this.images);
    if (this.reasoning != "") out.key("reasoning").value(this.reasoning);
    out.close("}");
  }
}

/**
 * A Question is one request to a model, in no provider's format. Providers
 * cache by prefix, in the order tools, system, messages: keep those stable,
 * and put what changes last.
 */
export class Question {
  system: string = "";
  tools: Tool[] = [];
  messages: Message[] = [];
  /** `maxTokens` limits the reply. Zero is the configured limit. */
  maxTokens: i32 = 0;
  /** `model` picks one of Request.Models. Empty is the role's own. */
  model: string = "";
  /** `samples` is how many replies to draw, each with a seed of its own. Zero is one. */
  samples: i32 = 0;
  /** `temperature` takes the place of the configured one. NaN is none. */
  temperature: f64 = NaN;
  /**
   * `schema` is a JSON Schema that the reply's text is held to. Say what the fields mean in the
   * prompt too, since some servers do not show it to the model. It does not go with Tools.
   */
  schema: Json = Json.absent();
  /** `logprobs` asks for Completion.Logprobs, and TopLogprobs for so many alternatives to each token. */
  logprobs: bool = false;
  topLogprobs: i32 = 0;

  read(json: Json): void {
    this.system = json.get("system").to<string>();
    this.tools = json.get("tools").to<Tool[]>();
    this.messages = json.get("messages").to<Message[]>();
    this.maxTokens = json.get("max_tokens").to<i32>();
    this.model = json.get("model").to<string>();
    this.samples = json.get("samples").to<i32>();
    this.temperature = json.get("temperature").toFloatOr(NaN);
    this.schema = json.get("schema");
    this.logprobs = json.get("logprobs").to<bool>();
    this.topLogprobs = json.get("top_logprobs").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.system != "") out.key("system").value(this.system);
    if (this.tools.length > 0) out.key("tools").value(this.tools);
    if (this.messages.length > 0) out.key("messages").value(this.messages);
    if (this.maxTokens != 0) out.key("max_tokens").value(this.maxTokens);
    if (this.model != "") out.key("model").value(this.model);
    if (this.samples != 0) out.key("samples").value(this.samples);
    if (!isNaN(this.temperature)) out.key("temperature").value(this.temperature);
    if (!this.schema.isAbsent) out.key("schema").value(this.schema);
    if (this.logprobs) out.key("logprobs").value(this.logprobs);
    if (this.topLogprobs != 0) out.key("top_logprobs").value(this.topLogprobs);
    out.close("}");
  }
}

/** An Embed is a request for embeddings. */
export class Embed {
  /** `model` picks one of Request.Models. Empty is the role's own. */
  model: string = "";
  texts: string[] = [];

  read(json: Json): void {
    this.model = json.get("model").to<string>();
    this.texts = json.get("texts").to<string[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.model != "") out.key("model").value(this.model);
    if (this.texts.length > 0) out.key("texts").value(this.texts);
    out.close("}");
  }
}

/** An Ask is what a plugin needs from the host before it can decide. */
export class Ask {
  /** `model` is a question for the run's model, counted against its budget. */
  model: Question | null = null;
  /** `page` asks for the whole tree, and for verify the whole tree before too. */
  page: bool = false;
  /** `screenshot` asks for a picture of the viewport. */
  screenshot: Picture = "";
  /** `questions` takes the place of Model, for several that are asked at once. */
  questions: Question[] = [];
  /** `embed` asks a model for the embeddings of some texts. */
  embed: Embed | null = null;
  /**
   * `html` asks for the markup of what is rendered, scanned and scrubbed as the tree is.
   * Each element that is a node of the tree has its ref, as in <a ref="@e3">. A scanner cannot ask for it.
   */
  html: bool = false;
  /**
   * `observations` asks for the page as it was after so many steps of the history; 0 is the start.
   * The strategy must set Strategy.Observations.
   */
  observations: i32[] = [];

  read(json: Json): void {
    this.model = json.get("model").toOptional<Question>();
    this.page = json.get("page").to<bool>();
    this.screenshot = json.get("screenshot").to<Picture>();
    this.questions = json.get("questions").to<Question[]>();
    this.embed = json.get("embed").toOptional<Embed>();
    this.html = json.get("html").to<bool>();
    this.observations = json.get("observations").to<i32[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.model != null) out.key("model").value(this.model);
    if (this.page) out.key("page").value(this.page);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.questions.length > 0) out.key("questions").value(this.questions);
    if (this.embed != null) out.key("embed").value(this.embed);
    if (this.html) out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    out.close("}");
  }
}

/** A Metric is a number that a plugin reports. */
export class Metric {
  /** `name` is of letters, digits and underscores. */
  name: string = "";
  value: f64 = 0;

  read(json: Json): void {
    this.name = json.get("name").to<string>();
    this.value = json.get("value").to<f64>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("name").value(this.name);
    out.key("value").value(this.value);
    out.close("}");
  }
}

/** SettleReply is the answer to a SettleRequest. */
export class SettleReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  status: SettleStatus = "";
  /** `waitMs` is how long to wait before asking again, with status Waiting. */
  waitMs: i32 = 0;
  /** `orSignal` ends that wait as soon as some work finishes. */
  orSignal: bool = false;
  /** `reason` says what was still going on, with status GaveUp. */
  reason: string = "";

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.status = json.get("status").to<SettleStatus>();
    this.waitMs = json.get("wait_ms").to<i32>();
    this.orSignal = json.get("or_signal").to<bool>();
    this.reason = json.get("reason").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    if (this.status != "") out.key("status").value(this.status);
    if (this.waitMs != 0) out.key("wait_ms").value(this.waitMs);
    if (this.orSignal) out.key("or_signal").value(this.orSignal);
    if (this.reason != "") out.key("reason").value(this.reason);
    out.close("}");
  }
}

/**
 * InjectRequest asks for the text on Request.Page that tries to instruct an
 * agent. While a document has no findings, the page is partial after its first
 * scan: the nodes whose text is new, their neighbours, and their ancestors.
 */
export class InjectRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    out.close("}");
  }
}

/**
 * A Finding is a span of page text that looks like an injection. A phrase that
 * is split over nodes gives one finding for each.
 */
export class Finding {
  ref: Ref = 0;
  /**
   * `field` is "name", "value", or the key of one of the node's attributes.
   * The first two mean the attribute only where the node's own field is empty.
   * The page's title is the name of its root.
   */
  field: string = "";
  /** `start` and End are byte offsets into the field. */
  start: i32 = 0;
  end: i32 = 0;
  kind: string = "";
  /** 0 to 1; the host acts on 0.5 and above */
  score: f64 = 0;
  /**
   * `isPrivate` marks text to keep from models, such as personal data. It is
   * withheld, and casts no suspicion on the page.
   */
  isPrivate: bool = false;

  read(json: Json): void {
    this.ref = readRef(json.get("ref"));
    this.field = json.get("field").to<string>();
    this.start = json.get("start").to<i32>();
    this.end = json.get("end").to<i32>();
    this.kind = json.get("kind").to<string>();
    this.score = json.get("score").to<f64>();
    this.isPrivate = json.get("private").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    writeRef(out.key("ref"), this.ref);
    out.key("field").value(this.field);
    out.key("start").value(this.start);
    out.key("end").value(this.end);
    out.key("kind").value(this.kind);
    out.key("score").value(this.score);
    if (this.isPrivate) out.key("private").value(this.isPrivate);
    out.close("}");
  }
}

/** InjectReply is the answer to an InjectRequest. */
export class InjectReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  findings: Finding[] = [];

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.findings = json.get("findings").to<Finding[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    if (this.findings.length > 0) out.key("findings").value(this.findings);
    out.close("}");
  }
}

/** A Failure is the typed reason why a tool call failed. */
export class Failure {
  code: FailureCode = "";
  message: string = "";

  read(json: Json): void {
    this.code = json.get("code").to<FailureCode>();
    this.message = json.get("message").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("code").value(this.code);
    out.key("message").value(this.message);
    out.close("}");
  }
}

/** A Write is a request that may change something on a server, with what came of it. */
export class Write {
  /** `step` is the tool call that it descends from, or for the page's own, the latest. */
  step: i32 = 0;
  /** `method` is HTTP's, or "WS" for a message on a WebSocket. */
  method: string = "";
  /** `url` is page text. */
  url: string = "";
  outcome: WriteOutcome = "";
  /** `status` is the HTTP status of the answer, if one came. */
  status: i32 = 0;
  /** `error` is the first of a GraphQL answer's errors. It is page text. */
  error: string = "";
  /** `resent` counts how often the browser sent it again by itself, after a connection broke. */
  resent: i32 = 0;
  /** `mended` reports that it failed, and that the page then sent it again with success. */
  mended: bool = false;
  /**
   * `by` is set if no action is behind it: "page" for a heartbeat, a poll or what
   * a page sends as it loads, and "person" for one who has taken over.
   */
  by: string = "";
  /** `repeats` counts the later ones like it. The outcome is the latest one's. */
  repeats: i32 = 0;

  read(json: Json): void {
    this.step = json.get("step").to<i32>();
    this.method = json.get("method").to<string>();
    this.url = json.get("url").to<string>();
    this.outcome = json.get("outcome").to<WriteOutcome>();
    this.status = json.get("status").to<i32>();
    this.error = json.get("error").to<string>();
    this.resent = json.get("resent").to<i32>();
    this.mended = json.get("mended").to<bool>();
    this.by = json.get("by").to<string>();
    this.repeats = json.get("repeats").to<i32>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("step").value(this.step);
    out.key("method").value(this.method);
    out.key("url").value(this.url);
    out.key("outcome").value(this.outcome);
    if (this.status != 0) out.key("status").value(this.status);
    if (this.error != "") out.key("error").value(this.error);
    if (this.resent != 0) out.key("resent").value(this.resent);
    if (this.mended) out.key("mended").value(this.mended);
    if (this.by != "") out.key("by").value(this.by);
    if (this.repeats != 0) out.key("repeats").value(this.repeats);
    out.close("}");
  }
}

/** A Step is a tool call with what came of it. */
export class Step {
  call: ToolCall = new ToolCall();
  /** `kind` is empty if the call could not be lowered to an action. */
  kind: ActionKind = "";
  /** `target` is the element acted on, as Node.Label gives it. */
  target: string = "";
  /** `failure` is why the call was not carried out, or did not succeed. */
  failure: Failure | null = null;
  /** `effect` and Satisfied are verify's, and are absent for a passive action. */
  effect: Effect = "";
  satisfied: bool = false;
  /**
   * `output` is what the tool returned, or what the action changed. It is
   * page text. Once the outputs of a run pass 32,000 tokens, the host puts a note in
   * place of the oldest. It never does so before the planner has had them.
   */
  output: string = "";
  /** `errors` are verify's. They are page text. */
  errors: string[] = [];
  /** `writes` are those that descend from the call, however late they came. */
  writes: Write[] = [];

  read(json: Json): void {
    this.call = json.get("call").to<ToolCall>();
    this.kind = json.get("kind").to<ActionKind>();
    this.target = json.get("target").to<string>();
    this.failure = json.get("failure").toOptional<Failure>();
    this.effect = json.get("effect").to<Effect>();
    this.satisfied = json.get("satisfied").to<bool>();
    this.output = json.get("output").to<string>();
    this.errors = json.get("errors").to<string[]>();
    this.writes = json.get("writes").to<Write[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("call").value(this.call);
    if (this.kind != "") out.key("kind").value(this.kind);
    if (this.target != "") out.key("target").value(this.target);
    if (this.failure != null) out.key("failure").value(this.failure);
    if (this.effect != "") out.key("effect").value(this.effect);
    if (this.satisfied) out.key("satisfied").value(this.satisfied);
    if (this.output != "") out.key("output").value(this.output);
    if (this.errors.length > 0) out.key("errors").value(this.errors);
    if (this.writes.length > 0) out.key("writes").value(this.writes);
    out.close("}");
  }
}

/** DistillRequest asks for the text that stands for Request.Page. */
export class DistillRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];
  goal: string = "";
  /** `budget` limits the view's text, as Tokens counts it. Zero is no limit. */
  budget: i32 = 0;
  /** `scope` limits the view to one node's subtree. */
  scope: Ref = 0;
  /** `search` limits the view to what contains these words, with its context. */
  search: string = "";
  /**
   * `part` picks one part, from 1, of the page cut in reading order into parts
   * that fit the budget. Zero leaves the choice of what to show to the strategy.
   */
  part: i32 = 0;
  /** `previous` is the last view's text. */
  previous: string = "";
  /** `history` is as in PlanRequest, for a strategy with Strategy.History. */
  history: Step[] = [];

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
    this.goal = json.get("goal").to<string>();
    this.budget = json.get("budget").to<i32>();
    this.scope = readRef(json.get("scope"));
    this.search = json.get("search").to<string>();
    this.part = json.get("part").to<i32>();
    this.previous = json.get("previous").to<string>();
    this.history = json.get("history").to<Step[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    if (this.goal != "") out.key("goal").value(this.goal);
    if (this.budget != 0) out.key("budget").value(this.budget);
    if (this.scope != 0) writeRef(out.key("scope"), this.scope);
    if (this.search != "") out.key("search").value(this.search);
    if (this.part != 0) out.key("part").value(this.part);
    if (this.previous != "") out.key("previous").value(this.previous);
    if (this.history.length > 0) out.key("history").value(this.history);
    out.close("}");
  }
}

/** An Omission is something that a view leaves out. The view's text says so too. */
export class Omission {
  what: string = "";
  count: i32 = 0;
  /** how to get it */
  hint: string = "";

  read(json: Json): void {
    this.what = json.get("what").to<string>();
    this.count = json.get("count").to<i32>();
    this.hint = json.get("hint").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("what").value(this.what);
    if (this.count != 0) out.key("count").value(this.count);
    if (this.hint != "") out.key("hint").value(this.hint);
    out.close("}");
  }
}

/** DistillReply is the answer to a DistillRequest. */
export class DistillReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  text: string = "";
  /**
   * `refs` lists the refs in Text. If a distiller leaves it empty, the host
   * fills it with the refs that begin a line.
   */
  refs: Ref[] = [];
  omissions: Omission[] = [];

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.text = json.get("text").to<string>();
    this.refs = readRefs(json.get("refs"));
    this.omissions = json.get("omissions").to<Omission[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    out.key("text").value(this.text);
    if (this.refs.length > 0) writeRefs(out.key("refs"), this.refs);
    if (this.omissions.length > 0) out.key("omissions").value(this.omissions);
    out.close("}");
  }
}

/**
 * A Replay asks for no action, but for what the goal checks once Actions of
 * the Of actions of a recorded run have been repeated.
 */
export class Replay {
  actions: i32 = 0;
  of: i32 = 0;
  /** `reads` asks for the steps that read and extract too. */
  reads: bool = false;

  read(json: Json): void {
    this.actions = json.get("actions").to<i32>();
    this.of = json.get("of").to<i32>();
    this.reads = json.get("reads").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("actions").value(this.actions);
    out.key("of").value(this.of);
    if (this.reads) out.key("reads").value(this.reads);
    out.close("}");
  }
}

/** A Clarification is a planner's question, and the user's answer to it. */
export class Clarification {
  question: string = "";
  answer: string = "";

  read(json: Json): void {
    this.question = json.get("question").to<string>();
    this.answer = json.get("answer").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("question").value(this.question);
    out.key("answer").value(this.answer);
    out.close("}");
  }
}

/** PlanRequest asks what to do next. */
export class PlanRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];
  goal: string = "";
  /** `instructions` are the user's additions to the planner's own. */
  instructions: string = "";
  /**
   * `preflight` is set in one request before anything is done, with no page.
   * The host reads nothing of the reply but GiveUp, which refuses the goal, and Prose.
   */
  preflight: bool = false;
  /** `replay` is set only for a planner with Strategy.Script. */
  replay: Replay | null = null;
  tools: Tool[] = [];
  /** URL, Title and View describe the current page. They are page text. */
  url: string = "";
  title: string = "";
  view: string = "";
  /** `loading` reports that a request of the latest action or load still awaits its data. */
  loading: bool = false;
  /** `history` has one step for every call that the planner has made, in order. */
  history: Step[] = [];
  /**
   * `rejection` is the judge's reason, if the last reply was Done and the
   * verdict was not Complete.
   */
  rejection: string = "";
  /** `dialogue` holds the planner's questions to the user so far, with their answers. */
  dialogue: Clarification[] = [];
  /** AnswerSchema, if set, is a JSON Schema that the answer must match. */
  answerSchema: Json = Json.absent();
  /** `stepsLeft` is how many more calls the run's budget allows. */
  stepsLeft: i32 = 0;
  /**
   * `lastTurn` is set when a budget has ended, for a planner that asks a model.
   * No more calls are carried out, so it should answer with what it has.
   */
  lastTurn: bool = false;
  /** `context` is how many tokens a question to the model should take at most. */
  context: i32 = 0;
  /** `screenshots` lists the handles that a question may still use. */
  screenshots: string[] = [];
  /**
   * `background` and Selection are set when the goal is a question in a chat. Background
   * holds the conversation and the user's notes, marked as data. Selection is page text.
   */
  background: string = "";
  selection: string = "";

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
    this.goal = json.get("goal").to<string>();
    this.instructions = json.get("instructions").to<string>();
    this.preflight = json.get("preflight").to<bool>();
    this.replay = json.get("replay").toOptional<Replay>();
    this.tools = json.get("tools").to<Tool[]>();
    this.url = json.get("url").to<string>();
    this.title = json.get("title").to<string>();
    this.view = json.get("view").to<string>();
    this.loading = json.get("loading").to<bool>();
    this.history = json.get("history").to<Step[]>();
    this.rejection = json.get("rejection").to<string>();
    this.dialogue = json.get("dialogue").to<Clarification[]>();
    this.answerSchema = json.get("answer_schema");
    this.stepsLeft = json.get("steps_left").to<i32>();
    this.lastTurn = json.get("last_turn").to<bool>();
    this.context = json.get("context").to<i32>();
    this.screenshots = json.get("screenshots").to<string[]>();
    this.background = json.get("background").to<string>();
    this.selection = json.get("selection").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    out.key("goal").value(this.goal);
    if (this.instructions != "") out.key("instructions").value(this.instructions);
    if (this.preflight) out.key("preflight").value(this.preflight);
    if (this.replay != null) out.key("replay").value(this.replay);
    if (this.tools.length > 0) out.key("tools").value(this.tools);
    if (this.url != "") out.key("url").value(this.url);
    if (this.title != "") out.key("title").value(this.title);
    if (this.view != "") out.key("view").value(this.view);
    if (this.loading) out.key("loading").value(this.loading);
    if (this.history.length > 0) out.key("history").value(this.history);
    if (this.rejection != "") out.key("rejection").value(this.rejection);
    if (this.dialogue.length > 0) out.key("dialogue").value(this.dialogue);
    if (!this.answerSchema.isAbsent) out.key("answer_schema").value(this.answerSchema);
    if (this.stepsLeft != 0) out.key("steps_left").value(this.stepsLeft);
    if (this.lastTurn) out.key("last_turn").value(this.lastTurn);
    if (this.context != 0) out.key("context").value(this.context);
    if (this.screenshots.length > 0) out.key("screenshots").value(this.screenshots);
    if (this.background != "") out.key("background").value(this.background);
    if (this.selection != "") out.key("selection").value(this.selection);
    out.close("}");
  }
}

/** A Condition is a fact about a page that can be checked. */
export class ConditionFields {
  type: ConditionType = "";
  url: string = "";
  text: string = "";

  read(json: Json): void {
    this.type = json.get("type").to<ConditionType>();
    this.url = json.get("url").to<string>();
    this.text = json.get("text").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("type").value(this.type);
    if (this.url != "") out.key("url").value(this.url);
    if (this.text != "") out.key("text").value(this.text);
    out.close("}");
  }
}

/** An Expectation is something that the goal asks to be true, as the planner found it. */
export class Expectation {
  claim: string = "";
  held: bool = false;
  /** Final, if set, must still hold on the final page. */
  final: Condition | null = null;

  read(json: Json): void {
    this.claim = json.get("claim").to<string>();
    this.held = json.get("held").to<bool>();
    this.final = json.get("final").toOptional<Condition>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("claim").value(this.claim);
    out.key("held").value(this.held);
    if (this.final != null) out.key("final").value(this.final);
    out.close("}");
  }
}

/** Done ends a planner's work. Unless it has a Status, it claims that the goal is reached. */
export class Done {
  answer: string = "";
  expectations: Expectation[] = [];
  /** `foreseen` holds the place in the history, from 1, of each action whose error the goal expects. */
  foreseen: i32[] = [];
  /** `notFound` says that the pages lack the answer, so that it needs no source. */
  notFound: bool = false;
  /** `status` admits that the goal is not reached. No judge is asked then. */
  status: Shortfall = "";
  /** `notes` are what the planner wrote down on the way, for the judge. */
  notes: string[] = [];
  /** `visual` says that the planner went by screenshots, so a judge may need one. */
  visual: bool = false;

  read(json: Json): void {
    this.answer = json.get("answer").to<string>();
    this.expectations = json.get("expectations").to<Expectation[]>();
    this.foreseen = json.get("foreseen").to<i32[]>();
    this.notFound = json.get("not_found").to<bool>();
    this.status = json.get("status").to<Shortfall>();
    this.notes = json.get("notes").to<string[]>();
    this.visual = json.get("visual").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.answer != "") out.key("answer").value(this.answer);
    if (this.expectations.length > 0) out.key("expectations").value(this.expectations);
    if (this.foreseen.length > 0) out.key("foreseen").value(this.foreseen);
    if (this.notFound) out.key("not_found").value(this.notFound);
    if (this.status != "") out.key("status").value(this.status);
    if (this.notes.length > 0) out.key("notes").value(this.notes);
    if (this.visual) out.key("visual").value(this.visual);
    out.close("}");
  }
}

/** An Agenda is a planner's list of steps, and how far it has come. */
export class Agenda {
  steps: string[] = [];
  /** `active` indexes the step under way. Those before it are done, unless Failed or Skipped indexes them. */
  active: i32 = 0;
  failed: i32[] = [];
  skipped: i32[] = [];

  read(json: Json): void {
    this.steps = json.get("steps").to<string[]>();
    this.active = json.get("active").to<i32>();
    this.failed = json.get("failed").to<i32[]>();
    this.skipped = json.get("skipped").to<i32[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.steps.length > 0) out.key("steps").value(this.steps);
    if (this.active != 0) out.key("active").value(this.active);
    if (this.failed.length > 0) out.key("failed").value(this.failed);
    if (this.skipped.length > 0) out.key("skipped").value(this.skipped);
    out.close("}");
  }
}

/**
 * PlanReply is the answer to a PlanRequest. Exactly one of Calls, Done,
 * AskUser, HandOff and GiveUp is set.
 */
export class PlanReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  /** `calls` are carried out in order, until one fails. */
  calls: ToolCall[] = [];
  done: Done | null = null;
  /** `askUser` is a question that only the user can answer; see PlanRequest.Dialogue. */
  askUser: string = "";
  /** `handOff` says what a person has to do. */
  handOff: string = "";
  /** `giveUp` says why the goal cannot be reached. */
  giveUp: string = "";
  /**
   * Prose, with GiveUp at preflight, says that the goal is free words, and not
   * steps with a mistake in them. The host may then offer the mode's job instead.
   */
  prose: bool = false;
  /** `thought` and Agenda are shown to a person who watches the run. Thought is a brief reason for the calls. */
  thought: string = "";
  agenda: Agenda | null = null;

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.calls = json.get("calls").to<ToolCall[]>();
    this.done = json.get("done").toOptional<Done>();
    this.askUser = json.get("ask_user").to<string>();
    this.handOff = json.get("hand_off").to<string>();
    this.giveUp = json.get("give_up").to<string>();
    this.prose = json.get("prose").to<bool>();
    this.thought = json.get("thought").to<string>();
    this.agenda = json.get("agenda").toOptional<Agenda>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    if (this.calls.length > 0) out.key("calls").value(this.calls);
    if (this.done != null) out.key("done").value(this.done);
    if (this.askUser != "") out.key("ask_user").value(this.askUser);
    if (this.handOff != "") out.key("hand_off").value(this.handOff);
    if (this.giveUp != "") out.key("give_up").value(this.giveUp);
    if (this.prose) out.key("prose").value(this.prose);
    if (this.thought != "") out.key("thought").value(this.thought);
    if (this.agenda != null) out.key("agenda").value(this.agenda);
    out.close("}");
  }
}

/** An Action is a primitive action with its target resolved. */
export class Action {
  kind: ActionKind = "";
  ref: Ref = 0;
  to: Ref = 0;
  url: string = "";
  text: string = "";
  option: string = "";
  /** such as "Enter" or "Control+a" */
  key: string = "";
  /** up, down, left, right, top or bottom */
  direction: string = "";
  /** pixels to the right */
  dx: i32 = 0;
  /** pixels down */
  dy: i32 = 0;
  double: bool = false;
  newTab: bool = false;
  tab: i32 = 0;
  script: string = "";
  /** one name, or several with a line for each */
  file: string = "";
  accept: bool = false;
  /** right or middle; empty is the left one */
  button: string = "";
  /** the keys that are held, such as "Control+Shift" */
  modifiers: string = "";

  read(json: Json): void {
    this.kind = json.get("kind").to<ActionKind>();
    this.ref = readRef(json.get("ref"));
    this.to = readRef(json.get("to"));
    this.url = json.get("url").to<string>();
    this.text = json.get("text").to<string>();
    this.option = json.get("option").to<string>();
    this.key = json.get("key").to<string>();
    this.direction = json.get("direction").to<string>();
    this.dx = json.get("dx").to<i32>();
    this.dy = json.get("dy").to<i32>();
    this.double = json.get("double").to<bool>();
    this.newTab = json.get("new_tab").to<bool>();
    this.tab = json.get("tab").to<i32>();
    this.script = json.get("script").to<string>();
    this.file = json.get("file").to<string>();
    this.accept = json.get("accept").to<bool>();
    this.button = json.get("button").to<string>();
    this.modifiers = json.get("modifiers").to<string>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("kind").value(this.kind);
    if (this.ref != 0) writeRef(out.key("ref"), this.ref);
    if (this.to != 0) writeRef(out.key("to"), this.to);
    if (this.url != "") out.key("url").value(this.url);
    if (this.text != "") out.key("text").value(this.text);
    if (this.option != "") out.key("option").value(this.option);
    if (this.key != "") out.key("key").value(this.key);
    if (this.direction != "") out.key("direction").value(this.direction);
    if (this.dx != 0) out.key("dx").value(this.dx);
    if (this.dy != 0) out.key("dy").value(this.dy);
    if (this.double) out.key("double").value(this.double);
    if (this.newTab) out.key("new_tab").value(this.newTab);
    if (this.tab != 0) out.key("tab").value(this.tab);
    if (this.script != "") out.key("script").value(this.script);
    if (this.file != "") out.key("file").value(this.file);
    if (this.accept) out.key("accept").value(this.accept);
    if (this.button != "") out.key("button").value(this.button);
    if (this.modifiers != "") out.key("modifiers").value(this.modifiers);
    out.close("}");
  }
}

/**
 * Activity counts what an action started, leaving out what the page was
 * doing anyway.
 */
export class Activity {
  requests: i32 = 0;
  /** of the DOM, visible in the tree or not */
  mutations: i32 = 0;
  /** `scrolled` reports that a scroll action moved the page or a box. */
  scrolled: bool = false;
  /** `failedRequests` counts the page's fetches that got an error status, or no answer. */
  failedRequests: i32 = 0;
  /**
   * `blocked` reports that the host refused something that the page went on to,
   * such as a popup or a download, or said no to its question.
   */
  blocked: bool = false;
  /** `invalidForm` reports that the browser would not send a form, for a field's sake. */
  invalidForm: bool = false;
  /**
   * `readBack` reports that the host read the entered value back from a widget,
   * such as a code editor, where no one node shows it, and found it right.
   */
  readBack: bool = false;
  /** `notices` are things such as a dialog, a popup or a download. */
  notices: string[] = [];
  /** `alerts` are the texts of the page's alert() calls. */
  alerts: string[] = [];
  /** `writes` are the action's own, as they stand when the page has come to rest. */
  writes: Write[] = [];

  read(json: Json): void {
    this.requests = json.get("requests").to<i32>();
    this.mutations = json.get("mutations").to<i32>();
    this.scrolled = json.get("scrolled").to<bool>();
    this.failedRequests = json.get("failed_requests").to<i32>();
    this.blocked = json.get("blocked").to<bool>();
    this.invalidForm = json.get("invalid_form").to<bool>();
    this.readBack = json.get("read_back").to<bool>();
    this.notices = json.get("notices").to<string[]>();
    this.alerts = json.get("alerts").to<string[]>();
    this.writes = json.get("writes").to<Write[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (this.requests != 0) out.key("requests").value(this.requests);
    if (this.mutations != 0) out.key("mutations").value(this.mutations);
    if (this.scrolled) out.key("scrolled").value(this.scrolled);
    if (this.failedRequests != 0) out.key("failed_requests").value(this.failedRequests);
    if (this.blocked) out.key("blocked").value(this.blocked);
    if (this.invalidForm) out.key("invalid_form").value(this.invalidForm);
    if (this.readBack) out.key("read_back").value(this.readBack);
    if (this.notices.length > 0) out.key("notices").value(this.notices);
    if (this.alerts.length > 0) out.key("alerts").value(this.alerts);
    if (this.writes.length > 0) out.key("writes").value(this.writes);
    out.close("}");
  }

  get isSet(): bool {
    return this.requests != 0 || this.mutations != 0 || this.scrolled || this.failedRequests != 0 || this.blocked || this.invalidForm || this.readBack || this.notices.length > 0 || this.alerts.length > 0 || this.writes.length > 0;
  }
}

/**
 * VerifyRequest asks what an action did. Request.Before and Request.Page
 * are partial: the nodes that differ in anything but their box, and their
 * ancestors. If the document was replaced, they have only the alerts and
 * status messages of each.
 */
export class VerifyRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];
  action: Action = new Action();
  postcondition: Condition | null = null;
  activity: Activity = new Activity();

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
    this.action = json.get("action").to<Action>();
    this.postcondition = json.get("postcondition").toOptional<Condition>();
    this.activity = json.get("activity").to<Activity>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    out.key("action").value(this.action);
    if (this.postcondition != null) out.key("postcondition").value(this.postcondition);
    if (this.activity.isSet) out.key("activity").value(this.activity);
    out.close("}");
  }
}

/** VerifyReply is the answer to a VerifyRequest. */
export class VerifyReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  effect: Effect = "";
  /**
   * `satisfied` reports that what the action asked for holds, whether or not
   * anything changed, as when a ticked box is checked.
   */
  satisfied: bool = false;
  /** `changes` says what changed, a line each, with refs. */
  changes: string[] = [];
  /** `errors` are the page's own words on what went wrong, if the action diverged. */
  errors: string[] = [];
  /** `surprise` runs from 0, as expected, to 1. */
  surprise: f64 = 0;

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.effect = json.get("effect").to<Effect>();
    this.satisfied = json.get("satisfied").to<bool>();
    this.changes = json.get("changes").to<string[]>();
    this.errors = json.get("errors").to<string[]>();
    this.surprise = json.get("surprise").to<f64>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    if (this.effect != "") out.key("effect").value(this.effect);
    if (this.satisfied) out.key("satisfied").value(this.satisfied);
    if (this.changes.length > 0) out.key("changes").value(this.changes);
    if (this.errors.length > 0) out.key("errors").value(this.errors);
    if (this.surprise != 0) out.key("surprise").value(this.surprise);
    out.close("}");
  }
}

/** A Visit is some of the text of a page that the run has seen. All of it is page text. */
export class Visit {
  url: string = "";
  title: string = "";
  passages: string[] = [];

  read(json: Json): void {
    this.url = json.get("url").to<string>();
    this.title = json.get("title").to<string>();
    this.passages = json.get("passages").to<string[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("url").value(this.url);
    out.key("title").value(this.title);
    if (this.passages.length > 0) out.key("passages").value(this.passages);
    out.close("}");
  }
}

/** JudgeRequest asks whether the goal is reached. The page is a fresh capture. */
export class JudgeRequest {
  strategy: string = "";
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: Json = Json.absent();
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: Json = Json.absent();
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page | null = null;
  /** `before` is the page before the action, for verify. */
  before: Page | null = null;
  /** `completion` answers the previous reply's Ask.Model. */
  completion: Completion | null = null;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string = "";
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[] = [];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[] = [];
  /** `html` answers Ask.HTML. It is page text. */
  html: string = "";
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[] = [];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[] = [];
  goal: string = "";
  done: Done = new Done();
  history: Step[] = [];
  /** `writes` are all that the run has sent or tried to, the page's own among them. */
  writes: Write[] = [];
  /** URL, Title and View describe the final page. They are page text. */
  url: string = "";
  title: string = "";
  view: string = "";
  /** `visited` holds, for a judge that asks a model, what the run's pages say on the goal and the answer, beyond View. */
  visited: Visit[] = [];
  /** `dialogue` is as in PlanRequest. The user's answers add to the goal. */
  dialogue: Clarification[] = [];
  /** `byModel` reports that the planner asks a model, and so may try another way after a failed step. */
  byModel: bool = false;

  read(json: Json): void {
    this.strategy = json.get("strategy").to<string>();
    this.settings = json.get("settings");
    this.state = json.get("state");
    this.page = json.get("page").toOptional<Page>();
    this.before = json.get("before").toOptional<Page>();
    this.completion = json.get("completion").toOptional<Completion>();
    this.screenshot = json.get("screenshot").to<string>();
    this.completions = json.get("completions").to<Completion[]>();
    this.embeddings = json.get("embeddings").to<Embedding[]>();
    this.html = json.get("html").to<string>();
    this.observations = json.get("observations").to<Observation[]>();
    this.models = json.get("models").to<string[]>();
    this.goal = json.get("goal").to<string>();
    this.done = json.get("done").to<Done>();
    this.history = json.get("history").to<Step[]>();
    this.writes = json.get("writes").to<Write[]>();
    this.url = json.get("url").to<string>();
    this.title = json.get("title").to<string>();
    this.view = json.get("view").to<string>();
    this.visited = json.get("visited").to<Visit[]>();
    this.dialogue = json.get("dialogue").to<Clarification[]>();
    this.byModel = json.get("by_model").to<bool>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    out.key("strategy").value(this.strategy);
    if (!this.settings.isAbsent) out.key("settings").value(this.settings);
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.page != null) out.key("page").value(this.page);
    if (this.before != null) out.key("before").value(this.before);
    if (this.completion != null) out.key("completion").value(this.completion);
    if (this.screenshot != "") out.key("screenshot").value(this.screenshot);
    if (this.completions.length > 0) out.key("completions").value(this.completions);
    if (this.embeddings.length > 0) out.key("embeddings").value(this.embeddings);
    if (this.html != "") out.key("html").value(this.html);
    if (this.observations.length > 0) out.key("observations").value(this.observations);
    if (this.models.length > 0) out.key("models").value(this.models);
    out.key("goal").value(this.goal);
    out.key("done").value(this.done);
    if (this.history.length > 0) out.key("history").value(this.history);
    if (this.writes.length > 0) out.key("writes").value(this.writes);
    if (this.url != "") out.key("url").value(this.url);
    if (this.title != "") out.key("title").value(this.title);
    if (this.view != "") out.key("view").value(this.view);
    if (this.visited.length > 0) out.key("visited").value(this.visited);
    if (this.dialogue.length > 0) out.key("dialogue").value(this.dialogue);
    if (this.byModel) out.key("by_model").value(this.byModel);
    out.close("}");
  }
}

/** JudgeReply is the answer to a JudgeRequest. */
export class JudgeReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: Json = Json.absent();
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask: Ask | null = null;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string = "";
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[] = [];
  verdict: Verdict = "";
  reason: string = "";
  evidence: string[] = [];

  read(json: Json): void {
    this.state = json.get("state");
    this.ask = json.get("ask").toOptional<Ask>();
    this.error = json.get("error").to<string>();
    this.metrics = json.get("metrics").to<Metric[]>();
    this.verdict = json.get("verdict").to<Verdict>();
    this.reason = json.get("reason").to<string>();
    this.evidence = json.get("evidence").to<string[]>();
  }

  write(out: JsonWriter): void {
    out.open("{");
    if (!this.state.isAbsent) out.key("state").value(this.state);
    if (this.ask != null) out.key("ask").value(this.ask);
    if (this.error != "") out.key("error").value(this.error);
    if (this.metrics.length > 0) out.key("metrics").value(this.metrics);
    if (this.verdict != "") out.key("verdict").value(this.verdict);
    if (this.reason != "") out.key("reason").value(this.reason);
    if (this.evidence.length > 0) out.key("evidence").value(this.evidence);
    out.close("}");
  }
}

// Unicode 15.0.0, in runs of four numbers: first, last, stride, value.

// @ts-ignore: decorator
@lazy export const DIGIT: StaticArray<i32> = [
  0x30, 0x39, 1, 1, 0x660, 0x669, 1, 1, 0x6f0, 0x6f9, 1, 1, 0x7c0, 0x7c9, 1, 1, 0x966, 0x96f, 1, 1,
  0x9e6, 0x9ef, 1, 1, 0xa66, 0xa6f, 1, 1, 0xae6, 0xaef, 1, 1, 0xb66, 0xb6f, 1, 1, 0xbe6, 0xbef, 1, 1,
  0xc66, 0xc6f, 1, 1, 0xce6, 0xcef, 1, 1, 0xd66, 0xd6f, 1, 1, 0xde6, 0xdef, 1, 1, 0xe50, 0xe59, 1, 1,
  0xed0, 0xed9, 1, 1, 0xf20, 0xf29, 1, 1, 0x1040, 0x1049, 1, 1, 0x1090, 0x1099, 1, 1, 0x17e0, 0x17e9, 1, 1,
  0x1810, 0x1819, 1, 1, 0x1946, 0x194f, 1, 1, 0x19d0, 0x19d9, 1, 1, 0x1a80, 0x1a89, 1, 1, 0x1a90, 0x1a99, 1, 1,
  0x1b50, 0x1b59, 1, 1, 0x1bb0, 0x1bb9, 1, 1, 0x1c40, 0x1c49, 1, 1, 0x1c50, 0x1c59, 1, 1, 0xa620, 0xa629, 1, 1,
  0xa8d0, 0xa8d9, 1, 1, 0xa900, 0xa909, 1, 1, 0xa9d0, 0xa9d9, 1, 1, 0xa9f0, 0xa9f9, 1, 1, 0xaa50, 0xaa59, 1, 1,
  0xabf0, 0xabf9, 1, 1, 0xff10, 0xff19, 1, 1, 0x104a0, 0x104a9, 1, 1, 0x10d30, 0x10d39, 1, 1, 0x11066, 0x1106f, 1, 1,
  0x110f0, 0x110f9, 1, 1, 0x11136, 0x1113f, 1, 1, 0x111d0, 0x111d9, 1, 1, 0x112f0, 0x112f9, 1, 1, 0x11450, 0x11459, 1, 1,
  0x114d0, 0x114d9, 1, 1, 0x11650, 0x11659, 1, 1, 0x116c0, 0x116c9, 1, 1, 0x11730, 0x11739, 1, 1, 0x118e0, 0x118e9, 1, 1,
  0x11950, 0x11959, 1, 1, 0x11c50, 0x11c59, 1, 1, 0x11d50, 0x11d59, 1, 1, 0x11da0, 0x11da9, 1, 1, 0x11f50, 0x11f59, 1, 1,
  0x16a60, 0x16a69, 1, 1, 0x16ac0, 0x16ac9, 1, 1, 0x16b50, 0x16b59, 1, 1, 0x1d7ce, 0x1d7ff, 1, 1, 0x1e140, 0x1e149, 1, 1,
  0x1e2f0, 0x1e2f9, 1, 1, 0x1e4f0, 0x1e4f9, 1, 1, 0x1e950, 0x1e959, 1, 1, 0x1fbf0, 0x1fbf9, 1, 1,
];

// @ts-ignore: decorator
@lazy export const FORMAT: StaticArray<i32> = [
  0xad, 0xad, 1, 1, 0x600, 0x605, 1, 1, 0x61c, 0x61c, 1, 1, 0x6dd, 0x6dd, 1, 1, 0x70f, 0x70f, 1, 1,
  0x890, 0x891, 1, 1, 0x8e2, 0x8e2, 1, 1, 0x180e, 0x180e, 1, 1, 0x200b, 0x200f, 1, 1, 0x202a, 0x202e, 1, 1,
  0x2060, 0x2064, 1, 1, 0x2066, 0x206f, 1, 1, 0xfeff, 0xfeff, 1, 1, 0xfff9, 0xfffb, 1, 1, 0x110bd, 0x110bd, 1, 1,
  0x110cd, 0x110cd, 1, 1, 0x13430, 0x1343f, 1, 1, 0x1bca0, 0x1bca3, 1, 1, 0x1d173, 0x1d17a, 1, 1, 0xe0001, 0xe0001, 1, 1,
  0xe0020, 0xe007f, 1, 1,
];

// @ts-ignore: decorator
@lazy export const LETTER: StaticArray<i32> = [
  0x41, 0x5a, 1, 1, 0x61, 0x7a, 1, 1, 0xaa, 0xaa, 1, 1, 0xb5, 0xb5, 1, 1, 0xba, 0xba, 1, 1,
  0xc0, 0xd6, 1, 1, 0xd8, 0xf6, 1, 1, 0xf8, 0x2c1, 1, 1, 0x2c6, 0x2d1, 1, 1, 0x2e0, 0x2e4, 1, 1,
  0x2ec, 0x2ee, 2, 1, 0x370, 0x374, 1, 1, 0x376, 0x377, 1, 1, 0x37a, 0x37d, 1, 1, 0x37f, 0x37f, 1, 1,
  0x386, 0x388, 2, 1, 0x389, 0x38a, 1, 1, 0x38c, 0x38e, 2, 1, 0x38f, 0x3a1, 1, 1, 0x3a3, 0x3f5, 1, 1,
  0x3f7, 0x481, 1, 1, 0x48a, 0x52f, 1, 1, 0x531, 0x556, 1, 1, 0x559, 0x559, 1, 1, 0x560, 0x588, 1, 1,
  0x5d0, 0x5ea, 1, 1, 0x5ef, 0x5f2, 1, 1, 0x620, 0x64a, 1, 1, 0x66e, 0x66f, 1, 1, 0x671, 0x6d3, 1, 1,
  0x6d5, 0x6d5, 1, 1, 0x6e5, 0x6e6, 1, 1, 0x6ee, 0x6ef, 1, 1, 0x6fa, 0x6fc, 1, 1, 0x6ff, 0x6ff, 1, 1,
  0x710, 0x712, 2, 1, 0x713, 0x72f, 1, 1, 0x74d, 0x7a5, 1, 1, 0x7b1, 0x7b1, 1, 1, 0x7ca, 0x7ea, 1, 1,
  0x7f4, 0x7f5, 1, 1, 0x7fa, 0x7fa, 1, 1, 0x800, 0x815, 1, 1, 0x81a, 0x81a, 1, 1, 0x824, 0x824, 1, 1,
  0x828, 0x828, 1, 1, 0x840, 0x858, 1, 1, 0x860, 0x86a, 1, 1, 0x870, 0x887, 1, 1, 0x889, 0x88e, 1, 1,
  0x8a0, 0x8c9, 1, 1, 0x904, 0x939, 1, 1, 0x93d, 0x93d, 1, 1, 0x950, 0x950, 1, 1, 0x958, 0x961, 1, 1,
  0x971, 0x980, 1, 1, 0x985, 0x98c, 1, 1, 0x98f, 0x990, 1, 1, 0x993, 0x9a8, 1, 1, 0x9aa, 0x9b0, 1, 1,
  0x9b2, 0x9b2, 1, 1, 0x9b6, 0x9b9, 1, 1, 0x9bd, 0x9bd, 1, 1, 0x9ce, 0x9ce, 1, 1, 0x9dc, 0x9dd, 1, 1,
  0x9df, 0x9e1, 1, 1, 0x9f0, 0x9f1, 1, 1, 0x9fc, 0x9fc, 1, 1, 0xa05, 0xa0a, 1, 1, 0xa0f, 0xa10, 1, 1,
  0xa13, 0xa28, 1, 1, 0xa2a, 0xa30, 1, 1, 0xa32, 0xa33, 1, 1, 0xa35, 0xa36, 1, 1, 0xa38, 0xa39, 1, 1,
  0xa59, 0xa5c, 1, 1, 0xa5e, 0xa5e, 1, 1, 0xa72, 0xa74, 1, 1, 0xa85, 0xa8d, 1, 1, 0xa8f, 0xa91, 1, 1,
  0xa93, 0xaa8, 1, 1, 0xaaa, 0xab0, 1, 1, 0xab2, 0xab3, 1, 1, 0xab5, 0xab9, 1, 1, 0xabd, 0xabd, 1, 1,
  0xad0, 0xad0, 1, 1, 0xae0, 0xae1, 1, 1, 0xaf9, 0xaf9, 1, 1, 0xb05, 0xb0c, 1, 1, 0xb0f, 0xb10, 1, 1,
  0xb13, 0xb28, 1, 1, 0xb2a, 0xb30, 1, 1, 0xb32, 0xb33, 1, 1, 0xb35, 0xb39, 1, 1, 0xb3d, 0xb3d, 1, 1,
  0xb5c, 0xb5d, 1, 1, 0xb5f, 0xb61, 1, 1, 0xb71, 0xb71, 1, 1, 0xb83, 0xb85, 2, 1, 0xb86, 0xb8a, 1, 1,
  0xb8e, 0xb90, 1, 1, 0xb92, 0xb95, 1, 1, 0xb99, 0xb9a, 1, 1, 0xb9c, 0xb9e, 2, 1, 0xb9f, 0xb9f, 1, 1,
  0xba3, 0xba4, 1, 1, 0xba8, 0xbaa, 1, 1, 0xbae, 0xbb9, 1, 1, 0xbd0, 0xbd0, 1, 1, 0xc05, 0xc0c, 1, 1,
  0xc0e, 0xc10, 1, 1, 0xc12, 0xc28, 1, 1, 0xc2a, 0xc39, 1, 1, 0xc3d, 0xc3d, 1, 1, 0xc58, 0xc5a, 1, 1,
  0xc5d, 0xc5d, 1, 1, 0xc60, 0xc61, 1, 1, 0xc80, 0xc80, 1, 1, 0xc85, 0xc8c, 1, 1, 0xc8e, 0xc90, 1, 1,
  0xc92, 0xca8, 1, 1, 0xcaa, 0xcb3, 1, 1, 0xcb5, 0xcb9, 1, 1, 0xcbd, 0xcbd, 1, 1, 0xcdd, 0xcde, 1, 1,
  0xce0, 0xce1, 1, 1, 0xcf1, 0xcf2, 1, 1, 0xd04, 0xd0c, 1, 1, 0xd0e, 0xd10, 1, 1, 0xd12, 0xd3a, 1, 1,
  0xd3d, 0xd3d, 1, 1, 0xd4e, 0xd4e, 1, 1, 0xd54, 0xd56, 1, 1, 0xd5f, 0xd61, 1, 1, 0xd7a, 0xd7f, 1, 1,
  0xd85, 0xd96, 1, 1, 0xd9a, 0xdb1, 1, 1, 0xdb3, 0xdbb, 1, 1, 0xdbd, 0xdbd, 1, 1, 0xdc0, 0xdc6, 1, 1,
  0xe01, 0xe30, 1, 1, 0xe32, 0xe33, 1, 1, 0xe40, 0xe46, 1, 1, 0xe81, 0xe82, 1, 1, 0xe84, 0xe86, 2, 1,
  0xe87, 0xe8a, 1, 1, 0xe8c, 0xea3, 1, 1, 0xea5, 0xea7, 2, 1, 0xea8, 0xeb0, 1, 1, 0xeb2, 0xeb3, 1, 1,
  0xebd, 0xebd, 1, 1, 0xec0, 0xec4, 1, 1, 0xec6, 0xec6, 1, 1, 0xedc, 0xedf, 1, 1, 0xf00, 0xf00, 1, 1,
  0xf40, 0xf47, 1, 1, 0xf49, 0xf6c, 1, 1, 0xf88, 0xf8c, 1, 1, 0x1000, 0x102a, 1, 1, 0x103f, 0x103f, 1, 1,
  0x1050, 0x1055, 1, 1, 0x105a, 0x105d, 1, 1, 0x1061, 0x1061, 1, 1, 0x1065, 0x1066, 1, 1, 0x106e, 0x1070, 1, 1,
  0x1075, 0x1081, 1, 1, 0x108e, 0x108e, 1, 1, 0x10a0, 0x10c5, 1, 1, 0x10c7, 0x10c7, 1, 1, 0x10cd, 0x10cd, 1, 1,
  0x10d0, 0x10fa, 1, 1, 0x10fc, 0x1248, 1, 1, 0x124a, 0x124d, 1, 1, 0x1250, 0x1256, 1, 1, 0x1258, 0x125a, 2, 1,
  0x125b, 0x125d, 1, 1, 0x1260, 0x1288, 1, 1, 0x128a, 0x128d, 1, 1, 0x1290, 0x12b0, 1, 1, 0x12b2, 0x12b5, 1, 1,
  0x12b8, 0x12be, 1, 1, 0x12c0, 0x12c2, 2, 1, 0x12c3, 0x12c5, 1, 1, 0x12c8, 0x12d6, 1, 1, 0x12d8, 0x1310, 1, 1,
  0x1312, 0x1315, 1, 1, 0x1318, 0x135a, 1, 1, 0x1380, 0x138f, 1, 1, 0x13a0, 0x13f5, 1, 1, 0x13f8, 0x13fd, 1, 1,
  0x1401, 0x166c, 1, 1, 0x166f, 0x167f, 1, 1, 0x1681, 0x169a, 1, 1, 0x16a0, 0x16ea, 1, 1, 0x16f1, 0x16f8, 1, 1,
  0x1700, 0x1711, 1, 1, 0x171f, 0x1731, 1, 1, 0x1740, 0x1751, 1, 1, 0x1760, 0x176c, 1, 1, 0x176e, 0x1770, 1, 1,
  0x1780, 0x17b3, 1, 1, 0x17d7, 0x17d7, 1, 1, 0x17dc, 0x17dc, 1, 1, 0x1820, 0x1878, 1, 1, 0x1880, 0x1884, 1, 1,
  0x1887, 0x18a8, 1, 1, 0x18aa, 0x18aa, 1, 1, 0x18b0, 0x18f5, 1, 1, 0x1900, 0x191e, 1, 1, 0x1950, 0x196d, 1, 1,
  0x1970, 0x1974, 1, 1, 0x1980, 0x19ab, 1, 1, 0x19b0, 0x19c9, 1, 1, 0x1a00, 0x1a16, 1, 1, 0x1a20, 0x1a54, 1, 1,
  0x1aa7, 0x1aa7, 1, 1, 0x1b05, 0x1b33, 1, 1, 0x1b45, 0x1b4c, 1, 1, 0x1b83, 0x1ba0, 1, 1, 0x1bae, 0x1baf, 1, 1,
  0x1bba, 0x1be5, 1, 1, 0x1c00, 0x1c23, 1, 1, 0x1c4d, 0x1c4f, 1, 1, 0x1c5a, 0x1c7d, 1, 1, 0x1c80, 0x1c88, 1, 1,
  0x1c90, 0x1cba, 1, 1, 0x1cbd, 0x1cbf, 1, 1, 0x1ce9, 0x1cec, 1, 1, 0x1cee, 0x1cf3, 1, 1, 0x1cf5, 0x1cf6, 1, 1,
  0x1cfa, 0x1cfa, 1, 1, 0x1d00, 0x1dbf, 1, 1, 0x1e00, 0x1f15, 1, 1, 0x1f18, 0x1f1d, 1, 1, 0x1f20, 0x1f45, 1, 1,
  0x1f48, 0x1f4d, 1, 1, 0x1f50, 0x1f57, 1, 1, 0x1f59, 0x1f5f, 2, 1, 0x1f60, 0x1f7d, 1, 1, 0x1f80, 0x1fb4, 1, 1,
  0x1fb6, 0x1fbc, 1, 1, 0x1fbe, 0x1fbe, 1, 1, 0x1fc2, 0x1fc4, 1, 1, 0x1fc6, 0x1fcc, 1, 1, 0x1fd0, 0x1fd3, 1, 1,
  0x1fd6, 0x1fdb, 1, 1, 0x1fe0, 0x1fec, 1, 1, 0x1ff2, 0x1ff4, 1, 1, 0x1ff6, 0x1ffc, 1, 1, 0x2071, 0x2071, 1, 1,
  0x207f, 0x207f, 1, 1, 0x2090, 0x209c, 1, 1, 0x2102, 0x2102, 1, 1, 0x2107, 0x2107, 1, 1, 0x210a, 0x2113, 1, 1,
  0x2115, 0x2115, 1, 1, 0x2119, 0x211d, 1, 1, 0x2124, 0x212a, 2, 1, 0x212b, 0x212d, 1, 1, 0x212f, 0x2139, 1, 1,
  0x213c, 0x213f, 1, 1, 0x2145, 0x2149, 1, 1, 0x214e, 0x214e, 1, 1, 0x2183, 0x2184, 1, 1, 0x2c00, 0x2ce4, 1, 1,
  0x2ceb, 0x2cee, 1, 1, 0x2cf2, 0x2cf3, 1, 1, 0x2d00, 0x2d25, 1, 1, 0x2d27, 0x2d27, 1, 1, 0x2d2d, 0x2d2d, 1, 1,
  0x2d30, 0x2d67, 1, 1, 0x2d6f, 0x2d6f, 1, 1, 0x2d80, 0x2d96, 1, 1, 0x2da0, 0x2da6, 1, 1, 0x2da8, 0x2dae, 1, 1,
  0x2db0, 0x2db6, 1, 1, 0x2db8, 0x2dbe, 1, 1, 0x2dc0, 0x2dc6, 1, 1, 0x2dc8, 0x2dce, 1, 1, 0x2dd0, 0x2dd6, 1, 1,
  0x2dd8, 0x2dde, 1, 1, 0x2e2f, 0x2e2f, 1, 1, 0x3005, 0x3006, 1, 1, 0x3031, 0x3035, 1, 1, 0x303b, 0x303c, 1, 1,
  0x3041, 0x3096, 1, 1, 0x309d, 0x309f, 1, 1, 0x30a1, 0x30fa, 1, 1, 0x30fc, 0x30ff, 1, 1, 0x3105, 0x312f, 1, 1,
  0x3131, 0x318e, 1, 1, 0x31a0, 0x31bf, 1, 1, 0x31f0, 0x31ff, 1, 1, 0x3400, 0x4dbf, 1, 1, 0x4e00, 0xa48c, 1, 1,
  0xa4d0, 0xa4fd, 1, 1, 0xa500, 0xa60c, 1, 1, 0xa610, 0xa61f, 1, 1, 0xa62a, 0xa62b, 1, 1, 0xa640, 0xa66e, 1, 1,
  0xa67f, 0xa69d, 1, 1, 0xa6a0, 0xa6e5, 1, 1, 0xa717, 0xa71f, 1, 1, 0xa722, 0xa788, 1, 1, 0xa78b, 0xa7ca, 1, 1,
  0xa7d0, 0xa7d1, 1, 1, 0xa7d3, 0xa7d5, 2, 1, 0xa7d6, 0xa7d9, 1, 1, 0xa7f2, 0xa801, 1, 1, 0xa803, 0xa805, 1, 1,
  0xa807, 0xa80a, 1, 1, 0xa80c, 0xa822, 1, 1, 0xa840, 0xa873, 1, 1, 0xa882, 0xa8b3, 1, 1, 0xa8f2, 0xa8f7, 1, 1,
  0xa8fb, 0xa8fd, 2, 1, 0xa8fe, 0xa8fe, 1, 1, 0xa90a, 0xa925, 1, 1, 0xa930, 0xa946, 1, 1, 0xa960, 0xa97c, 1, 1,
  0xa984, 0xa9b2, 1, 1, 0xa9cf, 0xa9cf, 1, 1, 0xa9e0, 0xa9e4, 1, 1, 0xa9e6, 0xa9ef, 1, 1, 0xa9fa, 0xa9fe, 1, 1,
  0xaa00, 0xaa28, 1, 1, 0xaa40, 0xaa42, 1, 1, 0xaa44, 0xaa4b, 1, 1, 0xaa60, 0xaa76, 1, 1, 0xaa7a, 0xaa7a, 1, 1,
  0xaa7e, 0xaaaf, 1, 1, 0xaab1, 0xaab1, 1, 1, 0xaab5, 0xaab6, 1, 1, 0xaab9, 0xaabd, 1, 1, 0xaac0, 0xaac2, 2, 1,
  0xaadb, 0xaadd, 1, 1, 0xaae0, 0xaaea, 1, 1, 0xaaf2, 0xaaf4, 1, 1, 0xab01, 0xab06, 1, 1, 0xab09, 0xab0e, 1, 1,
  0xab11, 0xab16, 1, 1, 0xab20, 0xab26, 1, 1, 0xab28, 0xab2e, 1, 1, 0xab30, 0xab5a, 1, 1, 0xab5c, 0xab69, 1, 1,
  0xab70, 0xabe2, 1, 1, 0xac00, 0xd7a3, 1, 1, 0xd7b0, 0xd7c6, 1, 1, 0xd7cb, 0xd7fb, 1, 1, 0xf900, 0xfa6d, 1, 1,
  0xfa70, 0xfad9, 1, 1, 0xfb00, 0xfb06, 1, 1, 0xfb13, 0xfb17, 1, 1, 0xfb1d, 0xfb1f, 2, 1, 0xfb20, 0xfb28, 1, 1,
  0xfb2a, 0xfb36, 1, 1, 0xfb38, 0xfb3c, 1, 1, 0xfb3e, 0xfb40, 2, 1, 0xfb41, 0xfb43, 2, 1, 0xfb44, 0xfb46, 2, 1,
  0xfb47, 0xfbb1, 1, 1, 0xfbd3, 0xfd3d, 1, 1, 0xfd50, 0xfd8f, 1, 1, 0xfd92, 0xfdc7, 1, 1, 0xfdf0, 0xfdfb, 1, 1,
  0xfe70, 0xfe74, 1, 1, 0xfe76, 0xfefc, 1, 1, 0xff21, 0xff3a, 1, 1, 0xff41, 0xff5a, 1, 1, 0xff66, 0xffbe, 1, 1,
  0xffc2, 0xffc7, 1, 1, 0xffca, 0xffcf, 1, 1, 0xffd2, 0xffd7, 1, 1, 0xffda, 0xffdc, 1, 1, 0x10000, 0x1000b, 1, 1,
  0x1000d, 0x10026, 1, 1, 0x10028, 0x1003a, 1, 1, 0x1003c, 0x1003d, 1, 1, 0x1003f, 0x1004d, 1, 1, 0x10050, 0x1005d, 1, 1,
  0x10080, 0x100fa, 1, 1, 0x10280, 0x1029c, 1, 1, 0x102a0, 0x102d0, 1, 1, 0x10300, 0x1031f, 1, 1, 0x1032d, 0x10340, 1, 1,
  0x10342, 0x10349, 1, 1, 0x10350, 0x10375, 1, 1, 0x10380, 0x1039d, 1, 1, 0x103a0, 0x103c3, 1, 1, 0x103c8, 0x103cf, 1, 1,
  0x10400, 0x1049d, 1, 1, 0x104b0, 0x104d3, 1, 1, 0x104d8, 0x104fb, 1, 1, 0x10500, 0x10527, 1, 1, 0x10530, 0x10563, 1, 1,
  0x10570, 0x1057a, 1, 1, 0x1057c, 0x1058a, 1, 1, 0x1058c, 0x10592, 1, 1, 0x10594, 0x10595, 1, 1, 0x10597, 0x105a1, 1, 1,
  0x105a3, 0x105b1, 1, 1, 0x105b3, 0x105b9, 1, 1, 0x105bb, 0x105bc, 1, 1, 0x10600, 0x10736, 1, 1, 0x10740, 0x10755, 1, 1,
  0x10760, 0x10767, 1, 1, 0x10780, 0x10785, 1, 1, 0x10787, 0x107b0, 1, 1, 0x107b2, 0x107ba, 1, 1, 0x10800, 0x10805, 1, 1,
  0x10808, 0x1080a, 2, 1, 0x1080b, 0x10835, 1, 1, 0x10837, 0x10838, 1, 1, 0x1083c, 0x1083c, 1, 1, 0x1083f, 0x10855, 1, 1,
  0x10860, 0x10876, 1, 1, 0x10880, 0x1089e, 1, 1, 0x108e0, 0x108f2, 1, 1, 0x108f4, 0x108f5, 1, 1, 0x10900, 0x10915, 1, 1,
  0x10920, 0x10939, 1, 1, 0x10980, 0x109b7, 1, 1, 0x109be, 0x109bf, 1, 1, 0x10a00, 0x10a00, 1, 1, 0x10a10, 0x10a13, 1, 1,
  0x10a15, 0x10a17, 1, 1, 0x10a19, 0x10a35, 1, 1, 0x10a60, 0x10a7c, 1, 1, 0x10a80, 0x10a9c, 1, 1, 0x10ac0, 0x10ac7, 1, 1,
  0x10ac9, 0x10ae4, 1, 1, 0x10b00, 0x10b35, 1, 1, 0x10b40, 0x10b55, 1, 1, 0x10b60, 0x10b72, 1, 1, 0x10b80, 0x10b91, 1, 1,
  0x10c00, 0x10c48, 1, 1, 0x10c80, 0x10cb2, 1, 1, 0x10cc0, 0x10cf2, 1, 1, 0x10d00, 0x10d23, 1, 1, 0x10e80, 0x10ea9, 1, 1,
  0x10eb0, 0x10eb1, 1, 1, 0x10f00, 0x10f1c, 1, 1, 0x10f27, 0x10f27, 1, 1, 0x10f30, 0x10f45, 1, 1, 0x10f70, 0x10f81, 1, 1,
  0x10fb0, 0x10fc4, 1, 1, 0x10fe0, 0x10ff6, 1, 1, 0x11003, 0x11037, 1, 1, 0x11071, 0x11072, 1, 1, 0x11075, 0x11075, 1, 1,
  0x11083, 0x110af, 1, 1, 0x110d0, 0x110e8, 1, 1, 0x11103, 0x11126, 1, 1, 0x11144, 0x11144, 1, 1, 0x11147, 0x11147, 1, 1,
  0x11150, 0x11172, 1, 1, 0x11176, 0x11176, 1, 1, 0x11183, 0x111b2, 1, 1, 0x111c1, 0x111c4, 1, 1, 0x111da, 0x111dc, 2, 1,
  0x11200, 0x11211, 1, 1, 0x11213, 0x1122b, 1, 1, 0x1123f, 0x11240, 1, 1, 0x11280, 0x11286, 1, 1, 0x11288, 0x1128a, 2, 1,
  0x1128b, 0x1128d, 1, 1, 0x1128f, 0x1129d, 1, 1, 0x1129f, 0x112a8, 1, 1, 0x112b0, 0x112de, 1, 1, 0x11305, 0x1130c, 1, 1,
  0x1130f, 0x11310, 1, 1, 0x11313, 0x11328, 1, 1, 0x1132a, 0x11330, 1, 1, 0x11332, 0x11333, 1, 1, 0x11335, 0x11339, 1, 1,
  0x1133d, 0x1133d, 1, 1, 0x11350, 0x11350, 1, 1, 0x1135d, 0x11361, 1, 1, 0x11400, 0x11434, 1, 1, 0x11447, 0x1144a, 1, 1,
  0x1145f, 0x11461, 1, 1, 0x11480, 0x114af, 1, 1, 0x114c4, 0x114c5, 1, 1, 0x114c7, 0x114c7, 1, 1, 0x11580, 0x115ae, 1, 1,
  0x115d8, 0x115db, 1, 1, 0x11600, 0x1162f, 1, 1, 0x11644, 0x11644, 1, 1, 0x11680, 0x116aa, 1, 1, 0x116b8, 0x116b8, 1, 1,
  0x11700, 0x1171a, 1, 1, 0x11740, 0x11746, 1, 1, 0x11800, 0x1182b, 1, 1, 0x118a0, 0x118df, 1, 1, 0x118ff, 0x11906, 1, 1,
  0x11909, 0x11909, 1, 1, 0x1190c, 0x11913, 1, 1, 0x11915, 0x11916, 1, 1, 0x11918, 0x1192f, 1, 1, 0x1193f, 0x11941, 2, 1,
  0x119a0, 0x119a7, 1, 1, 0x119aa, 0x119d0, 1, 1, 0x119e1, 0x119e3, 2, 1, 0x11a00, 0x11a00, 1, 1, 0x11a0b, 0x11a32, 1, 1,
  0x11a3a, 0x11a3a, 1, 1, 0x11a50, 0x11a50, 1, 1, 0x11a5c, 0x11a89, 1, 1, 0x11a9d, 0x11a9d, 1, 1, 0x11ab0, 0x11af8, 1, 1,
  0x11c00, 0x11c08, 1, 1, 0x11c0a, 0x11c2e, 1, 1, 0x11c40, 0x11c40, 1, 1, 0x11c72, 0x11c8f, 1, 1, 0x11d00, 0x11d06, 1, 1,
  0x11d08, 0x11d09, 1, 1, 0x11d0b, 0x11d30, 1, 1, 0x11d46, 0x11d46, 1, 1, 0x11d60, 0x11d65, 1, 1, 0x11d67, 0x11d68, 1, 1,
  0x11d6a, 0x11d89, 1, 1, 0x11d98, 0x11d98, 1, 1, 0x11ee0, 0x11ef2, 1, 1, 0x11f02, 0x11f04, 2, 1, 0x11f05, 0x11f10, 1, 1,
  0x11f12, 0x11f33, 1, 1, 0x11fb0, 0x11fb0, 1, 1, 0x12000, 0x12399, 1, 1, 0x12480, 0x12543, 1, 1, 0x12f90, 0x12ff0, 1, 1,
  0x13000, 0x1342f, 1, 1, 0x13441, 0x13446, 1, 1, 0x14400, 0x14646, 1, 1, 0x16800, 0x16a38, 1, 1, 0x16a40, 0x16a5e, 1, 1,
  0x16a70, 0x16abe, 1, 1, 0x16ad0, 0x16aed, 1, 1, 0x16b00, 0x16b2f, 1, 1, 0x16b40, 0x16b43, 1, 1, 0x16b63, 0x16b77, 1, 1,
  0x16b7d, 0x16b8f, 1, 1, 0x16e40, 0x16e7f, 1, 1, 0x16f00, 0x16f4a, 1, 1, 0x16f50, 0x16f50, 1, 1, 0x16f93, 0x16f9f, 1, 1,
  0x16fe0, 0x16fe1, 1, 1, 0x16fe3, 0x16fe3, 1, 1, 0x17000, 0x187f7, 1, 1, 0x18800, 0x18cd5, 1, 1, 0x18d00, 0x18d08, 1, 1,
  0x1aff0, 0x1aff3, 1, 1, 0x1aff5, 0x1affb, 1, 1, 0x1affd, 0x1affe, 1, 1, 0x1b000, 0x1b122, 1, 1, 0x1b132, 0x1b132, 1, 1,
  0x1b150, 0x1b152, 1, 1, 0x1b155, 0x1b155, 1, 1, 0x1b164, 0x1b167, 1, 1, 0x1b170, 0x1b2fb, 1, 1, 0x1bc00, 0x1bc6a, 1, 1,
  0x1bc70, 0x1bc7c, 1, 1, 0x1bc80, 0x1bc88, 1, 1, 0x1bc90, 0x1bc99, 1, 1, 0x1d400, 0x1d454, 1, 1, 0x1d456, 0x1d49c, 1, 1,
  0x1d49e, 0x1d49f, 1, 1, 0x1d4a2, 0x1d4a2, 1, 1, 0x1d4a5, 0x1d4a6, 1, 1, 0x1d4a9, 0x1d4ac, 1, 1, 0x1d4ae, 0x1d4b9, 1, 1,
  0x1d4bb, 0x1d4bd, 2, 1, 0x1d4be, 0x1d4c3, 1, 1, 0x1d4c5, 0x1d505, 1, 1, 0x1d507, 0x1d50a, 1, 1, 0x1d50d, 0x1d514, 1, 1,
  0x1d516, 0x1d51c, 1, 1, 0x1d51e, 0x1d539, 1, 1, 0x1d53b, 0x1d53e, 1, 1, 0x1d540, 0x1d544, 1, 1, 0x1d546, 0x1d546, 1, 1,
  0x1d54a, 0x1d550, 1, 1, 0x1d552, 0x1d6a5, 1, 1, 0x1d6a8, 0x1d6c0, 1, 1, 0x1d6c2, 0x1d6da, 1, 1, 0x1d6dc, 0x1d6fa, 1, 1,
  0x1d6fc, 0x1d714, 1, 1, 0x1d716, 0x1d734, 1, 1, 0x1d736, 0x1d74e, 1, 1, 0x1d750, 0x1d76e, 1, 1, 0x1d770, 0x1d788, 1, 1,
  0x1d78a, 0x1d7a8, 1, 1, 0x1d7aa, 0x1d7c2, 1, 1, 0x1d7c4, 0x1d7cb, 1, 1, 0x1df00, 0x1df1e, 1, 1, 0x1df25, 0x1df2a, 1, 1,
  0x1e030, 0x1e06d, 1, 1, 0x1e100, 0x1e12c, 1, 1, 0x1e137, 0x1e13d, 1, 1, 0x1e14e, 0x1e14e, 1, 1, 0x1e290, 0x1e2ad, 1, 1,
  0x1e2c0, 0x1e2eb, 1, 1, 0x1e4d0, 0x1e4eb, 1, 1, 0x1e7e0, 0x1e7e6, 1, 1, 0x1e7e8, 0x1e7eb, 1, 1, 0x1e7ed, 0x1e7ee, 1, 1,
  0x1e7f0, 0x1e7fe, 1, 1, 0x1e800, 0x1e8c4, 1, 1, 0x1e900, 0x1e943, 1, 1, 0x1e94b, 0x1e94b, 1, 1, 0x1ee00, 0x1ee03, 1, 1,
  0x1ee05, 0x1ee1f, 1, 1, 0x1ee21, 0x1ee22, 1, 1, 0x1ee24, 0x1ee24, 1, 1, 0x1ee27, 0x1ee29, 2, 1, 0x1ee2a, 0x1ee32, 1, 1,
  0x1ee34, 0x1ee37, 1, 1, 0x1ee39, 0x1ee3b, 2, 1, 0x1ee42, 0x1ee42, 1, 1, 0x1ee47, 0x1ee4d, 2, 1, 0x1ee4e, 0x1ee4f, 1, 1,
  0x1ee51, 0x1ee52, 1, 1, 0x1ee54, 0x1ee54, 1, 1, 0x1ee57, 0x1ee61, 2, 1, 0x1ee62, 0x1ee64, 2, 1, 0x1ee67, 0x1ee6a, 1, 1,
  0x1ee6c, 0x1ee72, 1, 1, 0x1ee74, 0x1ee77, 1, 1, 0x1ee79, 0x1ee7c, 1, 1, 0x1ee7e, 0x1ee80, 2, 1, 0x1ee81, 0x1ee89, 1, 1,
  0x1ee8b, 0x1ee9b, 1, 1, 0x1eea1, 0x1eea3, 1, 1, 0x1eea5, 0x1eea9, 1, 1, 0x1eeab, 0x1eebb, 1, 1, 0x20000, 0x2a6df, 1, 1,
  0x2a700, 0x2b739, 1, 1, 0x2b740, 0x2b81d, 1, 1, 0x2b820, 0x2cea1, 1, 1, 0x2ceb0, 0x2ebe0, 1, 1, 0x2f800, 0x2fa1d, 1, 1,
  0x30000, 0x3134a, 1, 1, 0x31350, 0x323af, 1, 1,
];

// @ts-ignore: decorator
@lazy export const LOWER: StaticArray<i32> = [
  0x61, 0x7a, 1, 1, 0xb5, 0xb5, 1, 1, 0xdf, 0xf6, 1, 1, 0xf8, 0xff, 1, 1, 0x101, 0x137, 2, 1,
  0x138, 0x148, 2, 1, 0x149, 0x177, 2, 1, 0x17a, 0x17e, 2, 1, 0x17f, 0x180, 1, 1, 0x183, 0x185, 2, 1,
  0x188, 0x188, 1, 1, 0x18c, 0x18d, 1, 1, 0x192, 0x192, 1, 1, 0x195, 0x195, 1, 1, 0x199, 0x19b, 1, 1,
  0x19e, 0x19e, 1, 1, 0x1a1, 0x1a5, 2, 1, 0x1a8, 0x1aa, 2, 1, 0x1ab, 0x1ad, 2, 1, 0x1b0, 0x1b0, 1, 1,
  0x1b4, 0x1b6, 2, 1, 0x1b9, 0x1ba, 1, 1, 0x1bd, 0x1bf, 1, 1, 0x1c6, 0x1c6, 1, 1, 0x1c9, 0x1c9, 1, 1,
  0x1cc, 0x1dc, 2, 1, 0x1dd, 0x1ef, 2, 1, 0x1f0, 0x1f0, 1, 1, 0x1f3, 0x1f5, 2, 1, 0x1f9, 0x233, 2, 1,
  0x234, 0x239, 1, 1, 0x23c, 0x23c, 1, 1, 0x23f, 0x240, 1, 1, 0x242, 0x242, 1, 1, 0x247, 0x24f, 2, 1,
  0x250, 0x293, 1, 1, 0x295, 0x2af, 1, 1, 0x371, 0x373, 2, 1, 0x377, 0x377, 1, 1, 0x37b, 0x37d, 1, 1,
  0x390, 0x390, 1, 1, 0x3ac, 0x3ce, 1, 1, 0x3d0, 0x3d1, 1, 1, 0x3d5, 0x3d7, 1, 1, 0x3d9, 0x3ef, 2, 1,
  0x3f0, 0x3f3, 1, 1, 0x3f5, 0x3f5, 1, 1, 0x3f8, 0x3f8, 1, 1, 0x3fb, 0x3fc, 1, 1, 0x430, 0x45f, 1, 1,
  0x461, 0x481, 2, 1, 0x48b, 0x4bf, 2, 1, 0x4c2, 0x4ce, 2, 1, 0x4cf, 0x52f, 2, 1, 0x560, 0x588, 1, 1,
  0x10d0, 0x10fa, 1, 1, 0x10fd, 0x10ff, 1, 1, 0x13f8, 0x13fd, 1, 1, 0x1c80, 0x1c88, 1, 1, 0x1d00, 0x1d2b, 1, 1,
  0x1d6b, 0x1d77, 1, 1, 0x1d79, 0x1d9a, 1, 1, 0x1e01, 0x1e95, 2, 1, 0x1e96, 0x1e9d, 1, 1, 0x1e9f, 0x1eff, 2, 1,
  0x1f00, 0x1f07, 1, 1, 0x1f10, 0x1f15, 1, 1, 0x1f20, 0x1f27, 1, 1, 0x1f30, 0x1f37, 1, 1, 0x1f40, 0x1f45, 1, 1,
  0x1f50, 0x1f57, 1, 1, 0x1f60, 0x1f67, 1, 1, 0x1f70, 0x1f7d, 1, 1, 0x1f80, 0x1f87, 1, 1, 0x1f90, 0x1f97, 1, 1,
  0x1fa0, 0x1fa7, 1, 1, 0x1fb0, 0x1fb4, 1, 1, 0x1fb6, 0x1fb7, 1, 1, 0x1fbe, 0x1fbe, 1, 1, 0x1fc2, 0x1fc4, 1, 1,
  0x1fc6, 0x1fc7, 1, 1, 0x1fd0, 0x1fd3, 1, 1, 0x1fd6, 0x1fd7, 1, 1, 0x1fe0, 0x1fe7, 1, 1, 0x1ff2, 0x1ff4, 1, 1,
  0x1ff6, 0x1ff7, 1, 1, 0x210a, 0x210a, 1, 1, 0x210e, 0x210f, 1, 1, 0x2113, 0x2113, 1, 1, 0x212f, 0x212f, 1, 1,
  0x2134, 0x2134, 1, 1, 0x2139, 0x2139, 1, 1, 0x213c, 0x213d, 1, 1, 0x2146, 0x2149, 1, 1, 0x214e, 0x214e, 1, 1,
  0x2184, 0x2184, 1, 1, 0x2c30, 0x2c5f, 1, 1, 0x2c61, 0x2c61, 1, 1, 0x2c65, 0x2c66, 1, 1, 0x2c68, 0x2c6c, 2, 1,
  0x2c71, 0x2c73, 2, 1, 0x2c74, 0x2c76, 2, 1, 0x2c77, 0x2c7b, 1, 1, 0x2c81, 0x2ce3, 2, 1, 0x2ce4, 0x2ce4, 1, 1,
  0x2cec, 0x2cee, 2, 1, 0x2cf3, 0x2cf3, 1, 1, 0x2d00, 0x2d25, 1, 1, 0x2d27, 0x2d27, 1, 1, 0x2d2d, 0x2d2d, 1, 1,
  0xa641, 0xa66d, 2, 1, 0xa681, 0xa69b, 2, 1, 0xa723, 0xa72f, 2, 1, 0xa730, 0xa731, 1, 1, 0xa733, 0xa771, 2, 1,
  0xa772, 0xa778, 1, 1, 0xa77a, 0xa77c, 2, 1, 0xa77f, 0xa787, 2, 1, 0xa78c, 0xa78e, 2, 1, 0xa791, 0xa793, 2, 1,
  0xa794, 0xa795, 1, 1, 0xa797, 0xa7a9, 2, 1, 0xa7af, 0xa7af, 1, 1, 0xa7b5, 0xa7c3, 2, 1, 0xa7c8, 0xa7ca, 2, 1,
  0xa7d1, 0xa7d9, 2, 1, 0xa7f6, 0xa7f6, 1, 1, 0xa7fa, 0xa7fa, 1, 1, 0xab30, 0xab5a, 1, 1, 0xab60, 0xab68, 1, 1,
  0xab70, 0xabbf, 1, 1, 0xfb00, 0xfb06, 1, 1, 0xfb13, 0xfb17, 1, 1, 0xff41, 0xff5a, 1, 1, 0x10428, 0x1044f, 1, 1,
  0x104d8, 0x104fb, 1, 1, 0x10597, 0x105a1, 1, 1, 0x105a3, 0x105b1, 1, 1, 0x105b3, 0x105b9, 1, 1, 0x105bb, 0x105bc, 1, 1,
  0x10cc0, 0x10cf2, 1, 1, 0x118c0, 0x118df, 1, 1, 0x16e60, 0x16e7f, 1, 1, 0x1d41a, 0x1d433, 1, 1, 0x1d44e, 0x1d454, 1, 1,
  0x1d456, 0x1d467, 1, 1, 0x1d482, 0x1d49b, 1, 1, 0x1d4b6, 0x1d4b9, 1, 1, 0x1d4bb, 0x1d4bd, 2, 1, 0x1d4be, 0x1d4c3, 1, 1,
  0x1d4c5, 0x1d4cf, 1, 1, 0x1d4ea, 0x1d503, 1, 1, 0x1d51e, 0x1d537, 1, 1, 0x1d552, 0x1d56b, 1, 1, 0x1d586, 0x1d59f, 1, 1,
  0x1d5ba, 0x1d5d3, 1, 1, 0x1d5ee, 0x1d607, 1, 1, 0x1d622, 0x1d63b, 1, 1, 0x1d656, 0x1d66f, 1, 1, 0x1d68a, 0x1d6a5, 1, 1,
  0x1d6c2, 0x1d6da, 1, 1, 0x1d6dc, 0x1d6e1, 1, 1, 0x1d6fc, 0x1d714, 1, 1, 0x1d716, 0x1d71b, 1, 1, 0x1d736, 0x1d74e, 1, 1,
  0x1d750, 0x1d755, 1, 1, 0x1d770, 0x1d788, 1, 1, 0x1d78a, 0x1d78f, 1, 1, 0x1d7aa, 0x1d7c2, 1, 1, 0x1d7c4, 0x1d7c9, 1, 1,
  0x1d7cb, 0x1d7cb, 1, 1, 0x1df00, 0x1df09, 1, 1, 0x1df0b, 0x1df1e, 1, 1, 0x1df25, 0x1df2a, 1, 1, 0x1e922, 0x1e943, 1, 1,
];

// @ts-ignore: decorator
@lazy export const SPACE: StaticArray<i32> = [
  0x9, 0xd, 1, 1, 0x20, 0x20, 1, 1, 0x85, 0x85, 1, 1, 0xa0, 0xa0, 1, 1, 0x1680, 0x1680, 1, 1,
  0x2000, 0x200a, 1, 1, 0x2028, 0x2029, 1, 1, 0x202f, 0x202f, 1, 1, 0x205f, 0x205f, 1, 1, 0x3000, 0x3000, 1, 1,
];

// @ts-ignore: decorator
@lazy export const UPPER: StaticArray<i32> = [
  0x41, 0x5a, 1, 1, 0xc0, 0xd6, 1, 1, 0xd8, 0xde, 1, 1, 0x100, 0x136, 2, 1, 0x139, 0x147, 2, 1,
  0x14a, 0x178, 2, 1, 0x179, 0x17d, 2, 1, 0x181, 0x182, 1, 1, 0x184, 0x186, 2, 1, 0x187, 0x189, 2, 1,
  0x18a, 0x18b, 1, 1, 0x18e, 0x191, 1, 1, 0x193, 0x194, 1, 1, 0x196, 0x198, 1, 1, 0x19c, 0x19d, 1, 1,
  0x19f, 0x1a0, 1, 1, 0x1a2, 0x1a6, 2, 1, 0x1a7, 0x1a9, 2, 1, 0x1ac, 0x1ae, 2, 1, 0x1af, 0x1b1, 2, 1,
  0x1b2, 0x1b3, 1, 1, 0x1b5, 0x1b7, 2, 1, 0x1b8, 0x1b8, 1, 1, 0x1bc, 0x1bc, 1, 1, 0x1c4, 0x1c4, 1, 1,
  0x1c7, 0x1c7, 1, 1, 0x1ca, 0x1ca, 1, 1, 0x1cd, 0x1db, 2, 1, 0x1de, 0x1ee, 2, 1, 0x1f1, 0x1f1, 1, 1,
  0x1f4, 0x1f6, 2, 1, 0x1f7, 0x1f8, 1, 1, 0x1fa, 0x232, 2, 1, 0x23a, 0x23b, 1, 1, 0x23d, 0x23e, 1, 1,
  0x241, 0x243, 2, 1, 0x244, 0x246, 1, 1, 0x248, 0x24e, 2, 1, 0x370, 0x372, 2, 1, 0x376, 0x376, 1, 1,
  0x37f, 0x37f, 1, 1, 0x386, 0x388, 2, 1, 0x389, 0x38a, 1, 1, 0x38c, 0x38e, 2, 1, 0x38f, 0x391, 2, 1,
  0x392, 0x3a1, 1, 1, 0x3a3, 0x3ab, 1, 1, 0x3cf, 0x3cf, 1, 1, 0x3d2, 0x3d4, 1, 1, 0x3d8, 0x3ee, 2, 1,
  0x3f4, 0x3f4, 1, 1, 0x3f7, 0x3f9, 2, 1, 0x3fa, 0x3fa, 1, 1, 0x3fd, 0x42f, 1, 1, 0x460, 0x480, 2, 1,
  0x48a, 0x4c0, 2, 1, 0x4c1, 0x4cd, 2, 1, 0x4d0, 0x52e, 2, 1, 0x531, 0x556, 1, 1, 0x10a0, 0x10c5, 1, 1,
  0x10c7, 0x10c7, 1, 1, 0x10cd, 0x10cd, 1, 1, 0x13a0, 0x13f5, 1, 1, 0x1c90, 0x1cba, 1, 1, 0x1cbd, 0x1cbf, 1, 1,
  0x1e00, 0x1e94, 2, 1, 0x1e9e, 0x1efe, 2, 1, 0x1f08, 0x1f0f, 1, 1, 0x1f18, 0x1f1d, 1, 1, 0x1f28, 0x1f2f, 1, 1,
  0x1f38, 0x1f3f, 1, 1, 0x1f48, 0x1f4d, 1, 1, 0x1f59, 0x1f5f, 2, 1, 0x1f68, 0x1f6f, 1, 1, 0x1fb8, 0x1fbb, 1, 1,
  0x1fc8, 0x1fcb, 1, 1, 0x1fd8, 0x1fdb, 1, 1, 0x1fe8, 0x1fec, 1, 1, 0x1ff8, 0x1ffb, 1, 1, 0x2102, 0x2102, 1, 1,
  0x2107, 0x2107, 1, 1, 0x210b, 0x210d, 1, 1, 0x2110, 0x2112, 1, 1, 0x2115, 0x2115, 1, 1, 0x2119, 0x211d, 1, 1,
  0x2124, 0x212a, 2, 1, 0x212b, 0x212d, 1, 1, 0x2130, 0x2133, 1, 1, 0x213e, 0x213f, 1, 1, 0x2145, 0x2145, 1, 1,
  0x2183, 0x2183, 1, 1, 0x2c00, 0x2c2f, 1, 1, 0x2c60, 0x2c62, 2, 1, 0x2c63, 0x2c64, 1, 1, 0x2c67, 0x2c6d, 2, 1,
  0x2c6e, 0x2c70, 1, 1, 0x2c72, 0x2c72, 1, 1, 0x2c75, 0x2c75, 1, 1, 0x2c7e, 0x2c80, 1, 1, 0x2c82, 0x2ce2, 2, 1,
  0x2ceb, 0x2ced, 2, 1, 0x2cf2, 0x2cf2, 1, 1, 0xa640, 0xa66c, 2, 1, 0xa680, 0xa69a, 2, 1, 0xa722, 0xa72e, 2, 1,
  0xa732, 0xa76e, 2, 1, 0xa779, 0xa77d, 2, 1, 0xa77e, 0xa786, 2, 1, 0xa78b, 0xa78d, 2, 1, 0xa790, 0xa792, 2, 1,
  0xa796, 0xa7aa, 2, 1, 0xa7ab, 0xa7ae, 1, 1, 0xa7b0, 0xa7b4, 1, 1, 0xa7b6, 0xa7c4, 2, 1, 0xa7c5, 0xa7c7, 1, 1,
  0xa7c9, 0xa7c9, 1, 1, 0xa7d0, 0xa7d0, 1, 1, 0xa7d6, 0xa7d8, 2, 1, 0xa7f5, 0xa7f5, 1, 1, 0xff21, 0xff3a, 1, 1,
  0x10400, 0x10427, 1, 1, 0x104b0, 0x104d3, 1, 1, 0x10570, 0x1057a, 1, 1, 0x1057c, 0x1058a, 1, 1, 0x1058c, 0x10592, 1, 1,
  0x10594, 0x10595, 1, 1, 0x10c80, 0x10cb2, 1, 1, 0x118a0, 0x118bf, 1, 1, 0x16e40, 0x16e5f, 1, 1, 0x1d400, 0x1d419, 1, 1,
  0x1d434, 0x1d44d, 1, 1, 0x1d468, 0x1d481, 1, 1, 0x1d49c, 0x1d49e, 2, 1, 0x1d49f, 0x1d49f, 1, 1, 0x1d4a2, 0x1d4a2, 1, 1,
  0x1d4a5, 0x1d4a6, 1, 1, 0x1d4a9, 0x1d4ac, 1, 1, 0x1d4ae, 0x1d4b5, 1, 1, 0x1d4d0, 0x1d4e9, 1, 1, 0x1d504, 0x1d505, 1, 1,
  0x1d507, 0x1d50a, 1, 1, 0x1d50d, 0x1d514, 1, 1, 0x1d516, 0x1d51c, 1, 1, 0x1d538, 0x1d539, 1, 1, 0x1d53b, 0x1d53e, 1, 1,
  0x1d540, 0x1d544, 1, 1, 0x1d546, 0x1d546, 1, 1, 0x1d54a, 0x1d550, 1, 1, 0x1d56c, 0x1d585, 1, 1, 0x1d5a0, 0x1d5b9, 1, 1,
  0x1d5d4, 0x1d5ed, 1, 1, 0x1d608, 0x1d621, 1, 1, 0x1d63c, 0x1d655, 1, 1, 0x1d670, 0x1d689, 1, 1, 0x1d6a8, 0x1d6c0, 1, 1,
  0x1d6e2, 0x1d6fa, 1, 1, 0x1d71c, 0x1d734, 1, 1, 0x1d756, 0x1d76e, 1, 1, 0x1d790, 0x1d7a8, 1, 1, 0x1d7ca, 0x1d7ca, 1, 1,
  0x1e900, 0x1e921, 1, 1,
];

// @ts-ignore: decorator
@lazy export const TO_LOWER: StaticArray<i32> = [
  0x41, 0x5a, 1, 32, 0xc0, 0xd6, 1, 32, 0xd8, 0xde, 1, 32, 0x100, 0x12e, 2, 1, 0x130, 0x130, 1, -199,
  0x132, 0x136, 2, 1, 0x139, 0x147, 2, 1, 0x14a, 0x176, 2, 1, 0x178, 0x178, 1, -121, 0x179, 0x17d, 2, 1,
  0x181, 0x181, 1, 210, 0x182, 0x184, 2, 1, 0x186, 0x186, 1, 206, 0x187, 0x187, 1, 1, 0x189, 0x18a, 1, 205,
  0x18b, 0x18b, 1, 1, 0x18e, 0x18e, 1, 79, 0x18f, 0x18f, 1, 202, 0x190, 0x190, 1, 203, 0x191, 0x191, 1, 1,
  0x193, 0x193, 1, 205, 0x194, 0x194, 1, 207, 0x196, 0x196, 1, 211, 0x197, 0x197, 1, 209, 0x198, 0x198, 1, 1,
  0x19c, 0x19c, 1, 211, 0x19d, 0x19d, 1, 213, 0x19f, 0x19f, 1, 214, 0x1a0, 0x1a4, 2, 1, 0x1a6, 0x1a6, 1, 218,
  0x1a7, 0x1a7, 1, 1, 0x1a9, 0x1a9, 1, 218, 0x1ac, 0x1ac, 1, 1, 0x1ae, 0x1ae, 1, 218, 0x1af, 0x1af, 1, 1,
  0x1b1, 0x1b2, 1, 217, 0x1b3, 0x1b5, 2, 1, 0x1b7, 0x1b7, 1, 219, 0x1b8, 0x1b8, 1, 1, 0x1bc, 0x1bc, 1, 1,
  0x1c4, 0x1c4, 1, 2, 0x1c5, 0x1c5, 1, 1, 0x1c7, 0x1c7, 1, 2, 0x1c8, 0x1c8, 1, 1, 0x1ca, 0x1ca, 1, 2,
  0x1cb, 0x1db, 2, 1, 0x1de, 0x1ee, 2, 1, 0x1f1, 0x1f1, 1, 2, 0x1f2, 0x1f4, 2, 1, 0x1f6, 0x1f6, 1, -97,
  0x1f7, 0x1f7, 1, -56, 0x1f8, 0x21e, 2, 1, 0x220, 0x220, 1, -130, 0x222, 0x232, 2, 1, 0x23a, 0x23a, 1, 10795,
  0x23b, 0x23b, 1, 1, 0x23d, 0x23d, 1, -163, 0x23e, 0x23e, 1, 10792, 0x241, 0x241, 1, 1, 0x243, 0x243, 1, -195,
  0x244, 0x244, 1, 69, 0x245, 0x245, 1, 71, 0x246, 0x24e, 2, 1, 0x370, 0x372, 2, 1, 0x376, 0x376, 1, 1,
  0x37f, 0x37f, 1, 116, 0x386, 0x386, 1, 38, 0x388, 0x38a, 1, 37, 0x38c, 0x38c, 1, 64, 0x38e, 0x38f, 1, 63,
  0x391, 0x3a1, 1, 32, 0x3a3, 0x3ab, 1, 32, 0x3cf, 0x3cf, 1, 8, 0x3d8, 0x3ee, 2, 1, 0x3f4, 0x3f4, 1, -60,
  0x3f7, 0x3f7, 1, 1, 0x3f9, 0x3f9, 1, -7, 0x3fa, 0x3fa, 1, 1, 0x3fd, 0x3ff, 1, -130, 0x400, 0x40f, 1, 80,
  0x410, 0x42f, 1, 32, 0x460, 0x480, 2, 1, 0x48a, 0x4be, 2, 1, 0x4c0, 0x4c0, 1, 15, 0x4c1, 0x4cd, 2, 1,
  0x4d0, 0x52e, 2, 1, 0x531, 0x556, 1, 48, 0x10a0, 0x10c5, 1, 7264, 0x10c7, 0x10c7, 1, 7264, 0x10cd, 0x10cd, 1, 7264,
  0x13a0, 0x13ef, 1, 38864, 0x13f0, 0x13f5, 1, 8, 0x1c90, 0x1cba, 1, -3008, 0x1cbd, 0x1cbf, 1, -3008, 0x1e00, 0x1e94, 2, 1,
  0x1e9e, 0x1e9e, 1, -7615, 0x1ea0, 0x1efe, 2, 1, 0x1f08, 0x1f0f, 1, -8, 0x1f18, 0x1f1d, 1, -8, 0x1f28, 0x1f2f, 1, -8,
  0x1f38, 0x1f3f, 1, -8, 0x1f48, 0x1f4d, 1, -8, 0x1f59, 0x1f5f, 2, -8, 0x1f68, 0x1f6f, 1, -8, 0x1f88, 0x1f8f, 1, -8,
  0x1f98, 0x1f9f, 1, -8, 0x1fa8, 0x1faf, 1, -8, 0x1fb8, 0x1fb9, 1, -8, 0x1fba, 0x1fbb, 1, -74, 0x1fbc, 0x1fbc, 1, -9,
  0x1fc8, 0x1fcb, 1, -86, 0x1fcc, 0x1fcc, 1, -9, 0x1fd8, 0x1fd9, 1, -8, 0x1fda, 0x1fdb, 1, -100, 0x1fe8, 0x1fe9, 1, -8,
  0x1fea, 0x1feb, 1, -112, 0x1fec, 0x1fec, 1, -7, 0x1ff8, 0x1ff9, 1, -128, 0x1ffa, 0x1ffb, 1, -126, 0x1ffc, 0x1ffc, 1, -9,
  0x2126, 0x2126, 1, -7517, 0x212a, 0x212a, 1, -8383, 0x212b, 0x212b, 1, -8262, 0x2132, 0x2132, 1, 28, 0x2160, 0x216f, 1, 16,
  0x2183, 0x2183, 1, 1, 0x24b6, 0x24cf, 1, 26, 0x2c00, 0x2c2f, 1, 48, 0x2c60, 0x2c60, 1, 1, 0x2c62, 0x2c62, 1, -10743,
  0x2c63, 0x2c63, 1, -3814, 0x2c64, 0x2c64, 1, -10727, 0x2c67, 0x2c6b, 2, 1, 0x2c6d, 0x2c6d, 1, -10780, 0x2c6e, 0x2c6e, 1, -10749,
  0x2c6f, 0x2c6f, 1, -10783, 0x2c70, 0x2c70, 1, -10782, 0x2c72, 0x2c72, 1, 1, 0x2c75, 0x2c75, 1, 1, 0x2c7e, 0x2c7f, 1, -10815,
  0x2c80, 0x2ce2, 2, 1, 0x2ceb, 0x2ced, 2, 1, 0x2cf2, 0x2cf2, 1, 1, 0xa640, 0xa66c, 2, 1, 0xa680, 0xa69a, 2, 1,
  0xa722, 0xa72e, 2, 1, 0xa732, 0xa76e, 2, 1, 0xa779, 0xa77b, 2, 1, 0xa77d, 0xa77d, 1, -35332, 0xa77e, 0xa786, 2, 1,
  0xa78b, 0xa78b, 1, 1, 0xa78d, 0xa78d, 1, -42280, 0xa790, 0xa792, 2, 1, 0xa796, 0xa7a8, 2, 1, 0xa7aa, 0xa7aa, 1, -42308,
  0xa7ab, 0xa7ab, 1, -42319, 0xa7ac, 0xa7ac, 1, -42315, 0xa7ad, 0xa7ad, 1, -42305, 0xa7ae, 0xa7ae, 1, -42308, 0xa7b0, 0xa7b0, 1, -42258,
  0xa7b1, 0xa7b1, 1, -42282, 0xa7b2, 0xa7b2, 1, -42261, 0xa7b3, 0xa7b3, 1, 928, 0xa7b4, 0xa7c2, 2, 1, 0xa7c4, 0xa7c4, 1, -48,
  0xa7c5, 0xa7c5, 1, -42307, 0xa7c6, 0xa7c6, 1, -35384, 0xa7c7, 0xa7c9, 2, 1, 0xa7d0, 0xa7d0, 1, 1, 0xa7d6, 0xa7d8, 2, 1,
  0xa7f5, 0xa7f5, 1, 1, 0xff21, 0xff3a, 1, 32, 0x10400, 0x10427, 1, 40, 0x104b0, 0x104d3, 1, 40, 0x10570, 0x1057a, 1, 39,
  0x1057c, 0x1058a, 1, 39, 0x1058c, 0x10592, 1, 39, 0x10594, 0x10595, 1, 39, 0x10c80, 0x10cb2, 1, 64, 0x118a0, 0x118bf, 1, 32,
  0x16e40, 0x16e5f, 1, 32, 0x1e900, 0x1e921, 1, 34,
];
