/**
 * A `touchmove` listener. Despite `touch-action`, Chromium takes a quick swipe for a fling, and swallows the next
 * tap to stop it.
 */
export function preventFling(event: TouchEvent): void {
  if (event.cancelable) event.preventDefault();
}
