import { Connection, type SayHello, type Status as StatusWith } from "../../../client_js/src/connection";
import type { Retry } from "../../../client_js/src/outbox";
import { formerGuest, identity } from "../state/identity";
import { Emitter, Observable } from "../state/observable";
import { forgetTyped } from "../state/typed";
import { claimedUser, jwtWasInQuery, offeredJwt, settleJwt, signingIn } from "./jwt";
import { type Hello, Refusal, type Requests, refusedAs } from "./protocol";
import { recallToken } from "./remembered";
import { Dropped, SOCKET_URL } from "./socket";

const TIMING = { pingEveryMs: 10_000, silenceMs: 8000, greetingMs: 8000 };
const RETRY_MS = 700;
const TRIES = { act: 60, other: 6 };
const INTERRUPTED = "The page was reloaded before you were signed in. Please open your link again.";
const IN_QUERY = "The link has its token after “?jwt=”. It must use “#jwt=” instead.";

export type Status = StatusWith<"outdated" | "signed_out">;

/** Why the status is `signed_out`: guests are not let in, the address's token was bad, or a sign-in has ended. */
export interface SignInRefusal {
  why: "needed" | "refused" | "lapsed";
  message: string;
}

const isBan = (error: unknown) => refusedAs(error, "forbidden") && /banned/i.test(error.message);

/** The page's one link to the server. It speaks for the player in the browser's storage, whom all tabs share. */
class PageConnection extends Connection<"outdated" | "signed_out"> {
  /** What the player should know of a refused `hello`. */
  readonly complaints = new Emitter<[string]>();
  readonly refusal = new Observable<SignInRefusal | null>(null);

  private recalled = false;

  constructor() {
    super([SOCKET_URL], TIMING);
    this.pushes.subscribe((push) => push.type === "renamed" && identity.change({ name: push.name }));
    offeredJwt.subscribe((jwt) => jwt === null || this.start());
    let { token } = identity.value;
    identity.subscribe((now) => {
      const [before, signedOut] = [token, !now.token && this.greeting.value?.user && !this.ended];
      token = now.token;
      // Another tab has signed in or out.
      if (token !== before && (signedOut || this.status.value === "signed_out")) location.reload();
    });
  }

  override start(): void {
    this.refusal.set(null);
    const fault = jwtWasInQuery ? IN_QUERY : signingIn.value.unfinished && INTERRUPTED;
    if (fault && offeredJwt.value === null) this.shutOut("refused", fault);
    else super.start();
  }

  protected retryOf(type: keyof Requests): Retry {
    let triesLeft = type === "act" ? TRIES.act : TRIES.other;
    // Drops count too, in case it is this very request that ends each socket.
    return (error) =>
      --triesLeft > 0 && (error instanceof Dropped || refusedAs(error, "unavailable")) ? RETRY_MS : null;
  }

  protected async greet(sayHello: SayHello): Promise<Hello | null> {
    const jwt = offeredJwt.value;
    const hello = await (jwt === null ? this.resume(sayHello) : this.signIn(sayHello, jwt));
    const before = this.greeting.value;
    if (!hello || !before || hello.player === before.player || !(hello.user || before.user)) return hello;
    // What this tab shows, and what it has yet to send, is the former player's.
    forgetTyped();
    location.reload();
    return new Promise(() => {});
  }

  private async signIn(sayHello: SayHello, jwt: string): Promise<Hello | null> {
    let hello: Hello;
    try {
      if (!jwt) throw new Refusal("forbidden", "The link's token is empty.");
      hello = await sayHello({ jwt });
      // An older server ignores the field, and makes a guest.
      if (!hello.user) throw new Refusal("forbidden", "This server has no accounts.");
    } catch (error) {
      if (!refusedAs(error, "forbidden", "bad_request")) throw error;
      settleJwt();
      if (isBan(error)) throw error;
      // An old link, opened again by the user who is signed in already.
      const { user } = identity.refresh();
      return user && user === claimedUser(jwt) ? this.resume(sayHello) : this.shutOut("refused", error.message);
    }
    const former = identity.refresh();
    if (former.token && !former.user) formerGuest.change(former);
    if (former.player !== hello.player) forgetTyped();
    identity.change({ ...detailsIn(hello), named: true, rooms: [] });
    settleJwt();
    return hello;
  }

  private async resume(sayHello: SayHello): Promise<Hello | null> {
    await this.recall();
    const { token, name, named, user } = identity.refresh();
    let forgotten = false;
    let hello: Hello;
    try {
      hello = await sayHello(token ? { token } : { name: named ? name : undefined }).catch((error) => {
        if (!token || user || !refusedAs(error, "forbidden") || isBan(error)) throw error;
        // The token goes only if a new guest is let in. Otherwise it may be good again when guests are.
        forgotten = true;
        return sayHello({});
      });
    } catch (error) {
      if (!refusedAs(error, "forbidden") || isBan(error)) throw error;
      return identity.refresh().token === token ? this.shutOut(user ? "lapsed" : "needed", error.message) : null;
    }
    // Two tabs opened together on a first visit: the slower one becomes the quicker one's player.
    if (![token, hello.token].includes(identity.refresh().token)) return null;
    // The name goes too: its player may have been deleted from another device.
    identity.change({ ...detailsIn(hello), ...(forgotten ? { named: false, rooms: [] } : {}) });
    if (forgotten) this.complaints.emit("The server no longer knew you, so you are a new player.");
    return hello;
  }

  /** Where the browser has no player: the guest that it was before a sign-in, or else the one in the cookie. */
  private async recall(): Promise<void> {
    if (!identity.refresh().token && formerGuest.refresh().token) {
      identity.change(formerGuest.value);
      formerGuest.reset();
    }
    if (!this.recalled && !identity.value.token) {
      const token = await recallToken();
      if (token && !identity.refresh().token) identity.change({ token, named: true });
    }
    this.recalled = true;
  }

  private shutOut(why: SignInRefusal["why"], message: string): null {
    settleJwt();
    this.refusal.set({ why, message });
    this.status.set("signed_out");
    return null;
  }

  protected turnedAway(error: unknown): void {
    if (isBan(error)) {
      this.status.set("banned");
    } else if (refusedAs(error, "bad_request")) {
      if (identity.value.token || !identity.value.named) this.status.set("outdated");
      else identity.reset();
    } else if (refusedAs(error, "rate_limited")) {
      this.complaints.emit(error.message);
    }
  }
}

function detailsIn({ token, player, name, user, fixed_name }: Hello) {
  return { token, player, name, user: user ?? "", fixedName: fixed_name ?? false };
}

export const connection = new PageConnection();

/** Forgets the account in every tab. The browser goes back to the guest that it was before, if it was one. */
export function signOut(): void {
  if (identity.refresh().user) {
    forgetTyped();
    identity.reset();
  }
  location.reload();
}
