interface Player {
  name: string;
  ai?: string | null;
  bot?: boolean;
  autoplay?: boolean;
}

export function Name({ children }: { children: string }) {
  return (
    <bdi class="name" title={children} translate={false}>
      {children}
    </bdi>
  );
}

/** `bots` are places in `names`. */
export function Names({ names, bots, between = ", " }: { names: string[]; bots?: number[]; between?: string }) {
  const shown = (name: string, index: number) =>
    bots?.includes(index) ? <PlayerName key={index} player={{ name, bot: true }} /> : <Name key={index}>{name}</Name>;
  return <>{names.flatMap((name, index) => [index ? between : "", shown(name, index)])}</>;
}

/** A name, with a badge unless a person is playing. The AI's badge stands for that word of its name. */
export function PlayerName({ player: { name, ai, bot, autoplay } }: { player: Player }) {
  const level = ai && !autoplay;
  const [, before = name, after] = (level && name.match(/^(.*) AI\b(.*)$/)) || [];
  return (
    <span class="player-name">
      <Name>{before}</Name>
      {level && " "}
      {bot && <span class="badge">Bot</span>}
      {ai && <span class="badge">{autoplay ? "AI plays" : "AI"}</span>}
      {after && <b class="nowrap">{after}</b>}
    </span>
  );
}

/** Keeps a right-to-left name from turning round the plain text that it stands in. */
export function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}
