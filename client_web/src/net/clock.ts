const SAMPLES = 6;

/** The server's time, estimated from the quickest of the last few round trips. */
export class ServerClock {
  private samples: { lag: number; offset: number }[] = [];
  private best = { lag: 0, offset: 0 };

  readonly now = (): number => Date.now() + this.best.offset;
  readonly lag = (): number => this.best.lag;

  record(sentAt: number, serverTime: number): void {
    const lag = Math.max(0, Date.now() - sentAt) / 2;
    const sample = { lag, offset: serverTime - sentAt - lag };
    // A sample that contradicts this one is from before a clock was set, or from another node.
    const agreeing = this.samples.filter((old) => Math.abs(old.offset - sample.offset) <= old.lag + lag + 5);
    this.samples = [...agreeing.slice(1 - SAMPLES), sample];
    this.best = this.samples.reduce((best, other) => (other.lag < best.lag ? other : best));
  }
}
