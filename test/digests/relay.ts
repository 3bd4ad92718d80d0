import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Passes TCP on to `target` until it is cut. */
export async function startRelay(target: string) {
  const { hostname, port } = new URL(`tcp://${target}`);
  const sockets: Socket[] = [];
  const server = createServer((near) => {
    const far = connect({ host: hostname, port: Number(port), noDelay: true });
    sockets.push(
      near.setNoDelay().on("error", () => far.destroy()),
      far.on("error", () => near.destroy()),
    );
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
