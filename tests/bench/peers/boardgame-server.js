// node boardgame-server.js PORT. It keeps its matches in memory.
import { createRequire } from "node:module";
import { game } from "./boardgame-game.js";

const { Server } = createRequire(import.meta.url)("boardgame.io/server");
process.on("SIGUSR2", () => globalThis.gc());
await Server({ games: [game], origins: false }).run({ port: { host: "127.0.0.1", port: Number(process.argv[2]) } });
