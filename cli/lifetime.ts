/** npm passes on the signal that the terminal has already sent, so one Ctrl-C arrives twice. */
const ECHO_MS = 1000;

/** Keeps the parts that a command has started, and stops them after a signal or the failure of one part. */
export class Lifetime {
  private readonly controller = new AbortController();
  private readonly stops: (() => Promise<unknown>)[] = [];
  private failure: Error | null = null;
  readonly stopping = this.controller.signal;

  constructor() {
    let firstAt: number | undefined;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (performance.now() - firstAt > ECHO_MS) process.exit(130);
        this.controller.abort();
      });
    }
  }

  /** Parts stop in the reverse of the order in which they are added. */
  add(part: { stop(): Promise<unknown>; failed?: Promise<Error> }): void {
    this.stops.unshift(() => part.stop());
    void part.failed?.then((error) => {
      this.failure ??= error;
      this.controller.abort();
    });
  }

  async ended(): Promise<void> {
    if (!this.stopping.aborted)
      await new Promise((resolve) => this.stopping.addEventListener("abort", resolve));
    if (this.failure !== null) throw this.failure;
  }

  async stop(onError: (error: unknown) => void): Promise<void> {
    this.controller.abort();
    for (const stop of this.stops) await stop().catch(onError);
  }
}
