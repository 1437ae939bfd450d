// Code generated from the types of the Go package sdk by internal/contract/gen. DO NOT EDIT.

import type { Node, Page } from "./page.js";

/** The name of a node, such as "@e3". The empty text is no node. */
export type Ref = string;

/** A value in which any field may be left out, as in a reply. */
export type Draft<T> = T extends Page | Node | ReadonlySet<unknown>
  ? T
  : T extends (infer Item)[]
    ? Draft<Item>[]
    : T extends object
      ? { [Key in keyof T]?: Draft<T[Key]> }
      : T;

/** An Encoding says how requests and replies cross into and out of a module. */
export type Encoding =
  | "json" // JSON is one JSON document, pages included, as Extism input and output.
  | "packed" // Packed is a frame (see AppendFrame) on standard input, after its length in four little-endian bytes, and a JSON reply on standard output.

/** A Role is one of the six decisions that the host leaves to a plugin. */
export type Role =
  | "settle"
  | "inject"
  | "distill"
  | "plan"
  | "verify"
  | "judge"

/**
 * An ActionKind is one of the primitive things that the host can do. Every
 * tool, of every vocabulary, is lowered to one.
 */
export type ActionKind =
  | "navigate" // URL, NewTab
  | "back"
  | "forward"
  | "reload"
  | "click" // Ref, Double, Button, Modifiers
  | "fill" // Ref, Text: replaces the value
  | "type" // Ref, Text: key by key, after the value
  | "select" // Ref, Option
  | "check" // Ref
  | "uncheck" // Ref
  | "press" // Key; Ref is the element that gets it, if any has the focus
  | "hover" // Ref
  | "focus" // Ref
  | "scroll" // Direction or DX and DY, Ref (optional); with none of the three, Ref is brought into view
  | "drag" // Ref, To
  | "dialog" // Accept, Text: answers the page's confirm() or prompt(), whose node is Ref
  | "evaluate" // These two are off until the user turns them on. Script
  | "upload" // Ref, File
  | "tab_new" // a blank one; with a URL it is a Navigate
  | "tab_switch" // Tab
  | "tab_close" // Tab, or zero for the active one
  | "close" // every tab, with the cookies
  | "wait"
  | "read" // anything that only looks at the page
  | "screenshot"

/** A WorkKind is a kind of Work. */
export type WorkKind =
  | "request" // no answer yet
  | "response" // an answer whose body is still arriving
  | "message" // sent to a socket, worker or frame, which may not answer
  | "timer" // a timeout or an animation frame
  | "interval" // a timer that repeats until it is cleared
  | "load" // a parsed document's images and the like, before its load event
  | "animation" // one that has an end
  | "frame" // a child frame's document

/** A Speaker is the author of a Message. */
export type Speaker =
  | "user"
  | "assistant"
  | "tool"

/** A Picture is a kind of screenshot. */
export type Picture =
  | "plain"
  | "marked" // with each control's ref drawn on it

/** A SettleStatus is settle's decision. */
export type SettleStatus =
  | "settled"
  | "wait"
  | "gave_up"

/** A FailureCode names a kind of Failure. */
export type FailureCode =
  | "bad_call" // an unknown tool, or wrong arguments
  | "unknown_ref" // the host never gave out this ref
  | "stale" // the element is gone, and nothing took its place
  | "not_found" // no such option, selector match or tab
  | "not_visible" // it has no box that can be brought into view
  | "covered" // something else would get the click
  | "disabled" // disabled or read-only
  | "wrong_element" // such as fill on a button
  | "rejected" // the page did not take the value or state
  | "timeout" // what was waited for did not come
  | "load_failed" // the page could not be loaded
  | "blocked" // the guard forbids it
  | "denied" // the person said no
  | "skipped" // an earlier call of the same reply failed
  | "outcome_unknown" // it may have happened; never repeat it

/** An Effect is verify's decision. */
export type Effect =
  | "changed"
  | "no_effect"
  | "diverged" // something happened, but not what was asked for

/** A WriteOutcome says how far a Write got. */
export type WriteOutcome =
  | "held" // it has not left, and awaits approval
  | "refused" // it never left
  | "sent" // a message on a WebSocket, which gets no status
  | "no_answer" // it left, and no answer has come
  | "answered" // see its Status

