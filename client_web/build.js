// Bundles the page into SPOREFIELD_PAGE, or into the Python package.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const folder = resolve(process.env.SPOREFIELD_PAGE || join(here, "../server/sporefield/web/static"));
const assets = join(folder, "assets");
const started = Date.now();

const digest = (content) => createHash("sha256").update(content).digest("hex").slice(0, 12);

async function writeWhole(path, content) {
  const draft = `${path}.${process.pid}.part`;
  await writeFile(draft, content);
  await rename(draft, path);
}

const writeAll = (target, files) =>
  Promise.all([...files].map(([name, content]) => writeWhole(join(target, name), content)));

// Files newer than this build's start belong to another build that is running now.
async function removeStale(target, current) {
  for (const name of await readdir(target)) {
    const found = await stat(join(target, name)).catch(() => null);
    if (found && !current.has(name) && found.mtimeMs < started) await rm(join(target, name), { force: true });
  }
}

function staticImports(outputs, path, found = new Set()) {
  for (const imported of outputs[path].imports) {
    if (imported.kind !== "import-statement" || imported.external || found.has(imported.path)) continue;
    staticImports(outputs, imported.path, found.add(imported.path));
  }
  return found;
}

const bundle = (entry, options) =>
  build({
    absWorkingDir: here,
    entryPoints: [entry],
    outdir: "assets",
    entryNames: "[name]-[hash]",
    chunkNames: "[name]-[hash]",
    bundle: true,
    minify: true,
    target: ["es2022", "chrome117", "firefox121", "safari16.4"],
    write: false,
    logLevel: "warning",
    ...options,
  }).catch(() => process.exit(1));

// The site and our games download Preact once between them.
const [preact] = (await bundle("preact.js", { format: "esm" })).outputFiles;

function preactAt(fragment = "") {
  const path = `/assets/${basename(preact.path)}${fragment}`;
  return { name: "preact", setup: (on) => on.onResolve({ filter: /^preact($|\/)/ }, () => ({ path, external: true })) };
}

// esbuild makes a chunk for each set of screens that share code, and small chunks compress badly. So each lazy part
// is made to import all that has been loaded before it, which then stays in one piece.
const LOADED_AFTER = {
  "app/rareScreens.ts": "main.tsx",
  "room/RoomScreen.tsx": "main.tsx",
  "room/common/Seats.tsx": "room/RoomScreen.tsx",
  "room/lobby/Lobby.tsx": "room/RoomScreen.tsx",
};

const fewChunks = {
  name: "few-chunks",
  setup: (on) =>
    on.onLoad({ filter: /\.tsx?$/ }, async ({ path }) => {
      const [, earlier] = Object.entries(LOADED_AFTER).find(([part]) => join(here, "src", part) === path) ?? [];
      if (!earlier) return undefined;
      const link = `import ${JSON.stringify(join(here, "src", earlier))};`;
      return { contents: (await readFile(path, "utf8")) + link, loader: "tsx" };
    }),
};

const modules = { format: "esm", splitting: true, metafile: true };
const { outputFiles, metafile } = await bundle("src/main.tsx", { ...modules, plugins: [preactAt(), fewChunks] });
const [boot] = (await bundle("src/boot.ts", { format: "iife" })).outputFiles;
// The JavaScript client, for anyone's page. Only a Node without a WebSocket of its own imports `ws`.
const [client] = (await bundle("../client_js/src/index.ts", { format: "esm", external: ["ws"] })).outputFiles;

// Our games' pages, by id. Each is a folder that the site loads as it does any other game's.
const GAMES = { sporefield: "spore", slime: "slime" };
// A copy of these inside a game's page would not be the one that the site runs on.
const SITE_STATE = /^src\/(net\/|tab\/|ui\/notices|state\/(identity|preferences))/;

async function buildGame([id, source]) {
  // With a fragment it is a module of the game's own, so that a fault in a board cannot stop the site's rendering.
  const options = { ...modules, entryNames: "index", plugins: [preactAt(`#${id}`)] };
  const built = await bundle(`src/games/${source}/index.ts`, options);
  const stateful = Object.keys(built.metafile.inputs).filter((path) => SITE_STATE.test(path));
  if (stateful.length) throw new Error(`The page of ${id} must use its props in place of ${stateful.join(", ")}.`);
  const files = new Map(built.outputFiles.map((file) => [basename(file.path), file.contents]));
  const home = join(here, "src/games", source, "home");
  for (const name of existsSync(home) ? await readdir(home) : []) files.set(name, await readFile(join(home, name)));
  const target = join(folder, "games", id);
  await mkdir(target, { recursive: true });
  await writeAll(target, files);
  await removeStale(target, files);
  return [...files.values()].map(digest).join();
}

const games = await Promise.all(Object.entries(GAMES).map(buildGame));

const [script, { cssBundle }] = Object.entries(metafile.outputs).find(([, out]) => out.entryPoint === "src/main.tsx");

// The entry's style sheet already holds the styles of every lazy chunk.
const files = new Map(
  [boot, preact, ...outputFiles]
    .map((file) => [basename(file.path), file.contents])
    .filter(([name]) => !name.endsWith(".css") || name === basename(cssBundle)),
);

const template = await readFile(join(here, "src/index.html"), "utf8");
const head = [
  `<meta name="build" content="${digest([template, ...games, ...[...files.keys()].sort()].join())}">`,
  `<script src="/assets/${basename(boot.path)}"></script>`,
  `<link rel="stylesheet" href="/${cssBundle}">`,
  `<link rel="modulepreload" href="/assets/${basename(preact.path)}">`,
  ...[...staticImports(metafile.outputs, script)].map((path) => `<link rel="modulepreload" href="/${path}">`),
  `<script type="module" src="/${script}"></script>`,
];

await mkdir(assets, { recursive: true });
await writeAll(assets, files);
await writeWhole(join(folder, "client.js"), client.contents);
await writeWhole(join(folder, "index.html"), template.replace("<!-- assets -->", head.join("\n")));
await removeStale(assets, files);
