import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { PGLiteSocketHandler, type PGLiteSocketHandlerOptions } from "@electric-sql/pglite-socket";
import type { SharedSession } from "./shared-session.ts";
import { inWholeMessages } from "./whole-messages.ts";

type QueryQueue = PGLiteSocketHandlerOptions["queryQueue"];

/** Speaks PostgreSQL's protocol on a free loopback port. */
export async function serveSession(session: SharedSession): Promise<{ port: number; close(): void }> {
  // The handler's type names a class that the package does not export. These are the calls it makes.
  const queryQueue = {
    enqueue: session.enqueue.bind(session),
    clearQueueForHandler: () => {},
    clearTransactionIfNeeded: session.abandon.bind(session),
  } as unknown as QueryQueue;

  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    void new PGLiteSocketHandler({ queryQueue, closeOnDetach: true }).attach(socket);
    for (const deliver of socket.listeners("data") as ((bytes: Buffer) => void)[]) {
      socket.on("data", inWholeMessages(deliver)).off("data", deliver);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