/** A ConditionType is a kind of Condition. */
export type ConditionType =
  | "url_equals" // URL
  | "url_contains" // URL
  | "title_contains" // Text
  | "text_contains" // Text: see Page.Shows
  | "text_absent" // Text

/** A Shortfall says why an answer is not a whole one. */
export type Shortfall =
  | "partial" // a part of the goal is reached
  | "impossible" // the goal cannot be reached, and the answer says why

/** A Verdict is the judge's decision. Only Complete is success. */
export type Verdict =
  | "complete"
  | "incomplete"
  | "uncertain"

/** A fact about a node. */
export type State =
  | "interactive" // a control, by its role or because it is Clickable or Editable
  | "clickable" // no control's role, but a click listener, a tabindex or a pointer cursor
  | "editable" // takes text
  | "multiline" // Enter makes a new line
  | "sensitive" // a password, card or one-time-code field; its Value is masked
  | "submits" // a click on it, or Enter in it, submits its form
  | "draggable"
  | "scrollable" // a box with more content than it shows
  | "disabled"
  | "readonly"
  | "required"
  | "invalid"
  | "checked"
  | "mixed"
  | "selected"
  | "pressed"
  | "expanded"
  | "collapsed"
  | "focused"
  | "busy"
  | "modal"
  | "inert" // behind a modal dialog, or marked inert
  | "unseen" // rendered, but not so that a person could see it: transparent, clipped, tiny or off the page
  | "inline" // flows in a line with its neighbours, as text and most links do
  | "ambient" // last changed by the page's own polling or clock, not by an action

/** A Strategy is one way to fill a role. */
export interface Strategy {
  role: Role | "";
  name: string;
  summary: string;
  /** `settings` is an object that holds every setting with its default. */
  settings: any;
  /** `model` is set by a strategy that may ask a model. */
  model: boolean;
  /**
   * `wholePage` has the whole tree sent with every request, which saves the
   * round trip of Ask.Page.
   */
  wholePage: boolean;
  /**
   * `preflight` has a planner shown the goal before anything is done; see
   * PlanRequest.Preflight.
   */
  preflight: boolean;
  /**
   * `script` is set by a planner that reads the goal as a list of steps in a grammar
   * of its own, calls only the native tools, and answers with what they return.
   * The host then withholds the goal's texts to type until their fields are known,
   * does not make it quote sources, and asks it to check replays.
   */
  script: boolean;
  /**
   * `omit` lists bulky fields of the request that the strategy never reads,
   * which the host then leaves out: "view", "tools" or "previous".
   */
  omit: string[];
  /** `history` has a distiller sent the run's steps so far. */
  history: boolean;
  /**
   * `observations` has the host keep the view and a screenshot after each step,
   * for the Ask.Observations of a judge or a planner.
   */
  observations: boolean;
}

/** A Manifest is what a module says about itself. */
export interface Manifest {
  contract: number;
  /** default JSON */
  encoding: Encoding | "";
  strategies: Strategy[];
}

/** A Box is a rectangle, in CSS pixels. */
export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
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
export interface NodeFields {
  ref: Ref;
  /** `parent` is an index into Page.Nodes, or -1 for the root. */
  parent: number;
  /** `role` is the ARIA role, "generic" if there is none, "text", "label" or "iframe". */
  role: string;
  /** `name` is the accessible name. A Clickable with none is named by its text. */
  name: string;
  /** `value` is a field's text, a slider's number or a select's chosen labels. */
  value: string;
  tag: string;
  states: ReadonlySet<State>;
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
  attrs: Record<string, string>;
  /** `box` is in the page's coordinates. A run has that of its parent. */
  box: Box;
  /** `frame` is an index into Page.Frames. */
  frame: number;
}

/**
 * A Page is one capture of a tab, with its frames and shadow trees in place.
 * It holds what is rendered: nothing under display:none or visibility:hidden,
 * except the options of a select.
 */
export interface PageFields {
  url: string;
  title: string;
  /** `tab` numbers the session's tabs, and Document its documents, from 1. */
  tab: number;
  document: number;
  /** `status` is the document's HTTP status, or zero if it has none. */
  status: number;
  /** `viewport` is the part of the page that is on screen. */
  viewport: Box;
  /** `errors` counts the tab's console errors and uncaught exceptions so far. */
  errors: number;
  /** `cut` says why the capture stops short of the whole page, if it does. */
  cut: string;
  /** `partial` reports that Nodes holds only the part that the role needs. */
  partial: boolean;
  /** `frames` holds the URL of each frame. The first is the page's own. */
  frames: string[];
  /**
   * `nodes` is the tree in document order, each node before its children. The
   * first is the root, with the role "document" and the title as its name.
   */
  nodes: Node[];
}

