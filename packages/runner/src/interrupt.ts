<<<<<<< HEAD
/** Tells a run's journal that the run is being ended on purpose, so that it is not taken for a crash. */
import { closeSync, constants, openSync, writeSync } from "node:fs";

/** False when there is no journal: the run has not begun, or has finished. */
export function markInterrupted(journal: string, reason: string): boolean {
  const value = JSON.stringify({ ending: "interrupted", reason }).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(journal, constants.O_WRONLY | constants.O_APPEND);
    writeSync(descriptor, `<properties><property name="pytest_mcp.run" value="${value}"/></properties>\n`);
    return true;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
=======
/** Tells the record that a run was ended on purpose, so that it does not read as a crash. */
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { printable } from "@pytest-mcp/core/text";
import { reportsFolder } from "@pytest-mcp/watcher/report-files";

/** Call it once the process is gone. A run that had finished, or not yet begun, has no journal and needs nothing. */
export function markInterrupted(root: string, runId: string, reason: string): void {
  const journal = join(reportsFolder(root), `${runId}.running`);
  if (!existsSync(journal)) return;
  const facts = JSON.stringify({ ending: "interrupted", reason: printable(reason) });
  const value = facts.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  appendFileSync(journal, `\n<properties><property name="pytest_mcp.run" value="${value}"/></properties>\n`);
>>>>>>> 0c15682 (Run trials in a scratch copy, and add run_tests and reproduce)
}
