import { type Command, Option } from "commander";
import { clients } from "./other-clients.ts";

export function addClaudeCommands(program: Command): void {
  program
    .command("init")
    .description("set up Claude Code in this project: the server and the hooks")
    .option("--dry-run", "show the changes and write nothing")
    .option("--undo", "take out what init added")
    .option("--shared", "write files fit to commit, without this machine's paths")
    .addOption(
      new Option("--print <client>", "print another client's settings").choices(Object.keys(clients)).conflicts("undo"),
    )
    .action(async (_, command) => (await import("./init.ts")).init(command.optsWithGlobals()));
  program
    .command("hook")
    .description("what Claude Code's hooks call; reads the event from standard input")
    .action(async (_, command) => (await import("./hook.ts")).hook(command.optsWithGlobals()));
}