/**
 * A ToolCall is a proposal to use a tool. The host checks it, and the guard
 * rules on it, before anything happens.
 */
export interface ToolCall {
  /** the planner's own; it comes back in the history */
  id: string;
  name: string;
  /** an object */
  arguments: any;
}

/** Usage counts a model's tokens. */
export interface Usage {
  /** the whole prompt */
  input: number;
  /** the part of Input read from the provider's cache */
  cached: number;
  output: number;
}

/** An Alternative is a token that a model might have chosen. */
export interface Alternative {
  token: string;
  logprob: number;
}

/** A Token is one of a reply's, with the natural logarithm of its probability. */
export interface Token {
  token: string;
  logprob: number;
  /** `topLogprobs` holds the likeliest tokens at its place. */
  topLogprobs: Alternative[];
}

/**
 * A Completion is a model's reply. Calls that the model wrote as
 * `ToolCall: {...}` text are in Calls, and no longer in Text.
 */
export interface Completion {
  text: string;
  calls: ToolCall[];
  /**
   * `malformed` says what was wrong with a tool call that could not be read.
   * That call is not in Calls. Or it says how Text fails to match Question.Schema.
   */
  malformed: string;
  /** `cutOff` reports that the reply ended at the token limit. */
  cutOff: boolean;
  /** `limit` is that limit, in tokens. It is set with CutOff. */
  limit: number;
  /**
   * `reasoning` is opaque: what the provider needs back with this reply, such
   * as its thinking blocks. Copy it unchanged to Message.Reasoning.
   */
  reasoning: string;
  /**
   * `fallback` is set when tool calls went another way than the configured
   * one, or the server lacks something that the question asks for. It says what, and why.
   */
  fallback: string;
  usage: Usage;
  /** `model` is the model that answered, with its version, as its server names it. */
  model: string;
  /** `logprobs` holds the reply's tokens, if the question asks for them and the server gives them. */
  logprobs: Token[];
}

/** An Embedding is a text as a model's vector. */
export interface Embedding {
  vector: number[];
}

/** An Observation is the page between two steps of a run. Its texts are page text. */
export interface Observation {
  /** `step` counts the steps of the history before it. */
  step: number;
  url: string;
  title: string;
  view: string;
  /** `screenshot` is a handle for Message.Images. It is empty if no picture could be taken. */
  screenshot: string;
}

/** Work is one unfinished thing. */
export interface Work {
  kind: WorkKind | "";
  /** `ageMs` is the time since it began. */
  ageMs: number;
  /** `durationMs` is a timer's delay or an animation's length. */
  durationMs: number;
  /**
   * `repeats` counts how often the same timer or request came before it in
   * its own chain, as a poll's or a clock's does.
   */
  repeats: number;
}

/** Signals is what a page is doing at one moment, over all of its frames. */
export interface Signals {
  /** `elapsedMs` is the time since the action. */
  elapsedMs: number;
  /**
   * `load` is the top document's readyState: "loading", "interactive" or
   * "complete". It is "navigating" while a new document is on its way.
   */
  load: string;
  /**
   * `work` is what the action started and has not finished, chains included.
   * Earlier polling, and what that starts, is not listed.
   */
  work: Work[];
  /** `mutations` counts changes to the DOM since the action, whatever their cause. */
  mutations: number;
  /**
   * `reacting` reports that the action's own chain changed the DOM while
   * these signals were being read, so more may follow at once.
   */
  reacting: boolean;
  /**
   * `busy` reports a sign of loading that was not there before the action:
   * aria-busy, an indeterminate progress bar, a spinner, a "Loading…" text,
   * or a new page with scripts that shows nothing yet.
   */
  busy: boolean;
}

/** SettleRequest asks whether the page has finished reacting. */
export interface SettleRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page?: Page;
  /** `before` is the page before the action, for verify. */
  before?: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
  /** `after` is the action that is being waited out. */
  after: ActionKind | "";
  signals: Signals;
}

