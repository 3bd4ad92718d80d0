import { connectDatabase } from "../../entities/database.ts";
import { countSummoned, summonDueHosts } from "../../entities/due-hosts.ts";
import { forgetActors } from "../../entities/host.ts";
import { median } from "../median.ts";
import { withStack } from "../stack.ts";
import { timed, type Workload } from "../workload.ts";

const DUE = 1000;
const SAMPLES = 5;

/** The database's part of a tick: finding and summoning 1,000 due hosts, page by page. */
export const scheduler: Workload = ({ serverUrl, record }) =>
  withStack(serverUrl, {}, async (stack) => {
    // These sources have no servers, and with the schedule paused nothing polls them.
    await stack.temporal.schedule.getHandle("scheduler").pause();
    const orm = await connectDatabase({ url: stack.databaseUrl, poolSize: 1, embedded: serverUrl === null });
    const db = orm.em.fork();
    const tick = async (): Promise<void> => {
      let summoned = 0;
      do summoned += (await summonDueHosts(db, 100)).length;
      while ((await countSummoned(db)) < DUE);
      if (summoned !== DUE) throw new Error(`${summoned} hosts were summoned`);
    };

    const medians: number[] = [];
    for (const [from, to] of [
      [1, 100_000],
      [100_001, 1_000_000],
    ]) {
      await stack.sql(
        `insert into sources (id, url, host, last_polled, next_poll_at)
         select lpad(to_hex(n), 32, '0')::uuid, 'http://127.4.0.1:9/' || n, 'host-' || n / 10, now(),
           case when n % 100 = 0 and n <= 100000 then now() else now() + interval '300 days' end
         from generate_series($1::int, $2::int) as n`,
        [from, to],
      );
      await stack.sql("insert into hosts (host) select distinct host from sources on conflict do nothing");
      await stack.sql("vacuum analyze sources, hosts");
      const samples: number[] = [];
      while (samples.length < SAMPLES) {
        samples.push(await timed(tick));
        await forgetActors(db);
      }
      for (const ms of samples)
        record({ name: `Scheduler, 1,000 due of ${to.toLocaleString("en")}`, unit: "ms" }, ms);
      medians.push(median(samples));
    }
    record({ name: "Scheduler, larger over smaller", unit: "×", target: "≤ 1.5" }, medians[1] / medians[0]);
    await orm.close();
  });
