// This plugin judges a run: it decides whether the goal is reached.

import { judge, quote } from "./kit/index.js";

// Users set these under [plugins.judge.my-plugin] in harness.toml.
const settings = { errors: ["something went wrong", "try again"] };

// wholePage has the host send the page with each request.
const about = { name: "my-plugin", summary: "Looks for errors on the final page.", settings, wholePage: true };

export const verdict = judge(about, (request, { errors }) => {
  const failed = request.done.expectations.find((expected) => !expected.held);
  if (failed) return { verdict: "incomplete", reason: `this did not hold: ${failed.claim}` };
  console.log("judging", request.url, "after", request.history.length, "steps");
  const error = errors.find((text) => request.page?.shows(text));
  if (error) return { verdict: "incomplete", reason: `the page says ${quote(error)}` };
  return { verdict: "complete", reason: "the page shows no error" };
});