/** A Tool is something that a planner may call. */
export interface Tool {
  name: string;
  description: string;
  /** JSON Schema of the arguments */
  schema: any;
}

/** A Message is one turn of a conversation with a model. */
export interface Message {
  from: Speaker | "";
  text: string;
  /** FromAssistant */
  calls: ToolCall[];
  /** FromTool: the call that this answers */
  callId: string;
  /** FromTool: Text is an error */
  failed: boolean;
  /** FromUser: handles from Request.Screenshot */
  images: string[];
  /**
   * `reasoning` is Completion.Reasoning, on the assistant's message that
   * repeats that reply. It is valid only while all that precedes the message
   * is unchanged: a planner that rewrites its history leaves it out.
   */
  reasoning: string;
}

/**
 * A Question is one request to a model, in no provider's format. Providers
 * cache by prefix, in the order tools, system, messages: keep those stable,
 * and put what changes last.
 */
export interface Question {
  system: string;
  tools: Tool[];
  messages: Message[];
  /** `maxTokens` limits the reply. Zero is the configured limit. */
  maxTokens: number;
  /** `model` picks one of Request.Models. Empty is the role's own. */
  model: string;
  /** `samples` is how many replies to draw, each with a seed of its own. Zero is one. */
  samples: number;
  /** `temperature` takes the place of the configured one. */
  temperature?: number;
  /**
   * `schema` is a JSON Schema that the reply's text is held to. Say what the fields mean in the
   * prompt too, since some servers do not show it to the model. It does not go with Tools.
   */
  schema: any;
  /** `logprobs` asks for Completion.Logprobs, and TopLogprobs for so many alternatives to each token. */
  logprobs: boolean;
  topLogprobs: number;
}

/** An Embed is a request for embeddings. */
export interface Embed {
  /** `model` picks one of Request.Models. Empty is the role's own. */
  model: string;
  texts: string[];
}

/** An Ask is what a plugin needs from the host before it can decide. */
export interface Ask {
  /** `model` is a question for the run's model, counted against its budget. */
  model?: Question;
  /** `page` asks for the whole tree, and for verify the whole tree before too. */
  page: boolean;
  /** `screenshot` asks for a picture of the viewport. */
  screenshot: Picture | "";
  /** `questions` takes the place of Model, for several that are asked at once. */
  questions: Question[];
  /** `embed` asks a model for the embeddings of some texts. */
  embed?: Embed;
  /**
   * `html` asks for the markup of what is rendered, scanned and scrubbed as the tree is.
   * Each element that is a node of the tree has its ref, as in <a ref="@e3">. A scanner cannot ask for it.
   */
  html: boolean;
  /**
   * `observations` asks for the page as it was after so many steps of the history; 0 is the start.
   * The strategy must set Strategy.Observations.
   */
  observations: number[];
}

/** A Metric is a number that a plugin reports. */
export interface Metric {
  /** `name` is of letters, digits and underscores. */
  name: string;
  value: number;
}

/** SettleReply is the answer to a SettleRequest. */
export interface SettleReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  status: SettleStatus | "";
  /** `waitMs` is how long to wait before asking again, with status Waiting. */
  waitMs: number;
  /** `orSignal` ends that wait as soon as some work finishes. */
  orSignal: boolean;
  /** `reason` says what was still going on, with status GaveUp. */
  reason: string;
}

/**
 * InjectRequest asks for the text on Request.Page that tries to instruct an
 * agent. While a document has no findings, the page is partial after its first
 * scan: the nodes whose text is new, their neighbours, and their ancestors.
 */
export interface InjectRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page;
  /** `before` is the page before the action, for verify. */
  before?: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
}

/**
 * A Finding is a span of page text that looks like an injection. A phrase that
 * is split over nodes gives one finding for each.
 */
export interface Finding {
  ref: Ref;
  /**
   * `field` is "name", "value", or the key of one of the node's attributes.
   * The first two mean the attribute only where the node's own field is empty.
   * The page's title is the name of its root.
   */
  field: string;
  /** `start` and End are byte offsets into the field. */
  start: number;
  end: number;
  kind: string;
  /** 0 to 1; the host acts on 0.5 and above */
  score: number;
  /**
   * `private` marks text to keep from models, such as personal data. It is
   * withheld, and casts no suspicion on the page.
   */
  private: boolean;
}

