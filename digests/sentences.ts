/** A Latin stop needs a space after it and no lower-case letter next. A full-width one needs neither. */
const END = /[.!?…؟।]["'”’»)\]]{0,3} (?!\p{Ll})|[。！？](?![。！？」』）”])/gu;
const ABBREVIATION = /(?:^|[ .(])(?:\p{L}|Mrs?|Ms|Dr|Prof|St|Sen|Rep|Gov|Gen|Lt|Jr|Nr?|No|vs|ca|bzw)\. $/u;
const LONGEST_ABBREVIATION = 8;

/** `Intl.Segmenter` ends a sentence at "Dr." and is many times slower. */
export function sentencesOf(text: string): string[] {
  return text
    .split("\n")
    .flatMap((line) => splitLine(line.replace(/\s+/g, " ")))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}

function splitLine(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: stop, index } of line.matchAll(END)) {
    const end = index + stop.length;
    if (ABBREVIATION.test(line.slice(Math.max(0, end - LONGEST_ABBREVIATION), end))) continue;
    sentences.push(line.slice(start, end));
    start = end;
  }
  return [...sentences, line.slice(start)];
}
