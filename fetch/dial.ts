import type { LookupAddress } from "node:dns";
import { once } from "node:events";
import { connect, isIP, type LookupFunction, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";
import { Client } from "undici";
import type { AddressGuard } from "./address-guard.ts";
import { basicHeader } from "./credentials.ts";
import { describeError, FetchError, statusName } from "./failure.ts";
import { bareHost, portOf } from "./http-url.ts";

export type Network = {
  admits: AddressGuard;
  resolve: (hostname: string) => Promise<LookupAddress[]>;
  /** Certificate authorities to trust instead of Node's. */
  ca?: string;
};

/** Node's 250 ms gives up on a distant host's working address, to try one that may be unreachable. */
const ADDRESS_ATTEMPT_MS = 2000;

/** Opens the socket that requests to `url` are written to. Aborting `signal` destroys it. */
export async function dial(
  url: URL,
  proxy: URL | null,
  network: Network,
  signal: AbortSignal,
): Promise<Socket> {
  if (proxy === null) {
    const addresses = await addressesOf(url, network);
    const admitted = addresses.filter(({ address }) => network.admits(address));
    if (admitted.length === 0) throw refusal(url);
    return secure(await openSocket(url, admitted, signal), url, network, signal);
  }
  // The proxy does its own lookup, and may know names that we do not. So only a name that is seen
  // to be private can be refused, and any one such address is enough.
  const addresses = await addressesOf(url, network).catch(() => []);
  if (addresses.some(({ address }) => !network.admits(address))) throw refusal(url);
  const socket = await throughProxy(url, proxy, network, signal).catch((error: unknown) => {
    throw new FetchError(`the proxy failed: ${describeError(error, proxy.hostname).reason}`);
  });
  return secure(socket, url, network, signal);
}

function refusal(url: URL): FetchError {
  const what = isIP(bareHost(url)) === 0 ? "resolves to an address that is" : "is an address that is";
  return new FetchError(
    `${url.hostname} ${what} loopback, private or otherwise not public; set ALLOW_PRIVATE_NETWORKS to admit it`,
  );
}

async function addressesOf(url: URL, network: Network): Promise<LookupAddress[]> {
  const host = bareHost(url);
  const family = isIP(host);
  return family === 0 ? network.resolve(host) : [{ address: host, family }];
}

/** Connects to one of `addresses` and never looks the name up again, so DNS cannot change its answer. */
async function openSocket(url: URL, addresses: LookupAddress[], signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted();
  const lookup: LookupFunction = (_host, _options, done) => setImmediate(done, null, addresses);
  const socket = connect({
    host: bareHost(url),
    port: portOf(url),
    lookup,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    noDelay: true,
  });
  return ready(socket, "connect", signal);
}

async function secure(socket: Socket, url: URL, network: Network, signal: AbortSignal): Promise<Socket> {
  if (url.protocol !== "https:") return socket;
  const host = bareHost(url).replace(/\.$/, "");
  const servername = isIP(host) === 0 ? host : undefined;
  const secured = connectTls({ socket, host, servername, ca: network.ca, ALPNProtocols: ["http/1.1"] });
  return ready(secured, "secureConnect", signal);
}

async function ready(socket: Socket, event: string, signal: AbortSignal): Promise<Socket> {
  // An error between one owner's listeners and the next one's must not be an uncaught exception.
  socket.on("error", () => {});
  try {
    await once(socket, event, { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** For an https URL, a tunnel to its host. For an http one, the proxy itself, which is asked for the URL. */
async function throughProxy(url: URL, proxy: URL, network: Network, signal: AbortSignal): Promise<Socket> {
  const plain = await openSocket(proxy, await addressesOf(proxy, network), signal);
  const socket = await secure(plain, proxy, network, signal);
  if (url.protocol === "http:") return socket;

  const authority = `${url.hostname}:${portOf(url)}`;
  const client = new Client(`http://${proxy.host}`, {
    connect: (_options, done) => setImmediate(done, null, socket),
  });
  try {
    const headers = { host: authority, ...basicHeader("Proxy-Authorization", proxy) };
    const { statusCode } = await client.connect({ path: authority, headers, signal });
    if (statusCode >= 300) throw new FetchError(`it answered ${statusName(statusCode)} for ${authority}`);
    return socket.on("error", () => {});
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    await client.destroy();
  }
}