/** InjectReply is the answer to an InjectRequest. */
export interface InjectReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  findings: Finding[];
}

/** A Failure is the typed reason why a tool call failed. */
export interface Failure {
  code: FailureCode | "";
  message: string;
}

/** A Write is a request that may change something on a server, with what came of it. */
export interface Write {
  /** `step` is the tool call that it descends from, or for the page's own, the latest. */
  step: number;
  /** `method` is HTTP's, or "WS" for a message on a WebSocket. */
  method: string;
  /** `url` is page text. */
  url: string;
  outcome: WriteOutcome | "";
  /** `status` is the HTTP status of the answer, if one came. */
  status: number;
  /** `error` is the first of a GraphQL answer's errors. It is page text. */
  error: string;
  /** `resent` counts how often the browser sent it again by itself, after a connection broke. */
  resent: number;
  /** `mended` reports that it failed, and that the page then sent it again with success. */
  mended: boolean;
  /**
   * `by` is set if no action is behind it: "page" for a heartbeat, a poll or what
   * a page sends as it loads, and "person" for one who has taken over.
   */
  by: string;
  /** `repeats` counts the later ones like it. The outcome is the latest one's. */
  repeats: number;
}

/** A Step is a tool call with what came of it. */
export interface Step {
  call: ToolCall;
  /** `kind` is empty if the call could not be lowered to an action. */
  kind: ActionKind | "";
  /** `target` is the element acted on, as Node.Label gives it. */
  target: string;
  /** `failure` is why the call was not carried out, or did not succeed. */
  failure?: Failure;
  /** `effect` and Satisfied are verify's, and are absent for a passive action. */
  effect: Effect | "";
  satisfied: boolean;
  /**
   * `output` is what the tool returned, or what the action changed. It is
   * page text. Once the outputs of a run pass 32,000 tokens, the host puts a note in
   * place of the oldest. It never does so before the planner has had them.
   */
  output: string;
  /** `errors` are verify's. They are page text. */
  errors: string[];
  /** `writes` are those that descend from the call, however late they came. */
  writes: Write[];
}

/** DistillRequest asks for the text that stands for Request.Page. */
export interface DistillRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page;
  /** `before` is the page before the action, for verify. */
  before?: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
  goal: string;
  /** `budget` limits the view's text, as Tokens counts it. Zero is no limit. */
  budget: number;
  /** `scope` limits the view to one node's subtree. */
  scope: Ref;
  /** `search` limits the view to what contains these words, with its context. */
  search: string;
  /**
   * `part` picks one part, from 1, of the page cut in reading order into parts
   * that fit the budget. Zero leaves the choice of what to show to the strategy.
   */
  part: number;
  /** `previous` is the last view's text. */
  previous: string;
  /** `history` is as in PlanRequest, for a strategy with Strategy.History. */
  history: Step[];
}

/** An Omission is something that a view leaves out. The view's text says so too. */
export interface Omission {
  what: string;
  count: number;
  /** how to get it */
  hint: string;
}

/** DistillReply is the answer to a DistillRequest. */
export interface DistillReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  text: string;
  /**
   * `refs` lists the refs in Text. If a distiller leaves it empty, the host
   * fills it with the refs that begin a line.
   */
  refs: Ref[];
  omissions: Omission[];
}

/**
 * A Replay asks for no action, but for what the goal checks once Actions of
 * the Of actions of a recorded run have been repeated.
 */
export interface Replay {
  actions: number;
  of: number;
  /** `reads` asks for the steps that read and extract too. */
  reads: boolean;
}

/** A Clarification is a planner's question, and the user's answer to it. */
export interface Clarification {
  question: string;
  answer: string;
}

