/** The dashboard's routes with 10,000 open failures, beside a bare Node start. */
import { execFileSync } from "node:child_process";
import { bareNodeMs, benchEnv, CLI, elapsedMs, type Figure, medianMs, scratch } from "./measure.ts";
import { startHttp } from "./support/http-server.ts";

const FAILURES = 10_000;

function report(): string {
  const cases = Array.from({ length: FAILURES }, (_, at) => {
    const trace = `shop/part${at % 40}.py:7: in total\n    return prices[key]\nE   KeyError: 'k${at}'`;
    return `<testcase classname="tests.test_part${at % 200}" name="test_total[${at}]"><failure message="KeyError: 'k${at}'">${trace}</failure></testcase>`;
  });
  return `<testsuites><testsuite name="pytest" tests="${FAILURES}" failures="${FAILURES}">${cases.join("")}</testsuite></testsuites>`;
}

export default async (): Promise<Figure[]> => {
  const root = scratch({ "pytest.ini": "[pytest]\n", "report.xml": report() });
  execFileSync(process.execPath, [CLI, "ingest", "report.xml"], { cwd: root, env: benchEnv() });
  const server = await startHttp(root);
  async function load(route: string) {
    const reply = await fetch(new URL(`/api/dashboard/${route}`, server.sse));
    const text = await reply.text();
    if (!reply.ok) throw new Error(text);
    return JSON.parse(text);
  }
  const { total, rows } = await load("failures");
  if (total !== FAILURES) throw new Error(`The store holds ${total} failures.`);
  const times = {
    "overview, grouped afresh": await elapsedMs(() => load("overview")),
    overview: await medianMs(9, () => load("overview")),
    "last page of the list": await medianMs(9, () => load("failures?offset=9950")),
    search: await medianMs(9, (round) => load(`failures?q=part1+k${round}`)),
    "one failure": await medianMs(9, (round) => load(`failure/${rows[round].id}`)),
    "check for new records": await medianMs(9, () => load("pulse")),
  };
  await server.stop("SIGTERM");
  const bare = await bareNodeMs();
  return Object.entries(times).map(([name, ms]) => ({
    name: `Dashboard at 10,000 failures, against node -e 0: ${name}`,
    value: ms / bare,
    unit: "x",
    detail: `${ms.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
  }));
};
