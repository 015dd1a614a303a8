import { connection } from "../net/connection";
import { rememberToken } from "../net/remembered";
import { identity } from "../state/identity";
import { storageRefused } from "../state/stored";
import { forgetTyped } from "../state/typed";
import { reloadSparingly } from "../tab/reload";
import { toast } from "../ui/notices";

const NO_STORAGE =
  "This browser is blocking the site’s storage, so it may forget you when you reload or close the tab.";

/** Keeps this tab in step with who the browser's player is, which any tab can change. */
export function followPlayer(): void {
  identity.subscribe(({ token, player, user }) => {
    const speakingAs = connection.live && connection.greeting.value?.token;
    if (!token || !speakingAs || token === speakingAs) return;
    if (user && player === connection.greeting.value?.player) return; // Only a newer pass.
    // Where storage is blocked, only the cookie carries the new player across the reload.
    rememberToken(token);
    location.reload();
  });
  connection.greeting.subscribe((hello) => hello && rememberToken(hello.token));
  connection.complaints.subscribe(toast);
  storageRefused.subscribe(() => toast(NO_STORAGE));
  connection.status.subscribe((status) => {
    if (status === "deleted" && identity.refresh().player === connection.greeting.value?.player) {
      rememberToken(null);
      identity.reset();
      forgetTyped();
    }
    if (status === "outdated") reloadSparingly();
  });
}