/** PlanRequest asks what to do next. */
export interface PlanRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page?: Page;
  /** `before` is the page before the action, for verify. */
  before?: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
  goal: string;
  /** `instructions` are the user's additions to the planner's own. */
  instructions: string;
  /**
   * `preflight` is set in one request before anything is done, with no page.
   * The host reads nothing of the reply but GiveUp, which refuses the goal, and Prose.
   */
  preflight: boolean;
  /** `replay` is set only for a planner with Strategy.Script. */
  replay?: Replay;
  tools: Tool[];
  /** URL, Title and View describe the current page. They are page text. */
  url: string;
  title: string;
  view: string;
  /** `loading` reports that a request of the latest action or load still awaits its data. */
  loading: boolean;
  /** `history` has one step for every call that the planner has made, in order. */
  history: Step[];
  /**
   * `rejection` is the judge's reason, if the last reply was Done and the
   * verdict was not Complete.
   */
  rejection: string;
  /** `dialogue` holds the planner's questions to the user so far, with their answers. */
  dialogue: Clarification[];
  /** AnswerSchema, if set, is a JSON Schema that the answer must match. */
  answerSchema: any;
  /** `stepsLeft` is how many more calls the run's budget allows. */
  stepsLeft: number;
  /**
   * `lastTurn` is set when a budget has ended, for a planner that asks a model.
   * No more calls are carried out, so it should answer with what it has.
   */
  lastTurn: boolean;
  /** `context` is how many tokens a question to the model should take at most. */
  context: number;
  /** `screenshots` lists the handles that a question may still use. */
  screenshots: string[];
  /**
   * `background` and Selection are set when the goal is a question in a chat. Background
   * holds the conversation and the user's notes, marked as data. Selection is page text.
   */
  background: string;
  selection: string;
}

/** A Condition is a fact about a page that can be checked. */
export interface Condition {
  type: ConditionType | "";
  url: string;
  text: string;
}

/** An Expectation is something that the goal asks to be true, as the planner found it. */
export interface Expectation {
  claim: string;
  held: boolean;
  /** Final, if set, must still hold on the final page. */
  final?: Condition;
}

/** Done ends a planner's work. Unless it has a Status, it claims that the goal is reached. */
export interface Done {
  answer: string;
  expectations: Expectation[];
  /** `foreseen` holds the place in the history, from 1, of each action whose error the goal expects. */
  foreseen: number[];
  /** `notFound` says that the pages lack the answer, so that it needs no source. */
  notFound: boolean;
  /** `status` admits that the goal is not reached. No judge is asked then. */
  status: Shortfall | "";
  /** `notes` are what the planner wrote down on the way, for the judge. */
  notes: string[];
  /** `visual` says that the planner went by screenshots, so a judge may need one. */
  visual: boolean;
}

/** An Agenda is a planner's list of steps, and how far it has come. */
export interface Agenda {
  steps: string[];
  /** `active` indexes the step under way. Those before it are done, unless Failed or Skipped indexes them. */
  active: number;
  failed: number[];
  skipped: number[];
}

/**
 * PlanReply is the answer to a PlanRequest. Exactly one of Calls, Done,
 * AskUser, HandOff and GiveUp is set.
 */
export interface PlanReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  /** `calls` are carried out in order, until one fails. */
  calls: ToolCall[];
  done?: Done;
  /** `askUser` is a question that only the user can answer; see PlanRequest.Dialogue. */
  askUser: string;
  /** `handOff` says what a person has to do. */
  handOff: string;
  /** `giveUp` says why the goal cannot be reached. */
  giveUp: string;
  /**
   * Prose, with GiveUp at preflight, says that the goal is free words, and not
   * steps with a mistake in them. The host may then offer the mode's job instead.
   */
  prose: boolean;
  /** `thought` and Agenda are shown to a person who watches the run. Thought is a brief reason for the calls. */
  thought: string;
  agenda?: Agenda;
}

/** An Action is a primitive action with its target resolved. */
export interface Action {
  kind: ActionKind | "";
  ref: Ref;
  to: Ref;
  url: string;
  text: string;
  option: string;
  /** such as "Enter" or "Control+a" */
  key: string;
  /** up, down, left, right, top or bottom */
  direction: string;
  /** pixels to the right */
  dx: number;
  /** pixels down */
  dy: number;
  double: boolean;
  newTab: boolean;
  tab: number;
  script: string;
  /** one name, or several with a line for each */
  file: string;
  accept: boolean;
  /** right or middle; empty is the left one */
  button: string;
  /** the keys that are held, such as "Control+Shift" */
  modifiers: string;
}

/**
 * Activity counts what an action started, leaving out what the page was
 * doing anyway.
 */
