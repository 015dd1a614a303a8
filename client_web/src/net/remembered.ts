// Safari clears what scripts store after seven days without a visit, but keeps a cookie that the server set.
// So the server keeps a copy of the player's token in one: see server/sporefield/web/identity_cookie.py.
import { identity } from "../state/identity";

const PATH = "/identity";
const PATIENCE_MS = 8000;

const ask = () => fetch(PATH, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });

/** The token in the cookie, or "". It rejects if it cannot tell, since a new player would replace the old. */
export async function recallToken(): Promise<string> {
  const response = await ask();
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  // A proxy may answer any address with a page of its own.
  const token = response.ok ? (await response.text()).trim() : "";
  return /^[\w.-]+$/.test(token) ? token : "";
}

/** Null forgets it. The token travels in a brief cookie, since proxies log addresses and other headers. */
export function rememberToken(token: string | null): void {
  // A sign-in is brief, and must not push out the guest that the browser was before.
  if (identity.value.user) return;
  try {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
    document.cookie = `sporefield-offer-${location.port}=${token ?? "forget"}; Path=${PATH}; Max-Age=60; SameSite=Strict`;
  } catch {
    return; // Cookies are blocked.
  }
  // Each connection offers it again.
  ask().catch(() => {});
}
