import { connection, type SignInRefusal, signOut } from "../net/connection";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { featured, site } from "../tab/site";
import { Button } from "../ui/Button";
import { Message } from "../ui/Message";
import { Name } from "../ui/Name";

const WORDS: Record<SignInRefusal["why"], { title: string; text: string }> = {
  needed: { title: "Sign in to play", text: "Open it from the place where you sign in." },
  refused: { title: "That link did not sign you in", text: "Go back to where you got it, and ask for a new one." },
  lapsed: { title: "You are signed out", text: "Your games and ratings are kept. Sign in again as you did before." },
};

/** It names only the path to come back to, so that nobody can have a token sent to another site. */
function signInLink(address: string): string {
  const link = new URL(address);
  link.searchParams.set("next", location.pathname.replace(/^\/+/, "/"));
  return link.href;
}

/** The site cannot sign anyone in: only the operator's own pages can, by a link that carries a token. */
export function SignedOut() {
  const refusal = useValue(connection.refusal);
  const { user, name } = useValue(identity);
  if (!refusal) return null;
  const { title, text } = WORDS[refusal.why];
  const stillSignedIn = user && refusal.why === "refused";
  return (
    <Message title={title}>
      {refusal.why === "refused" && <p>{refusal.message}</p>}
      {refusal.why === "needed" && (
        <>
          <p dir="auto">
            <strong>{featured.headline}</strong>
            <br />
            {featured.pitch}
          </p>
          <p class="muted">
            <bdi>{site.title}</bdi> is for members.
          </p>
        </>
      )}
      {site.sign_in_url ? (
        <a class="button primary" href={signInLink(site.sign_in_url)}>
          Sign in
        </a>
      ) : (
        <p class="muted">{text}</p>
      )}
      {stillSignedIn && (
        <Button onClick={() => location.reload()}>
          Continue as <Name>{name}</Name>
        </Button>
      )}
      {!stillSignedIn && site.guests && refusal.why !== "needed" && (
        <Button onClick={signOut}>Continue as a guest</Button>
      )}
    </Message>
  );
}
