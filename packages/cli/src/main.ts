#!/usr/bin/env node
// A hook follows every shell command in Claude Code, so it does not wait for the parser to load.
if (process.argv.length === 3 && process.argv[2] === "hook") await (await import("./claude/hook.ts")).hook();
else await (await import("./program.ts")).runProgram(process.argv);

export {};
