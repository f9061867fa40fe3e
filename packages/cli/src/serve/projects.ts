/** The projects that one server has open, each with its report watcher. */
import { sep } from "node:path";
import type { Project } from "../open-project.ts";
import { type ProjectFlags, remember, settingsOf } from "../settings.ts";

/** A client's root counts when it is a project, and not just a folder above the one that we were started in. */
function startFor(flags: ProjectFlags, folder: string | undefined): string | undefined {
  if (folder === undefined) return undefined;
  const { value, from } = settingsOf(flags, folder).root;
  if (value === null) return undefined;
  const holdsOurs = from === "working directory" && settingsOf(flags).root.value?.startsWith(value + sep);
  return holdsOurs ? undefined : folder;
}

/** Nothing is kept of a failure to open, so the next call tries again. */
export function projectOpener(flags: ProjectFlags, onError: (error: unknown) => void) {
  const byRoot = new Map<string | null, Project>();
  const byFolder = new Map<string | undefined, Project>();
  return async (folder?: string): Promise<Project> => {
    const known = byFolder.get(folder);
    if (known) return known;
    const { openProject } = await import("../open-project.ts");
    const start = startFor(flags, folder);
    let project = byRoot.get(settingsOf(flags, start).root.value);
    if (!project) {
      project = openProject(flags, start);
      byRoot.set(project.root, project);
      remember(project.settings);
      project.reports.follow({ onError });
    }
    byFolder.set(folder, project);
    return project;
  };
}
