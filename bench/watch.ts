/** Watch mode: from a save to its verdict beside pytest-watcher, the cost of idling, and memory over many saves. */
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { benchEnv, CLI, type Figure, median, pythonWith, scratch } from "./measure.ts";

const SUITE = ["networkx/classes", "networkx/algorithms/shortest_paths"];
/** Faults whose tests stand early, midway and late in the suite's own order. */
const FAULTS = [
  ["networkx/classes/function.py", "    d = m / (n * (n - 1))", "    d = m / (n * (n + 1))"],
  ["networkx/algorithms/shortest_paths/dense.py", "    return list(reversed(path))", "    return list(path)"],
  [
    "networkx/algorithms/shortest_paths/weighted.py",
    "    return {v: dist_path(v) for v in G}",
    "    return {v: dist_path(v) for v in G if v is None}",
  ],
] as const;
const VERDICT = /^(All green|Red): /m;
const PYTEST_SUMMARY = /^=+ .*\d+ (passed|failed).* in [\d.]+s/m;
const PAUSE_MS = 2000;

class Watcher {
  readonly #child;
  #text = "";
  #onText = () => {};

  constructor(command: string, args: string[], cwd: string, python: string) {
    const env = benchEnv();
    env.PATH = `${dirname(python)}:${env.PATH}`;
    this.#child = spawn(command, args, { cwd, env: { ...env, PYTHONUNBUFFERED: "1" }, detached: true });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.on("data", (text) => {
        this.#text += text;
        this.#onText();
      });
    }
  }

  get pid(): number {
    return this.#child.pid ?? Number.NaN;
  }

  /** Writes the file, and gives the milliseconds until each pattern has been printed. */
  async save(file: string, text: string, ...patterns: RegExp[]): Promise<number[]> {
    this.#text = "";
    const start = performance.now();
    writeFileSync(file, text);
    const times = [];
    for (const pattern of patterns) times.push((await this.printed(pattern)) - start);
    return times;
  }

  printed(pattern: RegExp): Promise<number> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No ${pattern} in: ${this.#text.slice(-2000)}`)), 300_000);
      this.#onText = () => {
        if (!pattern.test(this.#text)) return;
        clearTimeout(timer);
        resolve(performance.now());
      };
      this.#onText();
    });
  }

  /** pytest-watcher loses a save made before pytest has exited, which is a while after its summary. */
  async rest(): Promise<void> {
    while (spawnSync("pgrep", ["-P", String(this.pid), "-f", "bin/pytest"]).status === 0) await sleep(100);
    await sleep(PAUSE_MS);
  }

  async stop(): Promise<void> {
    process.kill(-this.pid, "SIGTERM");
    await once(this.#child, "close");
  }
}

function ours(root: string, python: string, args: string[] = []): Watcher {
  return new Watcher(process.execPath, [CLI, "watch", "--python", python, "--", ...args], root, python);
}

interface Signs {
  /** The first sign of a failure, and the end of a run. */
  red: RegExp;
  green: RegExp;
  end: RegExp;
}

async function timeFaults(watcher: Watcher, root: string, signs: Signs) {
  const times = { red: [] as number[], redEnd: [] as number[], green: [] as number[], greenEnd: [] as number[] };
  try {
    await watcher.printed(signs.end);
    for (const [name, good, bad] of FAULTS) {
      const file = join(root, name);
      const text = readFileSync(file, "utf8");
      if (!text.includes(good)) throw new Error(`${name} no longer holds ${good}`);
      await watcher.rest();
      const [red = 0, redEnd = 0] = await watcher.save(file, text.replace(good, bad), signs.red, signs.end);
      await watcher.rest();
      const [green = 0, greenEnd = 0] = await watcher.save(file, text, signs.green, signs.end);
      for (const [key, value] of Object.entries({ red, redEnd, green, greenEnd })) times[key as "red"].push(value);
    }
  } finally {
    await watcher.stop();
  }
  return times;
}

