/** `node scripts/launch.mjs FILE [ARGS]` installs and builds as needed, then runs a TypeScript file. */
import { build, installNodePackages, installPythonPackages, runScript } from "./bootstrap.mjs";

const [file, ...args] = process.argv.slice(2);
installNodePackages();
installPythonPackages("pytest");
build();
process.exitCode = runScript(file, args) ? 0 : 1;
