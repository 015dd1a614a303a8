const SAMPLES = 6;

/**
 * The server's time, estimated from the quickest of the last few round trips.
 * It counts on from `performance.now()`, which does not step when the device's clock is set.
 */
export class ServerClock {
  private samples: { lag: number; offset: number }[] = [];
  private best = { lag: 0, offset: Date.now() - performance.now() };

  readonly now = (): number => Math.round(performance.now() + this.best.offset);
  readonly lag = (): number => this.best.lag;

  /** `sentAt` is a reading of `performance.now()`. */
  record(sentAt: number, serverTime: number): void {
    const lag = (performance.now() - sentAt) / 2;
    const sample = { lag, offset: serverTime - sentAt - lag };
    // A sample that contradicts this one is from before the device slept, or from another node.
    const agreeing = this.samples.filter((old) => Math.abs(old.offset - sample.offset) <= old.lag + lag + 5);
    this.samples = [...agreeing.slice(1 - SAMPLES), sample];
    this.best = this.samples.reduce((best, other) => (other.lag < best.lag ? other : best));
  }
}
