import { connection, signOut } from "../net/connection";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { Button } from "../ui/Button";

async function leave(): Promise<void> {
  // On a shared computer it must work offline too. This browser then holds the only copy of the pass.
  await connection.live?.request("sign_out", {}).catch(() => {});
  signOut();
}

export function Account() {
  const { fixedName } = useValue(identity);
  return (
    <section class="panel stack" aria-labelledby="account-title">
      <h2 id="account-title">Account</h2>
      <p class="muted small">
        You are signed in. Your games and ratings are the same on every device on which you sign in.
        {fixedName && " Your name comes from your account."}
      </p>
      <Button onClick={leave}>Sign out</Button>
    </section>
  );
}
