/** Groups failures by the best evidence on record: a breaking edit, then coverage, then tracebacks and messages. */
import type { Cause, Failure } from "../records.ts";
import { firstLine } from "../text.ts";

export type Basis = Cause["basis"] | "traceback" | "message";

export interface CauseGroup {
  /** The Cause's key where there is one. */
  key: string;
  basis: Basis;
  /** The most telling first. */
  members: Failure[];
  cause?: Cause;
}

/** `causes` maps a failure's id to what an experiment found behind it. */
export function groupByCause(failures: Failure[], causes: Map<string, Cause>): CauseGroup[] {
  const groups = new Map<string, CauseGroup>();
  for (const failure of failures.toSorted((a, b) => (a.nodeid < b.nodeid ? -1 : 1))) {
    const cause = causes.get(failure.id);
    const place = failure.traits.places.at(-1);
    const key = cause?.key ?? (place ? `${place.file}:${place.line}` : firstLine(failure.message));
    const basis = cause?.basis ?? (place ? "traceback" : "message");
    const group = groups.get(key) ?? { key, basis, members: [], ...(cause && { cause }) };
    group.members.push(failure);
    groups.set(key, group);
  }
  return [...groups.values()].sort((a, b) => b.members.length - a.members.length);
}
