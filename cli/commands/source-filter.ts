import { type Command, Option } from "commander";
import type { PolliteClient, Source } from "../../client/index.ts";
import type { SourceQuery } from "../../client/messages.ts";
import { SOURCE_TYPES } from "../../policy/source-settings.ts";
import { PAGE } from "./connection.ts";
import { findPodcastId } from "./names.ts";

export interface SourceFilter {
  podcast?: string;
  tag?: string;
  host?: string;
  type?: Source["type"];
  failing?: true;
  disabled?: true;
}

export function addSourceFilter(command: Command): Command {
  return command
    .option("--podcast <podcast>", "only those of this podcast, by id or name")
    .option("--tag <tag>", "only those with this tag")
    .option("--host <host>", "only those on this host")
    .addOption(new Option("--type <type>", "only those of this type").choices(SOURCE_TYPES))
    .option("--failing", "only those whose last poll failed")
    .option("--disabled", "only those that are disabled");
}

export function narrows({ podcast, tag, host, type, failing, disabled }: SourceFilter): boolean {
  return [podcast, tag, host, type, failing, disabled].some((value) => value !== undefined);
}

export async function queryFor(client: PolliteClient, filter: SourceFilter): Promise<SourceQuery> {
  const { podcast, tag, host, type, failing, disabled } = filter;
  const podcastId = await findPodcastId(client, podcast);
  return { podcastId, tag, host, type, failing, enabled: disabled && false, limit: PAGE };
}
