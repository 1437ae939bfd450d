// The plugin of ../go/main.go, which ../../vectors.json holds to the same bytes.

import {
  Condition,
  ConditionType,
  DistillReply,
  DistillRequest,
  InjectReply,
  InjectRequest,
  Json,
  JudgeReply,
  JudgeRequest,
  PlanReply,
  PlanRequest,
  Setting,
  SettleReply,
  SettleRequest,
  State,
  Strategy,
  TextBuilder,
  Verdict,
  VerifyReply,
  VerifyRequest,
  askModel,
  askPage,
  fold,
  formatRef,
  log,
  quote,
  readFile,
  register,
  tokens,
} from "../../../assemblyscript";
export * from "../../../assemblyscript/exports";

/** Gives the request's state as the reply, with the rest of the request as its state. */
function mirror<Request, Reply>(request: Request): Reply {
  const reply = request.state.to<Reply>();
  request.state = Json.absent();
  reply.state = Json.from<Request>(request);
  return reply;
}

/** Puts the kit's helpers to work on each node, and on each line of the goal. */
function text(request: DistillRequest): DistillReply {
  const out = new TextBuilder();
  const page = request.page!;
  for (let i = 0; i < page.nodes.length; i++) {
    const node = page.nodes[i];
    out.add(`${formatRef(node.ref)} ${node.label()} index=${page.index(node.ref)} end=${page.end(i)}`);
    out.add(` interactive=${node.is(State.Interactive)} href=${node.attr("href")} text=${quote(page.text(i))}\n`);
  }
  const types = [
    ConditionType.URLEquals,
    ConditionType.URLContains,
    ConditionType.TitleContains,
    ConditionType.TextContains,
    ConditionType.TextAbsent,
  ];
  const lines = request.goal.split("\n");
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i];
    out.add(`${quote(line)} fold=${quote(fold(line))} tokens=${tokens(line)} shows=${page.shows(line)} holds=`);
    for (let j = 0; j < types.length; j++) {
      const condition: Condition = { type: types[j], url: line, text: line };
      out.add(`${condition.holds(page)},`);
    }
    out.add("\n");
  }
  return { text: out.add(`tokens=${tokens(request.goal)}`).toString() };
}

const count = new Setting<i32>("count", 3);
const name = new Setting<string>("name", "plain");
const on = new Setting<bool>("on", false);
const ratio = new Setting<f64>("ratio", 0.5);
const words = new Setting<string[]>("words", ["a", "b"]);

/** Does what its goal says, and otherwise shows its settings. */
function obey(request: JudgeRequest): JudgeReply {
  if (request.goal == "model") return { ask: askModel("Be brief.", request.title) };
  if (request.goal == "page") return { ask: askPage() };
  if (request.goal == "log") log(request.title);
  if (request.goal == "fail") return { error: request.title };
  if (request.goal == "panic") notInlined(explode, request.title);
  if (request.goal == "read") {
    const content = readFile(request.title);
    return { reason: content ? String.UTF8.decode(content) : "none" };
  }
  const reason = `${count.value} ${name.value} ${on.value} ${<i32>(ratio.value * 100)}`;
  return { verdict: Verdict.Complete, reason, evidence: words.value };
}

function explode(message: string): void {
  throw new Error(message);
}

function notInlined(call: (message: string) => void, message: string): void {
  call(message);
}

const about: Strategy = { name: "mirror" };
register.settle(about, [], (request) => mirror<SettleRequest, SettleReply>(request));
register.inject(about, [], (request) => mirror<InjectRequest, InjectReply>(request));
register.distill(about, [], (request) => mirror<DistillRequest, DistillReply>(request));
register.plan(about, [], (request) => mirror<PlanRequest, PlanReply>(request));
register.verify(about, [], (request) => mirror<VerifyRequest, VerifyReply>(request));
register.judge(about, [], (request) => mirror<JudgeRequest, JudgeReply>(request));
register.distill({ name: "text" }, [], text);
register.judge(
  { name: "obey", summary: "Does what the goal says.", model: true, wholePage: true, preflight: true, omit: ["view"], history: true, observations: true },
  [count, name, on, ratio, words],
  obey,
);
