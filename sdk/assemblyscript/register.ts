import { Json, stringify } from "./json";
import { Frame } from "./packed";
import { Handler, handlers } from "./serve";
import { AnySetting } from "./settings";
import {
  DistillReply,
  DistillRequest,
  InjectReply,
  InjectRequest,
  JudgeReply,
  JudgeRequest,
  PlanReply,
  PlanRequest,
  Role,
  SettleReply,
  SettleRequest,
  Strategy,
  VerifyReply,
  VerifyRequest,
} from "./types";

/**
 * Adds a strategy to the module. Call these at the top level of a file, as often
 * as the module has strategies. `about` needs only a name.
 */
export namespace register {
  export function settle(about: Strategy, settings: AnySetting[], decide: (request: SettleRequest) => SettleReply): void {
    handlers.push(new TypedHandler<SettleRequest, SettleReply>(Role.Settle, about, settings, decide));
  }

  export function inject(about: Strategy, settings: AnySetting[], decide: (request: InjectRequest) => InjectReply): void {
    handlers.push(new TypedHandler<InjectRequest, InjectReply>(Role.Inject, about, settings, decide));
  }

  export function distill(about: Strategy, settings: AnySetting[], decide: (request: DistillRequest) => DistillReply): void {
    handlers.push(new TypedHandler<DistillRequest, DistillReply>(Role.Distill, about, settings, decide));
  }

  export function plan(about: Strategy, settings: AnySetting[], decide: (request: PlanRequest) => PlanReply): void {
    handlers.push(new TypedHandler<PlanRequest, PlanReply>(Role.Plan, about, settings, decide));
  }

  export function verify(about: Strategy, settings: AnySetting[], decide: (request: VerifyRequest) => VerifyReply): void {
    handlers.push(new TypedHandler<VerifyRequest, VerifyReply>(Role.Verify, about, settings, decide));
  }

  export function judge(about: Strategy, settings: AnySetting[], decide: (request: JudgeRequest) => JudgeReply): void {
    handlers.push(new TypedHandler<JudgeRequest, JudgeReply>(Role.Judge, about, settings, decide));
  }
}

class TypedHandler<Request, Reply> extends Handler {
  constructor(
    role: Role,
    about: Strategy,
    settings: AnySetting[],
    private decide: (request: Request) => Reply,
  ) {
    super(role, about, settings);
  }

  answer(json: Json, frame: Frame): string {
    const request = json.to<Request>();
    // @ts-ignore: every request has the pages
    request.page = frame.page;
    // @ts-ignore
    request.before = frame.before;
    return stringify<Reply>(this.decide(request));
  }
}