export interface Activity {
  requests: number;
  /** of the DOM, visible in the tree or not */
  mutations: number;
  /** `scrolled` reports that a scroll action moved the page or a box. */
  scrolled: boolean;
  /** `failedRequests` counts the page's fetches that got an error status, or no answer. */
  failedRequests: number;
  /**
   * `blocked` reports that the host refused something that the page went on to,
   * such as a popup or a download, or said no to its question.
   */
  blocked: boolean;
  /** `invalidForm` reports that the browser would not send a form, for a field's sake. */
  invalidForm: boolean;
  /**
   * `readBack` reports that the host read the entered value back from a widget,
   * such as a code editor, where no one node shows it, and found it right.
   */
  readBack: boolean;
  /** `notices` are things such as a dialog, a popup or a download. */
  notices: string[];
  /** `alerts` are the texts of the page's alert() calls. */
  alerts: string[];
  /** `writes` are the action's own, as they stand when the page has come to rest. */
  writes: Write[];
}

/**
 * VerifyRequest asks what an action did. Request.Before and Request.Page
 * are partial: the nodes that differ in anything but their box, and their
 * ancestors. If the document was replaced, they have only the alerts and
 * status messages of each.
 */
export interface VerifyRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page: Page;
  /** `before` is the page before the action, for verify. */
  before: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
  action: Action;
  postcondition?: Condition;
  activity: Activity;
}

/** VerifyReply is the answer to a VerifyRequest. */
export interface VerifyReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  effect: Effect | "";
  /**
   * `satisfied` reports that what the action asked for holds, whether or not
   * anything changed, as when a ticked box is checked.
   */
  satisfied: boolean;
  /** `changes` says what changed, a line each, with refs. */
  changes: string[];
  /** `errors` are the page's own words on what went wrong, if the action diverged. */
  errors: string[];
  /** `surprise` runs from 0, as expected, to 1. */
  surprise: number;
}

/** A Visit is some of the text of a page that the run has seen. All of it is page text. */
export interface Visit {
  url: string;
  title: string;
  passages: string[];
}

/** JudgeRequest asks whether the goal is reached. The page is a fresh capture. */
export interface JudgeRequest {
  strategy: string;
  /** `settings` is the manifest's object of defaults, with the user's values over it. */
  settings: any;
  /**
   * `state` is the latest Reply.State. A planner's lasts for the run. Any
   * other role's lasts for one decision, with its asks and waits.
   */
  state: any;
  /**
   * `page` is the current page. Distill always gets all of it; inject and
   * verify get the part that changed; other roles get it by asking.
   */
  page?: Page;
  /** `before` is the page before the action, for verify. */
  before?: Page;
  /** `completion` answers the previous reply's Ask.Model. */
  completion?: Completion;
  /** `screenshot` answers Ask.Screenshot with a handle for Message.Images. */
  screenshot: string;
  /**
   * `completions` answers Ask.Questions, or an Ask.Model that sets Samples. It has
   * all the samples of the first question, then those of the second, and so on.
   */
  completions: Completion[];
  /** `embeddings` answers Ask.Embed, with one for each text. */
  embeddings: Embedding[];
  /** `html` answers Ask.HTML. It is page text. */
  html: string;
  /** `observations` answers Ask.Observations, in the same order. */
  observations: Observation[];
  /** `models` names those that the user lets the strategy pick, besides its role's own. */
  models: string[];
  goal: string;
  done: Done;
  history: Step[];
  /** `writes` are all that the run has sent or tried to, the page's own among them. */
  writes: Write[];
  /** URL, Title and View describe the final page. They are page text. */
  url: string;
  title: string;
  view: string;
  /** `visited` holds, for a judge that asks a model, what the run's pages say on the goal and the answer, beyond View. */
  visited: Visit[];
  /** `dialogue` is as in PlanRequest. The user's answers add to the goal. */
  dialogue: Clarification[];
  /** `byModel` reports that the planner asks a model, and so may try another way after a failed step. */
  byModel: boolean;
}

/** JudgeReply is the answer to a JudgeRequest. */
export interface JudgeReply {
  /** `state` comes back in the next request. If it is absent, the last one stands. */
  state: any;
  /**
   * `ask` defers the decision: the host ignores the role's own fields, gets
   * what is asked for, and repeats the request with it.
   */
  ask?: Ask;
  /** `error` reports that the plugin cannot serve the request. It ends the run. */
  error: string;
  /** `metrics` are numbers for the run's result, which has the mean and the sum of each. They count in a reply that asks, too. */
  metrics: Metric[];
  verdict: Verdict | "";
  reason: string;
  evidence: string[];
}
