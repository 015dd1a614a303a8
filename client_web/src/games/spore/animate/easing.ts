export function clampShare(share: number): number {
  return Math.min(Math.max(share, 0), 1);
}

export function easeOut(share: number): number {
  return 1 - (1 - clampShare(share)) ** 3;
}

/** Goes a little past 1 and settles, as something soft does. */
export function swell(share: number): number {
  const left = clampShare(share) - 1;
  return 1 + 2.2 * left ** 3 + 1.2 * left ** 2;
}
