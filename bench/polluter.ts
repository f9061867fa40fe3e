/** find_polluter beside detect-test-pollution, and how many pytest runs it needs. */
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { benchEnv, CLI, elapsedMs, type Figure, median, pythonWith, scratch } from "./measure.ts";

const PER_FILE = 50;
const VICTIM = "tests/test_victim.py::test_victim";

/** `count` tests before the victim, of which the one numbered `guilty` changes a module's setting. */
function suite(count: number, guilty: number): { root: string; polluter: string } {
  const fileOf = (test: number) => `tests/test_${String(Math.floor(test / PER_FILE)).padStart(3, "0")}.py`;
  const files: Record<string, string> = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "app.py": "settings = {'mode': 'live'}\n",
    "tests/test_victim.py": "import app\n\ndef test_victim():\n    assert app.settings['mode'] == 'live'\n",
  };
  for (let test = 0; test < count; test++) {
    const body = test === guilty ? "app.settings['mode'] = 'test'" : "assert app.settings";
    files[fileOf(test)] = `${files[fileOf(test)] ?? "import app\n"}\ndef test_${test}():\n    ${body}\n`;
  }
  return { root: scratch(files), polluter: `${fileOf(guilty)}::test_${guilty}` };
}

export default async function polluter(): Promise<Figure[]> {
  const python = pythonWith("detect-test-pollution");

  async function search(count: number, guilty: number, withPeer: boolean) {
    const { root, polluter } = suite(count, guilty);
    const options = { cwd: root, env: benchEnv(), encoding: "utf8", stdio: "pipe" } as const;
    const cli = (...args: string[]) =>
      execFileSync(process.execPath, [CLI, "--python", python, "call", ...args], options);
    const timed = async (find: () => string) => {
      let output = "";
      const ms = await elapsedMs(() => (output = find()));
      if (!output.includes(polluter)) throw new Error(`Expected ${polluter} in: ${output}`);
      return { ms, output };
    };
    cli("run_tests", '{"time_budget_s":300}');
    const ours = await timed(() =>
      cli("run_experiment", JSON.stringify({ kind: "find_polluter", failure_id: VICTIM, time_budget_s: 300 })),
    );
    const peerArgs = ["--failing-test", VICTIM, "--tests", "tests"];
    const peer = withPeer
      ? await timed(() => execFileSync(join(dirname(python), "detect-test-pollution"), peerArgs, options))
      : undefined;
    return { ours: ours.ms, peer: peer?.ms ?? Number.NaN, runs: JSON.parse(ours.output).pytest_runs as number };
  }

  const rounds = [];
  for (const guilty of [137, 512, 870]) rounds.push(await search(1000, guilty, true));
  const seconds = (values: number[]) => `${(median(values) / 1000).toFixed(1)} s`;
  return [
    {
      name: "find_polluter among 1,000 tests, against detect-test-pollution",
      value: median(rounds.map(({ ours, peer }) => ours / peer)),
      unit: "x",
      atMost: 1,
      detail: `${seconds(rounds.map(({ ours }) => ours))} against ${seconds(rounds.map(({ peer }) => peer))}`,
    },
    // The first test is the worst case for a search that looks at the later half first.
    {
      name: "pytest runs to find one polluter among 3,000 tests",
      value: (await search(3000, 0, false)).runs,
      unit: "",
      atMost: 16,
    },
  ];
}
