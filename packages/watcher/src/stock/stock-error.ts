/** Turns one `failure` or `error` element into what it reveals. Its paths are mapped later. */
import type { Phase, TestError } from "@pytest-mcp/core/records";
import type { Verdict } from "../xml/junit.ts";
import { comparisonIn } from "./comparison.ts";
import { type Raised, typeFirst, typeIn } from "./exception.ts";
import { parseTraceback, plainText, withoutMargin } from "./traceback.ts";

export interface StockError extends TestError {
  example?: Raised["example"];
}

function phaseAndMessage(verdict: Verdict): [Phase | null, string] {
  const message = plainText(verdict.message).trim();
  if (verdict.tag !== "error") return ["call", message];
  if (message === "collection failure") return ["collect", ""];
  const quoted = /^failed on (setup|teardown) with "/.exec(message);
  if (quoted) return [quoted[1] as Phase, message.slice(quoted[0].length).replace(/"$/, "").trim()];
  // Before pytest 6 the message named the phase and nothing else.
  const old = /^test (setup|teardown) failure$/.exec(message);
  return old ? [old[1] as Phase, ""] : [null, message];
}

function opening(text: string): string {
  return text.slice(0, 1000).replace(/\s+/g, "").slice(0, 100);
}

/** With no traceback to confirm it, a leading word is a type only if it is spelled like one. */
function typeInMessage(message: string, isWholeBody: boolean): string | null {
  const type = typeIn(message);
  if (type === null || /(?:Error|Exception|Warning)$|^Failed$/.test(type)) return type;
  return !isWholeBody && /^\p{Lu}|^\w+\./u.test(message) ? type : null;
}

export function stockError(verdict: Verdict): StockError {
  const traceback = withoutMargin(plainText(verdict.body));
  const raised = parseTraceback(traceback);
  const [phase, given] = phaseAndMessage(verdict);
  // Where pytest has no exception to quote, it repeats the body as the message.
  const isWholeBody = given === "" || opening(given) === opening(traceback);
  const quoted = given.startsWith('File "') ? typeFirst(given.split("\n")) : given;
  const message = (isWholeBody && raised.message) || quoted || traceback;
  // Under pytrace=False the body is the user's own text, whatever it looks like.
  const isOwnText = given.startsWith("Failed: ") && opening(given.slice(8)) === opening(traceback);
  const error_type =
    (isOwnText ? null : raised.type) ?? typeInMessage(message, isWholeBody) ?? typeIn(verdict.type ?? "");
  const error: StockError = {
    phase,
    error_type,
    message,
    line: null,
    traceback,
    frames: isOwnText ? [] : raised.frames,
  };
  if (raised.example) error.example = raised.example;
  if (raised.causes.length > 0 && !isOwnText) {
    error.causes = raised.causes.map(({ type, message, frames }) => ({ error_type: type, message, frames }));
  }
  const comparison = error_type === "AssertionError" ? comparisonIn(message) : undefined;
  if (comparison) error.comparison = comparison;
  return error;
}
