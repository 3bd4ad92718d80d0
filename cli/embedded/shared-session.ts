import type { PGlite } from "@electric-sql/pglite";

type Job = { client: number | symbol; run: () => Promise<void> };

/** Query, Sync, FunctionCall, Terminate, and a startup packet, which begins with a zero. */
const ENDS_EXCHANGE = new Set(Buffer.from("QSFX\0"));

/**
 * Lends PGlite's one session to one client at a time, from its first message until it is idle again.
 * It stands in for pglite-socket's own queue, which holds the session only inside BEGIN, and so lets one
 * client's Bind meet another's Parse.
 */
export class SharedSession {
  readonly #db: PGlite;
  readonly #waiting: Job[] = [];
  #holder: Job["client"] | null = null;
  #running = false;

  constructor(db: PGlite) {
    this.#db = db;
  }

  /** Runs one protocol message of a client. */
  enqueue(client: number, message: Uint8Array, onRawData: (data: Uint8Array) => void): Promise<void> {
    return this.#schedule(client, async () => {
      await this.#db.execProtocolRawStream(message, { onRawData, syncToFs: false });
      const idle = ENDS_EXCHANGE.has(message[0] ?? 0) && !this.#db.isInTransaction();
      this.#holder = idle ? null : client;
    });
  }

  /** Undoes whatever a client that has gone left unfinished. */
  abandon(client: number): Promise<void> {
    return this.#schedule(client, async () => {
      if (this.#holder !== client) return;
      // Sync ends an exchange that failed half-way, in which the server would skip the rollback.
      await this.#db.execProtocolRaw(Uint8Array.of(0x53, 0, 0, 0, 4));
      await this.#db.exec("ROLLBACK");
      this.#holder = null;
    });
  }

  /** Runs `work` between clients, and so never inside one's transaction. */
  alone(work: () => Promise<unknown>): Promise<void> {
    return this.#schedule(Symbol(), work);
  }

  #schedule(client: Job["client"], work: () => Promise<unknown>): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ client, run: () => work().then(() => resolve(), reject) });
      void this.#drain();
    });
  }

  async #drain(): Promise<void> {
    if (this.#running) return;
    this.#running = true;
    for (let job = this.#next(); job; job = this.#next()) await job.run();
    this.#running = false;
  }

  #next(): Job | undefined {
    const index = this.#waiting.findIndex(({ client }) => this.#holder === null || client === this.#holder);
    return index < 0 ? undefined : this.#waiting.splice(index, 1)[0];
  }
}