async function verdicts(python: string): Promise<Figure[]> {
  const root = scratch({ "pytest.ini": "[pytest]\n" });
  const found = execFileSync(python, ["-c", "import networkx; print(networkx.__path__[0])"], { encoding: "utf8" });
  cpSync(found.trim(), join(root, "networkx"), { recursive: true });
  execFileSync(python, ["-m", "pytest", "-q", "--collect-only", ...SUITE], { cwd: root, env: benchEnv() });

  const mine = await timeFaults(ours(root, python, SUITE), root, { red: /^FAILED /m, green: /^FIXED /m, end: VERDICT });
  const figures: Figure[] = [];
  const seconds = (values: number[]) => values.map((ms) => (ms / 1000).toFixed(2)).join(", ");
  for (const [label, flags, atMost] of [
    ["default", [], 1 / 3],
    ["--lf", ["--lf"], 1 / 2],
  ] as const) {
    const peer = new Watcher(join(dirname(python), "ptw"), [".", "--now", ...flags, ...SUITE], root, python);
    // A dot does not say which test passed, so pytest shows a fix only in its summary. An F shows red at once.
    const theirs = await timeFaults(peer, root, {
      red: /^(\S+\.py )?[.sx]*F/m,
      green: PYTEST_SUMMARY,
      end: PYTEST_SUMMARY,
    });
    const compare = (name: string, a: number[], b: number[], limit?: number) =>
      figures.push({
        name: `watch: ${name}, against pytest-watcher ${label}`,
        value: median(a.map((ms, index) => ms / (b[index] ?? 0))),
        unit: "x",
        atMost: limit,
        detail: `${seconds(a)} s against ${seconds(b)} s`,
      });
    compare("save to red", mine.red, theirs.redEnd, atMost);
    compare("save to red, taking its first F", mine.red, theirs.red, atMost);
    compare("save to that test green", mine.green, theirs.green, atMost);
    if (label === "default") compare("save to all green", mine.greenEnd, theirs.greenEnd);
  }
  return figures;
}

/** Of a process and all below it. */
function cpuSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  const own = fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
  return children.reduce((sum, child) => sum + cpuSeconds(Number(child)), own);
}

function residentMb(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

async function footprint(python: string): Promise<Figure[]> {
  const modules = Array.from({ length: 5000 }, (_, n) => [`app/part${n % 100}/module${n}.py`, `VALUE = ${n}\n`]);
  const root = scratch({
    ...Object.fromEntries(modules),
    "pytest.ini": "[pytest]\ntestpaths = tests\n",
    "sums.py": "def total():\n    return 0\n",
    "tests/test_sums.py": "from sums import total\ndef test_even():\n    assert total() % 2 == 0\n",
  });
  const watcher = ours(root, python);
  try {
    await watcher.printed(VERDICT);
    await sleep(PAUSE_MS);
    const before = cpuSeconds(watcher.pid);
    await sleep(20_000);
    const idle = cpuSeconds(watcher.pid) - before;
    const sizes: number[] = [];
    for (let save = 1; save <= 200; save++) {
      await watcher.save(join(root, "sums.py"), `def total():\n    return ${save}\n`, VERDICT);
      sizes.push(residentMb(watcher.pid));
    }
    const [early, late] = [median(sizes.slice(25, 50)), median(sizes.slice(175))];
    return [
      { name: "watch: idle on 5,000 files", value: (idle / 20) * 100, unit: "% of a core", atMost: 1 },
      {
        name: "watch: memory after 200 saves, against 50",
        value: late / early,
        unit: "x",
        atMost: 1.1,
        detail: `${[0, 24, 49, 99, 149, 199].map((save) => sizes[save]?.toFixed(0)).join(", ")} MB at saves 1, 25, 50, 100, 150, 200`,
      },
    ];
  } finally {
    await watcher.stop();
  }
}

export default async function (): Promise<Figure[]> {
  // With watchdog 7, the default pattern of pytest-watcher matches no file in a subfolder.
  const python = pythonWith("networkx==3.6.1", "pytest-watcher==0.6.3", "watchdog==6.0.0");
  // CPU time and memory are read from /proc.
  return [...(await verdicts(python)), ...(existsSync("/proc/self/stat") ? await footprint(python) : [])];
}
