/** The few facts of an occurrence that grouping compares. */
import { isTestSide, splitNodeid } from "../nodeid.ts";
import type { Occurrence, Traits } from "../records.ts";
import { clip } from "../text.ts";

const MOST_PLACES = 6;
const LONGEST_STATEMENT = 200;

export function traitsOf(occurrence: Occurrence, nodeid: string): Traits {
  const { file: testFile } = splitNodeid(nodeid);
  const own = occurrence.frames.filter((frame) => frame.in_project);
  const inTests = (file: string) => file === testFile || isTestSide(file);
  const places = own
    .filter((frame) => !inTests(frame.file))
    .slice(-MOST_PLACES)
    .map((frame) => ({ file: frame.file, line: frame.line, function: frame.function }));
  const source = own.findLast((frame) => inTests(frame.file))?.source;
  return source ? { places, statement: clip(source.replace(/\s+/g, " ").trim(), LONGEST_STATEMENT) } : { places };
}
