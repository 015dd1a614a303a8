// `sporefield dev` puts this at the top of the site's page. It passes the page's errors on to the author. In a
// workbench's frame it signs the page in as that frame's player; in a tab it reloads the page after a save.
(() => {
  const RETRY_MS = 1000;
  const LONGEST_REPORT = 8000;
  const frame = window.frameElement;
  const unsent = [];
  const reported = new WeakSet();
  // A paused match lies a day ahead, and the site's clock would count that day down.
  const pausedClock = new CSSStyleSheet({ disabled: true });
  pausedClock.replaceSync(`
    .clock[role="timer"] { font-size: 0 !important }
    .clock[role="timer"]::after { content: "Paused"; font-size: 1rem }`);
  let socket;
  let build;

  function connect() {
    socket = new WebSocket(`ws://${location.host}/dev/ws?site`);
    socket.onopen = flush;
    socket.onmessage = ({ data }) => {
      const { page_build: newest, paused } = JSON.parse(data);
      pausedClock.disabled = !paused;
      if (!frame && newest && build !== undefined && newest !== build) location.reload();
      if (newest || build === undefined) build = newest;
    };
    socket.onclose = () => setTimeout(connect, RETRY_MS);
  }

  function flush() {
    while (socket.readyState === WebSocket.OPEN && unsent.length) socket.send(unsent.shift());
  }

  function report(error, place) {
    if (error instanceof Object) {
      if (reported.has(error)) return;
      reported.add(error);
    }
    if (frame) frame.dataset.failed = "true";
    const detail = describe(error, place).replaceAll(location.origin, "").slice(0, LONGEST_REPORT).toWellFormed();
    unsent.push(JSON.stringify({ type: "problem", title: "The page failed", detail }));
    flush();
  }

  function describe(error, place) {
    const [words, stack] = [String(error), authorsPart(String(error?.stack ?? ""))];
    const told = stack.startsWith(words) ? stack : `${words}\n${stack}`.trim();
    const cause = error?.cause ? `\nCaused by ${describe(error.cause)}` : "";
    return (place && !told.includes("\n") ? `${told}\n    at ${place}` : told) + cause;
  }

  /** The site's own frames are minified, and tell the author nothing. */
  function authorsPart(stack) {
    const isFrame = (line) => /^\s+at |^[^\s]*@/.test(line);
    const lines = stack.split("\n");
    return lines.filter((line) => !isFrame(line) || line.includes(`${location.origin}/games/`)).join("\n");
  }

  addEventListener("error", ({ error, message, filename, lineno, colno }) => {
    if (filename) report(error ?? message, `${filename}:${lineno}:${colno}`);
  });
  addEventListener("unhandledrejection", ({ reason }) => report(reason));
  // A module's syntax error has no stack. Only as an uncaught error does it tell its file and line.
  addEventListener("sporefield:page-error", ({ detail }) =>
    detail instanceof SyntaxError && !detail.stack?.includes("/games/") ? reportError(detail) : report(detail),
  );
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI, sourceFile, lineNumber }) => {
    const words = `The site's Content-Security-Policy (${effectiveDirective}) forbids this: ${blockedURI}`;
    report(words, sourceFile && `${sourceFile}:${lineNumber}`);
  });
  connect();
  if (!frame) return;
  document.adoptedStyleSheets.push(pausedClock);

  /** Frames of one site share their storage, and each of these must be a player of its own. */
  function ownStorage(entries) {
    const items = new Map(entries.map(([key, fields]) => [key, JSON.stringify({ version: 1, ...fields })]));
    return {
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, value) => void items.set(key, String(value)),
      removeItem: (key) => void items.delete(key),
      clear: () => items.clear(),
    };
  }

  const local = ownStorage([
    ["sporefield.identity", { token: frame.dataset.token, name: frame.title, named: true }],
    ["sporefield.preferences", { sound: false }],
  ]);
  Object.defineProperty(window, "localStorage", { value: local });
  Object.defineProperty(window, "sessionStorage", { value: ownStorage([]) });
  // The page keeps a copy of its token in a cookie, which would replace that of the author's own player.
  Object.defineProperty(document, "cookie", { get: () => "", set() {} });
  history.replaceState(null, "", `/r/${frame.dataset.room}?watch`);
})();
