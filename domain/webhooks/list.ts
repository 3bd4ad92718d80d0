import { plural } from "../explain/numbers.ts";
import { line } from "../line.ts";
import { type Fits, type Message, mostThatFit } from "./message.ts";

/** Several messages as one, which links to each. It shows their lines too if there is room for all of them. */
export function listOf(messages: Message[], heading: ListHeading, fits: Fits): Message {
  const full = list(messages, heading, true);
  return fits(full) ? full : list(messages, heading, false);
}

/** How many of the messages go into each list, so that nothing in a list is cut off. */
export function listLengths(messages: Message[], heading: ListHeading, fits: Fits): number[] {
  const lengths: number[] = [];
  for (let rest = messages; rest.length > 0; rest = rest.slice(lengths.at(-1))) {
    const length = mostThatFit(rest.length, (count) => fits(list(rest.slice(0, count), heading, false)));
    lengths.push(Math.max(1, length));
  }
  return lengths;
}

export interface ListHeading {
  /** What the list calls each of its entries. */
  noun: string;
  /** The webhook's name or filter. */
  about: string | null;
}

function list(messages: Message[], { noun, about }: ListHeading, showsAllLines: boolean): Message {
  return {
    title: { text: plural(messages.length, noun) },
    source: line(about).text || "Pollite",
    lines: messages.flatMap(({ title, source, lines, needsLines }) => [
      { ...title, after: ` — ${source}` },
      ...(showsAllLines || needsLines ? lines : []),
    ]),
  };
}

/** An event that waits for a chat or a mailbox. */
export interface Candidate {
  number: number;
  id: string;
  isDigest: boolean;
  isRolledUp: boolean;
  /** Not empty if the event is being sent again, for the recipients that refused it. */
  mailedTo: string[];
  articleId: string | null;
  /** Null unless the webhook leaves copies out. */
  firstCopyIds: string[] | null;
}

/** Up to this many waiting events are each sent alone. */
const FEW = 5;

/** The events to send together with the first one, which comes first. A digest is in no list, and no list overtakes one. */
export function chooseForLists<Each extends Candidate>(candidates: [Each, ...Each[]]): Each[] {
  const [first] = candidates;
  const chosen: Each[] = [];
  const articleOfStory = new Map<string, string | null>();
  for (const candidate of candidates) {
    const { isDigest, mailedTo, articleId, firstCopyIds } = candidate;
    if (isDigest || mailedTo.join() !== first.mailedTo.join()) break;
    // A second copy goes on waiting, and is left out once the first has been delivered.
    if (firstCopyIds?.some((id) => (articleOfStory.get(id) ?? articleId) !== articleId)) continue;
    for (const id of firstCopyIds ?? []) articleOfStory.set(id, articleId);
    chosen.push(candidate);
  }
  return chosen.length > FEW || (first.isRolledUp && chosen.length > 0) ? chosen : [first];
}
