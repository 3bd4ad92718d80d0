import { runSql } from "../../support/database.ts";
import { eventually } from "../../support/eventually.ts";
import { Findings } from "../check/findings.ts";
import { checkPoliteness } from "../check/politeness.ts";
import type { Scene } from "../scene.ts";

/** From outside, so that the product needs no switch that could be left on. */
export function turnLeaseOff(databaseUrl: string) {
  return runSql(
    databaseUrl,
    `create function forget_lease() returns trigger language plpgsql as $$
       begin new.leased_until := null; new.cooldown_since := null; return new; end $$;
     create trigger forget_lease before update on hosts for each row execute function forget_lease()`,
  );
}

/** After the verdict: turns the lease off, and expects the check that has just passed to fail. */
export async function proveCheckerCanFail({ web, users, findings }: Scene, databaseUrl: string) {
  await turnLeaseOff(databaseUrl);
  const since = performance.now();
  await users.api.refresh((await users.api.all("/sources")).map(({ id }) => id));
  const caught = await eventually(() => {
    const without = new Findings();
    const hosts = web.hosts.map((host) => ({
      ...host,
      publisher: { address: host.publisher.address, requests: web.requestsSince(since, host) },
    }));
    checkPoliteness(without, hosts);
    if (!without.failed.some(([, { violations }]) => violations.length > 0)) throw new Error("none yet");
  }, 30_000).then(
    () => true,
    () => false,
  );
  findings.expect("with the lease off, the checker reports it", caught, "it saw no violation");
}
