import { once } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { serveSession } from "./database-server.ts";
import { startUpkeep } from "./database-upkeep.ts";
import { openPglite } from "./pglite.ts";
import { SharedSession } from "./shared-session.ts";

const parent = parentPort as MessagePort;
const db = await openPglite(workerData as string);
const session = new SharedSession(db);
const server = await serveSession(session);
startUpkeep(db, session);
parent.postMessage(server.port);

await once(parent, "message");
server.close();
await session.alone(async () => {
  await db.close();
  // Ends this thread only, and before any upkeep that is waiting meets a closed database.
  process.exit(0);
});
