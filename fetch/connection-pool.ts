import { Connection, type Dialer } from "./connection.ts";
import { FetchError } from "./failure.ts";

const MAX_IDLE = 256;
const MAX_DISTRUSTED = 10_000;

/**
 * Keeps the latest idle connection of each origin. undici's Agent has no bound across origins, and
 * opens a second connection for a request that comes right after a response.
 */
export class ConnectionPool {
  readonly #idle = new Map<string, Connection>();
  readonly #busy = new Set<Connection>();
  readonly #distrusted = new Set<string>();
  #closed = false;

  take(origin: string, dial: Dialer): Connection {
    if (this.#closed) throw closed();
    const connection = this.#idle.get(origin) ?? this.#open(origin, dial);
    this.#idle.delete(origin);
    this.#busy.add(connection);
    return connection;
  }

  /** Takes back a connection whose response was read to its end. */
  async keep(connection: Connection): Promise<void> {
    const { origin, client } = connection;
    if (!client.stats.connected || this.#idle.has(origin) || this.#distrusted.has(origin)) {
      return this.drop(connection);
    }
    connection.reused = true;
    this.#busy.delete(connection);
    this.#idle.set(origin, connection);
    const [oldest] = this.#idle.values();
    if (oldest && this.#idle.size > MAX_IDLE) await this.drop(oldest);
  }

  async drop(connection: Connection): Promise<void> {
    this.#busy.delete(connection);
    if (this.#idle.get(connection.origin) === connection) this.#idle.delete(connection.origin);
    await connection.destroy();
  }

  /** Stops reuse for an origin whose idle timer met our delay: it would do so poll after poll. */
  distrust(origin: string): void {
    if (this.#distrusted.size >= MAX_DISTRUSTED) this.#distrusted.clear();
    this.#distrusted.add(origin);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const connections = [...this.#idle.values(), ...this.#busy];
    this.#idle.clear();
    await Promise.all(connections.map((connection) => connection.destroy(closed())));
  }

  #open(origin: string, dial: Dialer): Connection {
    const connection = new Connection(origin, dial);
    connection.client.on("disconnect", () => {
      if (!this.#busy.has(connection)) void this.drop(connection);
    });
    return connection;
  }
}

function closed(): FetchError {
  return new FetchError("Pollite is shutting down");
}
