/** A CSS custom property as it applies to this element now. */
export function cssValue(element: Element, name: string): string {
  return getComputedStyle(element).getPropertyValue(name).trim();
}

/** CSS cannot restyle pixels, so a canvas must hear when light turns to dark, by the system or by the page. */
export function watchTheme(changed: () => void, signal: AbortSignal): void {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed, { signal });
  const root = new MutationObserver(changed);
  root.observe(document.documentElement, { attributes: true });
  signal.addEventListener("abort", () => root.disconnect());
}
