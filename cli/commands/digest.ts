import { setTimeout as pause } from "node:timers/promises";
import { type Command, Option } from "commander";
import type { Digest, PolliteClient } from "../../client/index.ts";
import { MINUTE_MS } from "../../domain/time.ts";
import { BULK_TIMEOUT_MS, connect, PAGE } from "./connection.ts";
import {
  type DigestFormat,
  digestColumns,
  exitForStatus,
  FORMATS,
  noteAudio,
  printText,
} from "./digest/report.ts";
import { CommandError, EXIT } from "./exit.ts";
import { saveAs } from "./files.ts";
import { findDraft, findPodcast, PODCAST_HELP } from "./names.ts";
import { confirmRemoval, printRemoved } from "./removal.ts";
import { canAsk } from "./terminal/confirm.ts";
import { note, type Output, printJson, printList } from "./terminal/output.ts";
import { withProgress } from "./terminal/progress.ts";
import { count, spanIn } from "./values.ts";

/** Each subcommand has some of these. */
interface Options extends Output {
  format: DigestFormat;
  timeout: number;
  trial?: true;
  require?: true;
  limit?: number;
  file?: string;
  yes?: true;
}

const DRAFT_HELP = "a digest's id, or the name of a podcast that has one draft";

export function defineDigest(program: Command): Command {
  const digest = program
    .command("digest")
    .description("write a podcast's digest now, or list, show, edit, publish or save its digests");
  const format = new Option("--format <format>", "Markdown, HTML for mail, or the script that is spoken")
    .choices(FORMATS)
    .default("text");
  const timeout = new Option("--timeout <span>", "stop waiting after this long, while the work goes on")
    .argParser(spanIn(1))
    .default(10 * MINUTE_MS, "10m");

  digest
    .command("write", { isDefault: true })
    .description("write a digest, wait and print it (the default, as in: pollite digest Morning)")
    .argument("<podcast>", PODCAST_HELP)
    .option("--trial", "use up no articles, and leave it out of the feed")
    .option("--require", "exit with 9 if it is skipped, and with 7 if it is a draft")
    .addOption(format)
    .addOption(timeout)
    .action((name: string, _, command: Command) => write(name, command.optsWithGlobals()));
  digest
    .command("list")
    .description("list a podcast's digests, newest first")
    .argument("<podcast>", PODCAST_HELP)
    .option("--limit <n>", "show no more than this", count)
    .action((name: string, _, command: Command) => list(name, command.optsWithGlobals()));
  digest
    .command("show")
    .description("print a digest")
    .argument("<id>", "a digest's id")
    .addOption(format)
    .action((id: string, _, command: Command) => show(id, command.optsWithGlobals()));
  digest
    .command("edit")
    .description("correct a draft in $EDITOR")
    .argument("<draft>", DRAFT_HELP)
    .option("--file <file>", "take the edited draft from this file")
    .action((name: string, _, command: Command) => edit(name, command.optsWithGlobals()));
  digest
    .command("publish")
    .description("complete a draft, which sends it and puts it in the feed")
    .argument("<draft>", DRAFT_HELP)
    .action((name: string, _, command: Command) => publish(name, command.optsWithGlobals()));
  digest
    .command("remove")
    .description("discard a draft, which frees its articles, or withdraw a published digest")
    .argument("<draft>", DRAFT_HELP)
    .option("-y, --yes", "do not ask at a terminal")
    .action((name: string, _, command: Command) => remove(name, command.optsWithGlobals()));
  digest
    .command("speak")
    .description("make the audio of a digest that has none, or whose audio failed")
    .argument("<id>", "a digest's id")
    .addOption(timeout)
    .action((id: string, _, command: Command) => speak(id, command.optsWithGlobals()));
  digest
    .command("save")
    .description("wait for a digest's audio, and write it to an MP3 file")
    .argument("<id>", "a digest's id")
    .argument("<file>", "the file to write")
    .addOption(timeout)
    .action((id: string, file: string, _, command: Command) => save(id, file, command.optsWithGlobals()));
  return digest;
}

/** The text is printed before the audio is waited for, and alone decides the exit code. */
async function write(
  name: string,
  { trial, format, timeout, json, require: isRequired }: Options,
): Promise<void> {
  const client = connect();
  const podcast = await findPodcast(client, name);
  const wait = waiter(client, timeout);
  const written = await wait.forText(await client.digests.create(podcast.id, { consume: !trial }));
  if (!json) await printText(written, format);
  const spoken = await wait.forAudio(written);
  await (json ? printJson(spoken) : noteAudio(spoken));
  if (!json && !trial && written.status === "completed") await note(`Feed: ${podcast.feedUrls.digests}`);
  process.exitCode = exitForStatus(written.status, isRequired);
}

