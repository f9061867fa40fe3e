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
}
