import { Client, Connection, type ConnectionOptions, isGrpcServiceError } from "@temporalio/client";
import type { TemporalSettings } from "../config/temporal.ts";
import { HOST_ATTRIBUTE, TRIGGER_ATTRIBUTE } from "../workflows/protocol.ts";

const KEYWORD = 2;
const ALREADY_EXISTS = 6;

export function connectionOptions(
  address: string,
  { tls, apiKey }: TemporalSettings,
): Pick<ConnectionOptions, "address" | "tls"> & { apiKey?: string } {
  return { address, tls, apiKey: apiKey ?? undefined };
}

export async function connectTemporal(address: string, settings: TemporalSettings): Promise<Client> {
  const connection = await Connection.connect({
    ...connectionOptions(address, settings),
    // By default gRPC waits up to two minutes before it tries a lost server again.
    channelArgs: { "grpc.initial_reconnect_backoff_ms": 200, "grpc.max_reconnect_backoff_ms": 1000 },
    metadata: { "temporal-namespace": settings.namespace },
  });
  return new Client({ connection, namespace: settings.namespace });
}

/** Asks through a visibility query first: Temporal Cloud does not serve the operator API at all. */
export async function installSearchAttributes(client: Client): Promise<void> {
  const { namespace } = client.options;
  for (const { name } of [HOST_ATTRIBUTE, TRIGGER_ATTRIBUTE]) {
    const query = `${name} = "-"`;
    const known = await client.workflowService
      .countWorkflowExecutions({ namespace, query })
      .then(Boolean, () => false);
    if (known) continue;
    try {
      const { operatorService } = client.connection as Connection;
      await operatorService.addSearchAttributes({ namespace, searchAttributes: { [name]: KEYWORD } });
    } catch (error) {
      if (isGrpcServiceError(error) && error.code === ALREADY_EXISTS) continue;
      throw new Error(
        `Could not register the Keyword search attribute ${name} in the Temporal namespace "${namespace}" (TEMPORAL_NAMESPACE): ${(error as Error).message}`,
      );
    }
  }
}
