import { SearchingChip } from "../home/Searching";
import { connection } from "../net/connection";
import { queue } from "../player/queue";
import { useRatedGames } from "../profile/rated";
import { identity } from "../state/identity";
import { useValue } from "../state/observable";
import { dark, preferences } from "../state/preferences";
import { address } from "../tab/router";
import { featured, site, wayBack } from "../tab/site";
import { Icon, IconButton, type IconName, Logo } from "../ui/Icon";
import { ClockChip, useClockedRoom } from "./ClockChip";
import { SideJump } from "./SideJump";

export function Header() {
  const { pathname } = useValue(address);
  const { name } = useValue(identity);
  const { sound } = useValue(preferences);
  const isDark = useValue(dark);
  const searching = useValue(queue) !== null && pathname !== "/";
  const clocked = useClockedRoom();
  const shutOut = useValue(connection.status) === "signed_out";
  const unrated = useRatedGames()?.length === 0;
  const tab = (path: string, icon: IconName, text: string, label?: string) => (
    <a class="tab" href={path} aria-label={label} aria-current={pathname === path ? "page" : undefined}>
      <Icon name={icon} />
      <bdi class="name tab-text">{text}</bdi>
    </a>
  );
  return (
    <header class={searching || clocked ? "header searching-now" : "header"}>
      <a class="brand" href="/">
        <Logo />
        <span>{site.title}</span>
      </a>
      <SideJump />
      {clocked && <ClockChip room={clocked} />}
      {searching && <SearchingChip />}
      {wayBack && (
        <a class="tab way-back" href={wayBack.href} title={wayBack.text}>
          <Icon name="exit" />
          <span class="name tab-text">{wayBack.text}</span>
        </a>
      )}
      {!shutOut && (
        <nav aria-label="Site">
          {featured.tutorial && tab("/learn", "book", "Learn")}
          {!unrated && tab("/leaderboard", "cup", "Leaderboard")}
          {tab("/me", "person", name || "You", name ? `${name}, your profile` : undefined)}
        </nav>
      )}
      <IconButton
        icon={sound ? "sound" : "silent"}
        label={sound ? "Turn sound off" : "Turn sound on"}
        onClick={() => preferences.change({ sound: !sound })}
      />
      <IconButton
        icon={isDark ? "sun" : "moon"}
        label={isDark ? "Switch to light" : "Switch to dark"}
        onClick={() => preferences.change({ theme: isDark ? "light" : "dark" })}
      />
    </header>
  );
}
