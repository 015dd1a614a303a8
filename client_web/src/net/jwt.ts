// A site with accounts sends its user here with `#jwt=…`. No browser sends a fragment to a server, or in a referrer.
import { Observable } from "../state/observable";
import { Stored } from "../state/stored";

const FIELD = "jwt=";

/** The token that the address brought, until the server has answered it. It is never stored. */
export const offeredJwt = new Observable<string | null>(null);

/** It outlives a reload, which the token does not, so that the tab does not go on as someone else unasked. */
export const signingIn = new Stored("signing-in", { unfinished: false }, "sessionStorage");

export function settleJwt(): void {
  offeredJwt.set(null);
  if (signingIn.value.unfinished) signingIn.reset();
}

/** Whose token it claims to be. Only the server can tell whether that is so. */
export function claimedUser(jwt: string): string | null {
  try {
    const payload = atob((jwt.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/"));
    return String(JSON.parse(new TextDecoder().decode(Uint8Array.from(payload, (byte) => byte.charCodeAt(0)))).sub);
  } catch {
    return null;
  }
}

function takeFromAddress(): void {
  // A token may have been appended to a link that had a fragment already.
  const parts = location.hash.slice(1).split(/[&#]/);
  const offered = parts.findLast((part) => part.startsWith(FIELD));
  if (offered === undefined) return;
  const rest = parts.filter((part) => !part.startsWith(FIELD)).join("&");
  const [address, { state }] = [new URL(location.href), history];
  address.hash = rest;
  // This counts as a redirect, which Chromium leaves off its list of visited pages.
  location.replace(`#${rest}`);
  history.replaceState(state, "", address);
  signingIn.change({ unfinished: true });
  offeredJwt.set(new URLSearchParams(offered).get("jwt")?.trim() ?? "");
}

function dropFromQuery(): boolean {
  const address = new URL(location.href);
  if (!address.searchParams.has("jwt")) return false;
  address.searchParams.delete("jwt");
  history.replaceState(history.state, "", address);
  return true;
}

// As the module loads, so that nothing else ever reads the token from the address.
takeFromAddress();
/** Whether the link had `?jwt=…`. Such a token is never used: proxies log it, so the link must not seem to work. */
export const jwtWasInQuery = dropFromQuery() && offeredJwt.value === null;
for (const event of ["popstate", "hashchange"]) addEventListener(event, takeFromAddress);
