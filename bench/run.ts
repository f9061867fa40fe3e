/** Runs the named benchmarks, or all of them, one after another, and prints a row for each figure. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Figure } from "./measure.ts";

const all = readdirSync(import.meta.dirname)
  .filter(
    (file) => file.endsWith(".ts") && /^export default /m.test(readFileSync(join(import.meta.dirname, file), "utf8")),
  )
  .map((file) => file.slice(0, -3));
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(", ")}.`);
  process.exit(2);
}

function row({ name, value, unit, atMost, atLeast, detail }: Figure): string {
  const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const round = (number: number): string => `${Number(number.toPrecision(3))}${unit}`;
  const bound = atMost ?? atLeast;
  const target = bound === undefined ? "" : `at ${atMost === undefined ? "least" : "most"} ${round(bound)}`;
  return `| ${name} | ${round(value)} | ${target}${met ? "" : ": MISSED"} | ${detail ?? ""} |`;
}

console.log("| What | Measured | Target | From |\n|---|---|---|---|");
for (const name of asked.length ? asked : all) {
  const benchmark: { default: () => Promise<Figure[]> } = await import(`./${name}.ts`);
  for (const figure of await benchmark.default()) console.log(row(figure));
}
