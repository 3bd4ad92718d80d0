import { once } from "node:events";
import { rm } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { PGLiteSocketHandler, type PGLiteSocketHandlerOptions } from "@electric-sql/pglite-socket";
import { APPLICATION_NAME } from "../db/transaction.ts";
import type { SessionClient, SharedSession } from "./shared-session.ts";
import { inWholeMessages } from "./whole-messages.ts";

type QueryQueue = PGLiteSocketHandlerOptions["queryQueue"];

const IDLE_IN_TRANSACTION_TIMEOUT = "25P03";

/** Speaks PostgreSQL's protocol on a Unix socket. */
export async function serveSession(session: SharedSession, socketPath: string): Promise<{ close(): void }> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    const handler = new PGLiteSocketHandler({ queryQueue: queueFor(socket, session), closeOnDetach: true });
    void handler.attach(socket);
    for (const deliver of socket.listeners("data") as ((bytes: Buffer) => void)[]) {
      socket.on("data", inWholeMessages(deliver)).off("data", deliver);
    }
  });
  // A process that was killed leaves its socket behind.
  await rm(socketPath, { force: true });
  await once(server.listen(socketPath), "listening");
  return {
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** The handler's type names a class that the package does not export. These are the calls that it makes. */
function queueFor(socket: Socket, session: SharedSession): QueryQueue {
  const client: SessionClient = {
    isPollite: false,
    disconnect(reason) {
      socket.write(fatalError(IDLE_IN_TRANSACTION_TIMEOUT, reason));
      socket.destroy();
    },
  };
  return {
    enqueue(_: number, message: Uint8Array, onData: (data: Uint8Array) => void) {
      const isStartupPacket = message[0] === 0;
      if (isStartupPacket)
        client.isPollite = Buffer.from(message).includes(`\0application_name\0${APPLICATION_NAME}\0`);
      return session.enqueue(client, message, onData);
    },
    clearQueueForHandler: () => {},
    clearTransactionIfNeeded: () => session.abandon(client),
  } as unknown as QueryQueue;
}

/** The protocol's ErrorResponse message. */
function fatalError(sqlState: string, text: string): Buffer {
  const message = Buffer.from(`E....SFATAL\0C${sqlState}\0M${text}\0\0`);
  message.writeUInt32BE(message.length - 1, 1);
  return message;
}
