import { useState } from "preact/hooks";
import { LinkField, QrCode } from "../../ui/Share";

const THIS_COMPUTER = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function Invite({ code }: { code: string }) {
  const link = `${location.origin}/r/${code}`;
  return (
    <div class="invite stack">
      <div class="invite-code">
        <div class="grow">
          <p class="muted small">Send the link, show the square to a phone, or read out the code.</p>
          <p class="code">{code}</p>
        </div>
        <div class="qr-frame">
          <QrCode link={link} />
        </div>
      </div>
      <LinkField label="Invite link" link={link} />
      {THIS_COMPUTER.test(location.hostname) && (
        <p class="muted small">
          This link works on this computer only. For other devices, open the page by its network address.
        </p>
      )}
    </div>
  );
}

/** Until it is opened, the code that draws a QR square is not loaded. */
export function FoldedInvite({ title, code, kind }: { title: string; code: string; kind?: string }) {
  const [open, setOpen] = useState(false);
  return (
    <details class={kind} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{title}</summary>
      {open && <Invite code={code} />}
    </details>
  );
}
