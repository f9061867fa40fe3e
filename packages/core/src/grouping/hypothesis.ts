/** Words what a group's own facts suggest. */
import type { Cause, Failure } from "../records.ts";
import { clip, firstLine } from "../text.ts";

export function hypothesisOf(members: Failure[], cause?: Cause): string {
  const lead = members[0];
  if (!lead) return "";
  const place = cause ?? lead.traits.places.at(-1);
  const where = place ? `${place.file}:${place.line}` : lead.nodeid;
  return `${clip(firstLine(lead.message), 160)} at ${where}.`;
}
