import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { violations } from "./import-rules.ts";

const root = join(import.meta.dirname, "..");
const files = readdirSync(join(root, "packages")).flatMap((name) =>
  readdirSync(join(root, "packages", name, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => `packages/${name}/src/${file.replaceAll("\\", "/")}`),
);
const found = files.flatMap((file) => violations(file, readFileSync(join(root, file), "utf8")));
console.log(found.join("\n") || `Imports follow the rules in ${files.length} files.`);
process.exitCode = found.length ? 1 : 0;
