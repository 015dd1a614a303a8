import { ClientError } from "./errors.js";

const SOCKET_SCHEMES: Record<string, string> = { "http:": "ws", "https:": "wss", "ws:": "ws", "wss:": "wss" };
const INVITE = /\/r\/([^/?#\s]+)/i;

export interface Address {
  socket: string;
  /** The room that an invite link names. */
  room: string | null;
}

/** Reads a server's address as people give it: a site, a socket's URL, `host:port` or an invite link. */
export function readAddress(typed: string | URL): Address {
  const text = String(typed ?? "").replace(/^[\s<"']+|[\s>"']+$/g, "");
  const url = parse(text);
  const scheme = SOCKET_SCHEMES[url?.protocol ?? ""];
  // Chromium escapes a space in a host's name, where others refuse it.
  if (!url || !scheme || url.port === "0" || url.host.includes("%")) {
    const shown = text.replace(/#.*/s, "#…"); // A fragment may hold a secret.
    throw new ClientError("bad_address", `“${shown}” is not a server's address, such as http://localhost:8765.`);
  }
  const invited = INVITE.test(url.pathname);
  const path = url.protocol.startsWith("ws") && url.pathname !== "/" && !invited ? url.pathname : "/ws";
  return { socket: `${scheme}://${url.host}${path}`, room: invited ? roomCodeIn(url.pathname) : null };
}

function parse(text: string): URL | null {
  const page = globalThis.location;
  // A page that came by HTTPS may open no plain socket.
  const scheme = page?.protocol === "https:" ? "https" : "http";
  try {
    if (text.startsWith("/")) return new URL(text, page?.href);
    return new URL(/^[a-z]+:\/\//i.test(text) ? text : `${scheme}://${text}`);
  } catch {
    return null;
  }
}

/** The plain code in whatever was typed or pasted: any case, spaces, dashes, or a whole link. */
export function roomCodeIn(text: string): string {
  const typed = INVITE.exec(text)?.[1] ?? text;
  return typed
    .normalize("NFKC")
    .replace(/%20|[^\p{L}\p{N}]/gu, "")
    .toUpperCase();
}
