import { Observable } from "./observable";
import { Stored } from "./stored";

export type Theme = "system" | "light" | "dark";

export const preferences = new Stored("preferences", {
  theme: "system" as Theme,
  sound: true,
  chatMuted: false,
  mutedPlayers: [] as string[],
});

export const dark = new Observable(false);

export function followTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => {
    const { theme } = preferences.value;
    dark.set(theme === "dark" || (theme !== "light" && system.matches));
    const name = dark.value ? "dark" : "light";
    if (document.documentElement.dataset.theme !== name) document.documentElement.dataset.theme = name;
  };
  system.addEventListener("change", apply);
  preferences.subscribe(apply);
  apply();
}
