/** Takes one scenario through the built command, as a user would. */
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { benchEnv, CLI, elapsedMs, scratch } from "../measure.ts";
import { applyEdits, copyOf, movedLine, type Scenario } from "./scenarios.ts";
import { faultsShown, labelledFaults, scoreGrouping } from "./scores.ts";

const MOST_CALLS = 20;

class Checkout {
  readonly root: string;
  private readonly scenario: Scenario;

  constructor(scenario: Scenario, root: string) {
    this.scenario = scenario;
    this.root = root;
  }

  private exec(command: string, args: string[]): string {
    const VIRTUAL_ENV = dirname(dirname(this.scenario.python));
    const env = { ...benchEnv(), VIRTUAL_ENV, PYTHONHASHSEED: "0", PYTEST_MCP_PROJECT: this.root };
    const { stdout, stderr } = spawnSync(command, args, { cwd: this.root, env, encoding: "utf8", maxBuffer: 2 ** 28 });
    if (!stdout) throw new Error(`${this.scenario.name}: ${args.join(" ")} printed nothing. ${stderr}`);
    return stdout;
  }

  pytest(...args: string[]): string {
    return this.exec(this.scenario.python, ["-m", "pytest", "--rootdir=.", ...args, ...this.scenario.pytest_args]);
  }

  cli(...args: string[]): string {
    return this.exec(process.execPath, [CLI, ...args]);
  }

  run(): void {
    this.cli("run", "--", "-q", "--tb=no", ...this.scenario.pytest_args);
  }

  call(tool: string, args: object) {
    const result = JSON.parse(this.cli("call", tool, JSON.stringify(args)));
    if (result.error) throw new Error(`${this.scenario.name}: ${tool}: ${result.error}`);
    return result;
  }

  experiment(args: object) {
    for (let calls = 0; calls < MOST_CALLS; calls++) {
      const result = this.call("run_experiment", args);
      if (result.status === "done") return result;
    }
    throw new Error(`${this.scenario.name}: ${JSON.stringify(args)} was still partial after ${MOST_CALLS} calls`);
  }

  private everyPage<Item>(tool: string, args: object, field: string): Item[] {
    const items: Item[] = [];
    for (let offset = 0; offset !== null; ) {
      const page = this.call(tool, { ...args, offset, limit: 100 });
      items.push(...page[field]);
      offset = page.next_offset;
    }
    return items;
  }

  grouping() {
    const failures = (args: object) =>
      this.everyPage<{ id: string; nodeid: string }>("list_failures", args, "failures");
    const nodeids = new Map(failures({}).map((failure) => [failure.id, failure.nodeid]));
    const groups = this.everyPage<{ id: string; count: number; failures: string[] }>(
      "analyze_failures",
      { group_by: "root_cause" },
      "groups",
    );
    const pairs = groups.flatMap((group) => {
      const ids =
        group.failures.length < group.count ? failures({ group_id: group.id }).map(({ id }) => id) : group.failures;
      return ids.map((id) => [nodeids.get(id) ?? id, group.id] as const);
    });
    return scoreGrouping(this.scenario, new Map(pairs));
  }

  output(text: string) {
    return { bytes: Buffer.byteLength(text), shown: faultsShown(this.scenario, text) };
  }
}

export function withFaults(scenario: Scenario): Checkout {
  const checkout = new Checkout(scenario, copyOf(scenario.source));
  applyEdits(checkout.root, scenario.faults);
  return checkout;
}

/** A stock report, read in a folder that has the source or in an empty one. */
export function fromReport(scenario: Scenario, report: string, root = scratch({ "pytest.ini": "" })) {
  const checkout = new Checkout(scenario, root);
  checkout.cli("ingest", report);
  const result = { grouping: checkout.grouping(), summary: checkout.output(checkout.cli("summary")) };
  rmSync(join(root, ".pytest-mcp"), { recursive: true });
  return result;
}

/** The faults were always there: no run has passed. Each fault is asked about through its first labelled test. */
export function withNoPast(scenario: Scenario, checkout: Checkout) {
  checkout.run();
  const summary = checkout.output(checkout.cli("summary"));
  const before = checkout.grouping();
  checkout.experiment({ kind: "locate" });
  const after = checkout.grouping();
  const ranks = labelledFaults(scenario).map((id) => {
    const fault = scenario.faults.find((each) => each.id === id);
    const failure_id = scenario.tests.find((test) => test.fault === id)?.nodeid;
    const suspects: { file: string; line: number }[] = checkout.experiment({ kind: "locate", failure_id }).suspects;
    const index = suspects.findIndex(
      ({ file, line }) => file === fault?.file && line >= fault.span[0] && line <= fault.span[1],
    );
    return index < 0 ? Infinity : index + 1;
  });
  return { summary, before, after, ranks };
}

/** A green run, then the faults and the harmless edits together. */
export async function afterGreen(scenario: Scenario) {
  const checkout = new Checkout(scenario, copyOf(scenario.source));
  const all = [...scenario.faults, ...scenario.harmless];
  checkout.run();
  // The strictest measure of one run: with its bytecode cached, and no traceback to print.
  const suiteMs = await elapsedMs(() => checkout.pytest());
  applyEdits(checkout.root, all);
  checkout.run();
  let edits: { file: string; line: number }[] = [];
  const searchMs = await elapsedMs(() => {
    edits = checkout.experiment({ kind: "find_breaking_edit" }).edits;
  });
  const places = new Set(scenario.faults.map((fault) => `${fault.file}:${movedLine(fault, all)}`));
  const named = new Set(edits.map((edit) => `${edit.file}:${edit.line}`));
  const found = [...named].filter((place) => places.has(place)).length;
  return { found, wrong: named.size - found, cost: searchMs / suiteMs, grouping: checkout.grouping() };
}
