import { connection } from "../net/connection";
import { Observable } from "../state/observable";

const build = document.querySelector<HTMLMetaElement>("meta[name=build]")?.content;

// A base address that ends in a slash is easily joined to a path that begins with one.
if (location.pathname.includes("//"))
  showAddress(location.pathname.replace(/\/+/g, "/") + location.search + location.hash);

export const address = new Observable(new URL(location.href));

/** Reasons for which this tab must not be reloaded now, such as a place in a queue. */
export const reloadHolds = new Set<string>();

function outdated(): boolean {
  const served = connection.greeting.value?.build;
  return Boolean(served) && served !== build;
}

export function navigate(path: string, replace = false): void {
  // After a deploy the tab carries on, and picks up the new build when its user next moves: so it cannot loop.
  if (outdated() && !reloadHolds.size && connection.live && path !== location.pathname) {
    location[replace ? "replace" : "assign"](path);
    return;
  }
  history[replace || path === location.pathname ? "replaceState" : "pushState"](null, "", path);
  address.set(new URL(location.href));
  scrollTo(0, 0);
}

/** Changes the address bar and nothing else. */
export function showAddress(path: string): void {
  history.replaceState(history.state, "", path);
}

/** Marks this entry of the tab's history as one whose room has been entered. The mark outlives a reload. */
export function markEntered(): void {
  history.replaceState({ version: 1, entered: true }, "");
}

export function wasEntered(): boolean {
  return history.state?.entered === true;
}

export function followLinks(): void {
  addEventListener("popstate", () => address.set(new URL(location.href)));
  document.addEventListener("click", (event) => {
    const link = (event.target as Element).closest?.("a");
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link?.getAttribute("href")?.startsWith("/") || link.target || modified || event.defaultPrevented) return;
    event.preventDefault();
    navigate(link.pathname + link.search + link.hash);
  });
}
