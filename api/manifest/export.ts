import { differences, type ManifestSettings } from "../../domain/manifest/compare.ts";
import { literal, Variables } from "../../domain/manifest/variables.ts";
import { hostnameOf } from "../../domain/polling/host-key.ts";
import { isOrdinaryHeader, secretsInUrl } from "../../domain/secrets/find.ts";
import { HIDDEN } from "../../domain/secrets/hide.ts";
import { formatOfUrl, isForPeople } from "../../domain/webhooks/formats.ts";
import type { Webhook } from "../../entities/webhook/entity.ts";
import type { Db } from "../../platform/db/query.ts";
import { Problem } from "../http/problem.ts";
import { defaultsOfFormat } from "../webhooks/webhooks.ts";
import { loadInstallation, type StoredSource, settingsOf } from "./installation.ts";
import { DEFAULTS, type Exported, MAX_SOURCES } from "./schemas.ts";

/** The manifest that changes nothing when it is applied, without the fields that have their defaults. */
export async function exportManifest(db: Db): Promise<Exported> {
  const { podcasts, sources, webhooks, searches } = await loadInstallation(db);
  if (sources.length > MAX_SOURCES)
    throw new Problem(
      413,
      `There are ${sources.length} sources, and a manifest holds ${MAX_SOURCES}. Export OPML instead.`,
    );
  const taken = new Set<string>();
  for (const { name } of podcasts) {
    if (taken.has(name))
      throw new Problem(
        409,
        `Several podcasts are named ${JSON.stringify(name)}, and a manifest knows each by its name. Rename all but one.`,
      );
    taken.add(name);
  }

  const names = new Map(podcasts.map(({ id, name }) => [id, literal(name)]));
  const podcastOf = ({ podcastId }: { podcastId: string | null }): ManifestSettings => ({
    podcast: names.get(podcastId ?? ""),
  });
  const variables = new Variables();
  const manifest = {
    podcasts: podcasts.map((podcast) => ({
      name: "",
      ...literal(differences(settingsOf("podcasts", podcast), DEFAULTS.podcasts)),
    })),
    sources: sources.map((source) => ({ url: "", ...podcastOf(source), ...sourceEntry(source, variables) })),
    webhooks: webhooks.map((webhook) => ({ ...webhookEntry(webhook, variables), ...podcastOf(webhook) })),
    searches: searches.map((search) => ({
      ...literal(differences(settingsOf("searches", search), DEFAULTS.searches)),
      ...podcastOf(search),
    })),
  };
  return { manifest, variables: variables.values };
}

function sourceEntry(
  { id, url, headers, settings, shown }: StoredSource,
  variables: Variables,
): ManifestSettings {
  const words = ["source", hostnameOf(url) ?? "", id.slice(-8)];
  const { label } = settings;
  return {
    ...literal(differences(settings, DEFAULTS.sources)),
    url: variables.replaceHidden([...words, "secret"], url, shown.url),
    ...(typeof label === "string" && {
      label: variables.replaceHidden([...words, "label"], label, shown.label ?? ""),
    }),
    ...headersEntry(words, headers, variables),
  };
}

function webhookEntry(webhook: Webhook, variables: Variables): ManifestSettings {
  const { id, url, format, headers, authorization } = webhook;
  const words = ["webhook", webhook.name ?? format, id.slice(-8)];
  // Whoever has a chat's URL can post to the chat.
  const isSecret =
    format !== "email" && (isForPeople(format) || authorization !== null || secretsInUrl(url).length > 0);
  const defaults = { ...DEFAULTS.webhooks, ...defaultsOfFormat(format), format: formatOfUrl(url) };
  return {
    ...literal(differences(settingsOf("webhooks", webhook), defaults)),
    url: isSecret ? variables.add([...words, "url"], url) : literal(url),
    ...headersEntry(words, headers, variables),
  };
}

function headersEntry(
  words: string[],
  headers: Record<string, string> | null,
  variables: Variables,
): ManifestSettings {
  if (headers === null) return {};
  const entries = Object.entries(headers).map(([name, value]) => [
    name,
    isOrdinaryHeader(name) ? literal(value) : variables.add([...words, name], HIDDEN),
  ]);
  return { headers: Object.fromEntries(entries) };
}
