/** Scores an answer against a scenario's labels. */
import type { Scenario } from "./scenarios.ts";

type Labels = Pick<Scenario, "tests">;

export interface GroupingScore {
  precision: number;
  recall: number;
  f1: number;
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** B-cubed over the labelled tests. A test that is in no group counts as alone. */
export function scoreGrouping({ tests }: Labels, groupOf: Map<string, string>): GroupingScore {
  const labelled = tests
    .filter((test) => test.fault)
    .map((test) => ({ ...test, group: groupOf.get(test.nodeid) ?? test.nodeid }));
  const shares = labelled.map((test) => {
    const group = labelled.filter((other) => other.group === test.group);
    const right = group.filter((other) => other.fault === test.fault).length;
    return {
      precision: right / group.length,
      recall: right / labelled.filter((other) => other.fault === test.fault).length,
    };
  });
  const precision = mean(shares.map((share) => share.precision));
  const recall = mean(shares.map((share) => share.recall));
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) };
}

/** The faults that some labelled test stands for. */
export function labelledFaults({ tests }: Labels): string[] {
  return [...new Set(tests.flatMap((test) => test.fault ?? []))];
}

/** How many faults have the whole node id of one of their tests in the text. */
export function faultsShown({ tests }: Labels, text: string): number {
  const named = (nodeid: string) =>
    text
      .split(nodeid)
      .slice(1)
      .some((rest) => !/^[\w[]/.test(rest));
  return labelledFaults({ tests: tests.filter((test) => named(test.nodeid)) }).length;
}
