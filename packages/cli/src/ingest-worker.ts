/** The thread that reads and stores one large report. */
import { recordReport } from "@pytest-mcp/core/record-report";
import { serveOffload } from "@pytest-mcp/watcher/offload";
import { wireProject } from "./open-project.ts";
import type { Settings } from "./settings.ts";

await serveOffload((settings: Settings) => {
  const project = wireProject(settings);
  return { record: (report) => !recordReport(project, report).duplicate, close: () => project.store.db.close() };
});
