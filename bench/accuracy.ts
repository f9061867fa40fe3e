/** How often grouping, the summary, locate and find_breaking_edit are right about faults injected in real suites. */
import { join } from "node:path";
import { afterGreen, fromReport, withFaults, withNoPast } from "./faults/drive.ts";
import { type Scenario, scenarios } from "./faults/scenarios.ts";
import { type GroupingScore, labelledFaults, mean } from "./faults/scores.ts";
import { type Figure, median, scratch } from "./measure.ts";

async function measure(scenario: Scenario) {
  const checkout = withFaults(scenario);
  const report = join(scratch(), "report.xml");
  checkout.pytest(`--junitxml=${report}`);
  return {
    faults: labelledFaults(scenario).length,
    short: checkout.output(checkout.pytest("-q", "--tb=short")),
    receptor: checkout.output(checkout.pytest("--receptor=llm")),
    alone: fromReport(scenario, report),
    noPast: withNoPast(scenario, checkout),
    green: await afterGreen(scenario),
  };
}

export default async function accuracy(): Promise<Figure[]> {
  const results: Awaited<ReturnType<typeof measure>>[] = [];
  for (const scenario of scenarios()) results.push(await measure(scenario));
  type Read<Value> = (result: (typeof results)[number]) => Value;
  const total = (read: Read<number>) => results.reduce((sum, result) => sum + read(result), 0);
  const faults = total((result) => result.faults);

  function share(name: string, read: Read<number>, atLeast?: number): Figure {
    return {
      name,
      value: (100 * total(read)) / faults,
      unit: "%",
      atLeast,
      detail: `${total(read)} of ${faults} faults`,
    };
  }
  function grouping(name: string, read: Read<GroupingScore>, atLeast?: number): Figure {
    const average = (part: keyof GroupingScore) => mean(results.map((result) => read(result)[part]));
    const detail = `precision ${average("precision").toFixed(2)}, recall ${average("recall").toFixed(2)}, ${results.length} runs`;
    return { name: `Grouping F1 ${name}`, value: average("f1"), unit: "", atLeast, detail };
  }
  function output(name: string, read: Read<{ bytes: number; shown: number }>, atLeast?: number): Figure[] {
    const kilobytes = median(results.map((result) => read(result).bytes)) / 1000;
    return [
      { name: `Median size of ${name}`, value: kilobytes, unit: " KB" },
      share(`Faults with a test named in ${name}`, (result) => read(result).shown, atLeast),
    ];
  }
  const within =
    (places: number): Read<number> =>
    (result) =>
      result.noPast.ranks.filter((rank) => rank <= places).length;
  const costs = results.map((result) => result.green.cost);

  return [
    grouping("from a stock report alone", (result) => result.alone.grouping, 0.78),
    {
      name: "Its precision",
      value: mean(results.map((result) => result.alone.grouping.precision)),
      unit: "",
      atLeast: 0.85,
    },
    grouping("from the plugin's report", (result) => result.noPast.before),
    grouping("after locate", (result) => result.noPast.after),
    grouping("after find_breaking_edit", (result) => result.green.grouping, 0.95),
    ...output("the summary of a stock report", (result) => result.alone.summary, 80),
    ...output("the summary of a plugin run", (result) => result.noPast.summary, 80),
    ...output("pytest -q --tb=short", (result) => result.short),
    ...output("pytest --receptor=llm", (result) => result.receptor),
    share("locate ranks the faulty function first", within(1), 50),
    share("locate ranks it in the top five", within(5), 75),
    share("find_breaking_edit names the exact line", (result) => result.green.found, 95),
    {
      name: "Other lines that it blames",
      value: total((result) => result.green.wrong),
      unit: "",
      atMost: 0,
      detail: "20 harmless edits a run",
    },
    {
      name: "Its longest search, in green runs of the suite",
      value: Math.max(...costs),
      unit: "x",
      atMost: 15,
      detail: `median ${median(costs).toFixed(1)}x`,
    },
  ];
}
