import { cpSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export async function buildWeb(root: string, outdir: string): Promise<void> {
  await build({
    absWorkingDir: join(root, "packages/web"),
    entryPoints: { app: "src/app.tsx", styles: "src/styles/all.css" },
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
  });
  cpSync(join(root, "packages/web/public"), outdir, { recursive: true });
}