async function list(name: string, options: Options): Promise<void> {
  const client = connect();
  const { limit } = options;
  const items = client.digests.list((await findPodcast(client, name)).id, { limit: PAGE });
  await printList({ noun: "digests", items, columns: digestColumns(new Date()), limit }, options);
}

async function show(id: string, { format, json }: Options): Promise<void> {
  const digest = await connect().digests.get(id);
  if (json) await printJson(digest);
  else {
    await printText(digest, format);
    await noteAudio(digest);
  }
  process.exitCode = exitForStatus(digest.status);
}

async function edit(name: string, { file, json }: Options): Promise<void> {
  const client = connect();
  const [draft, { editFromFile, editInEditor }] = await Promise.all([
    findDraft(client, name),
    import("./digest/edit.ts"),
  ]);
  requireStatus(draft, ["draft"]);
  const edited = await (file ? editFromFile(client, draft, file) : editInEditor(client, draft));
  await (json ? printJson(edited) : printText(edited, "text"));
}

async function publish(name: string, { json }: Options): Promise<void> {
  const client = connect();
  const draft = await findDraft(client, name);
  requireStatus(draft, ["draft", "completed"]);
  const digest = await client.digests.publish(draft.id);
  if (json) return printJson(digest);
  await note(
    draft.status === "draft" ? `Published the digest of ${digest.podcastName}.` : "It was published already.",
  );
  await noteAudio(digest);
}

function requireStatus({ status }: Digest, allowed: Digest["status"][]): void {
  if (!allowed.includes(status))
    throw new CommandError(EXIT.usage, `The digest is not a draft. It is ${status}.`);
}

async function remove(name: string, options: Options): Promise<void> {
  const client = connect();
  const digest = await findDraft(client, name);
  const what = `the ${digest.status === "draft" ? "draft" : "digest"} of ${digest.podcastName}`;
  if (!options.yes && canAsk()) await confirmRemoval(what);
  await client.digests.delete(digest.id);
  await printRemoved(digest, what, options);
}

async function speak(id: string, { timeout, json }: Options): Promise<void> {
  const client = connect();
  const digest = await waiter(client, timeout).forAudio(await client.digests.speak(id));
  await (json ? printJson(digest) : noteAudio(digest));
  process.exitCode = exitForStatus(digest.audio?.status);
}

async function save(id: string, file: string, { timeout, json }: Options): Promise<void> {
  const client = connect(BULK_TIMEOUT_MS);
  const wait = waiter(client, timeout);
  const digest = await wait.forAudio(await wait.forText(await client.digests.get(id)));
  if (digest.audio === null) {
    const why =
      digest.status === "completed" ? `Make it with: pollite digest speak ${id}` : `It is ${digest.status}.`;
    throw new CommandError(EXIT.notFound, `The digest has no audio. ${why}`);
  }
  process.exitCode = exitForStatus(digest.audio.status);
  if (digest.audio.status !== "done") return json ? printJson(digest) : noteAudio(digest);
  await saveAs(file, await withProgress("Downloading", () => client.digests.audio(id)), { json });
}

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** Each method gives the digest as it is when the work ends, or when the time is up. */
interface Waiter {
  forText(digest: Digest): Promise<Digest>;
  forAudio(digest: Digest): Promise<Digest>;
}

function waiter(client: PolliteClient, timeoutMs: number): Waiter {
  const deadline = Date.now() + timeoutMs;
  const waitWhile = (label: string, first: Digest, isPending: (digest: Digest) => boolean): Promise<Digest> =>
    withProgress(label, async () => {
      let digest = first;
      for (let ms = FIRST_PAUSE_MS; isPending(digest) && Date.now() < deadline; ms *= 1.5) {
        await pause(Math.min(ms, LONGEST_PAUSE_MS));
        digest = await client.digests.get(digest.id);
      }
      return digest;
    });
  return {
    forText: (digest) => waitWhile("Writing", digest, ({ status }) => status === "pending"),
    forAudio: (digest) => waitWhile("Speaking", digest, ({ audio }) => audio?.status === "pending"),
  };
}
