import type { Command } from "commander";
import { connect, nullIfGone } from "./connection.ts";
import { findSource, SOURCE_HELP } from "./names.ts";
import { OUTCOME_TONES, pollSummary } from "./poll-words.ts";
import type { Fact } from "./terminal/facts.ts";
import { type Output, printFacts, printJson } from "./terminal/output.ts";
import { isAfter, moment, relative } from "./terminal/time.ts";
import { type Explanation, explain, type Situation } from "./why/explain.ts";

export function defineWhy(program: Command): Command {
  return program
    .command("why")
    .description("say why a source is or is not polled, and when it will be")
    .argument("<source>", SOURCE_HELP)
    .action(async (name: string, { json }: Output) => {
      const client = connect();
      const source = await findSource(client, name);
      const [host, polls, status] = await Promise.all([
        client.hosts.get(source.queued?.host ?? source.host).catch(nullIfGone),
        client.sources.polls(source.id, { limit: 1 }).page(),
        client.service.status(),
      ]);
      const lastPoll = polls.items[0] ?? null;
      const situation = { source, host, lastPoll, status, now: new Date() };
      const explanation = explain(situation);
      const { workflowUrl } = host ?? source;
      if (json) await printJson({ ...explanation, workflowUrl, source, host, lastPoll });
      else await printFacts([...factsOf(explanation, situation), ["Web UI", workflowUrl]]);
    });
}

function factsOf(explanation: Explanation, situation: Situation): Fact[] {
  const { source, lastPoll, now } = situation;
  return [
    ["Source", source.label || source.title],
    ["URL", source.url],
    ["State", explanation.state, "bold"],
    ["Why", explanation.reason],
    ...explanation.also.map((reason, index): Fact => [index === 0 ? "Also" : "", reason]),
    ["Next poll", nextPollWords(explanation, situation)],
    lastPoll?.startedAt
      ? [
          "Last poll",
          `${relative(lastPoll.startedAt, now, 2)}, ${pollSummary(lastPoll)}`,
          OUTCOME_TONES[lastPoll.outcome],
        ]
      : ["Last poll", "none yet"],
    ["To do", explanation.advice],
  ];
}

function nextPollWords({ state, nextPollAt }: Explanation, { source, now }: Situation): string {
  if (isAfter(nextPollAt, now))
    return `${state.startsWith("host-") ? "from " : ""}${moment(nextPollAt, now)}`;
  if (nextPollAt !== null) return "as soon as its turn comes";
  if (state === "startup-jitter") return "within one interval";
  const isOff = !source.enabled && source.nextPollAt === null && source.queued === null;
  return isOff ? "never, unless it is enabled or refreshed" : "once that is put right";
}
