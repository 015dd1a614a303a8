import { useEffect, useState } from "preact/hooks";
import { connection } from "../net/connection";

/** Whole seconds until a time on the server's clock, rounded up; negative once it has passed. */
export function useCountdown(until: number): number {
  const [, tick] = useState({});
  const left = until - connection.clock.now();
  useEffect(() => {
    const timer = setTimeout(() => tick({}), (((left % 1000) + 1000) % 1000) + 10);
    return () => clearTimeout(timer);
  });
  return Math.ceil(left / 1000);
}
