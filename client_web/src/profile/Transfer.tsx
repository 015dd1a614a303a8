import { useEffect, useState } from "preact/hooks";
import { connection } from "../net/connection";
import { PROTOCOL_VERSION } from "../net/protocol";
import { Socket } from "../net/socket";
import { identity } from "../state/identity";
import { showAddress } from "../tab/router";
import { site } from "../tab/site";
import { Button } from "../ui/Button";
import { confirmed } from "../ui/Dialog";
import { attempt } from "../ui/notices";
import { LinkField, QrCode } from "../ui/Share";
import { TextForm } from "../ui/TextForm";
import { useCountdown } from "../ui/useCountdown";
import { minutesAndSeconds } from "../ui/words";

// In the fragment, which no browser sends to a server or its logs.
const MARK = "#transfer=";

async function become(typed: string): Promise<void> {
  const transfer = typed.split(MARK).at(-1)?.trim();
  if (!transfer) throw new Error("Type the code that your other device shows.");
  const text = "This browser will become the player who made the code. Whoever it is now is left behind.";
  if (!(await confirmed({ title: "Switch player?", text, verb: "Switch" }))) return;
  // A socket of its own, so that a wrong code leaves this browser as it was.
  const socket = new Socket();
  try {
    const { token, player, name } = await socket.request("hello", { version: PROTOCOL_VERSION, transfer });
    identity.change({ token, player, name, named: true, rooms: [] });
  } finally {
    socket.close();
  }
}

export function Transfer() {
  const [offer, setOffer] = useState<{ code: string; expires: number } | null>(null);
  useEffect(() => {
    const { hash } = location;
    if (!hash.startsWith(MARK)) return;
    showAddress(location.pathname);
    attempt(become(hash));
  }, []);
  return (
    <section class="panel stack" aria-labelledby="transfer-title">
      <h2 id="transfer-title">Another device</h2>
      <p class="muted small">
        {site.accounts ? "You are a guest" : "There is no account"}: this browser is you. Carry your name, games and
        rating with a code.
      </p>
      {offer && <Offer {...offer} />}
      <Button onClick={async () => setOffer(await connection.request("transfer", {}))}>
        {offer ? "Make a new code" : "Make a code"}
      </Button>
      <TextForm label="Code from your other device" verb="Use code" literal onSubmit={become} />
    </section>
  );
}

function Offer({ code, expires }: { code: string; expires: number }) {
  const seconds = useCountdown(expires);
  const link = `${location.origin}/me${MARK}${code}`;
  if (seconds <= 0) return <p class="notice">That code has expired.</p>;
  return (
    <>
      <div class="invite-code">
        <p class="grow small">
          It works once, for <span class="digits">{minutesAndSeconds(seconds)}</span> more. Keep it to yourself: whoever
          has it can play as you.
        </p>
        <div class="qr-frame">
          <QrCode link={link} />
        </div>
      </div>
      <p class="code">{code}</p>
      <LinkField label="Link for your other device" link={link} />
    </>
  );
}
