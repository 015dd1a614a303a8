// Bundles the client into dist/client.js. The page's build serves the same source as /client.js.
import { copyFile, readFile, rm } from "node:fs/promises";
import { build } from "esbuild";

const licence = await readFile("node_modules/@msgpack/msgpack/LICENSE", "utf8");

await rm("dist", { recursive: true, force: true });
await build({
  entryPoints: ["src/index.ts"],
  outfile: "dist/client.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["ws"],
  footer: { js: `/*! This file includes @msgpack/msgpack.\n\n${licence}*/` },
  logLevel: "warning",
});
await copyFile("../LICENSE", "dist/LICENSE");
