import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";

/** An SMTP server whose answers a test chooses, by recipient. It records each mail that it is offered. */
export class MailServer {
  readonly offered: { to: string; raw: string; answer: string }[] = [];
  readonly answers: Record<string, { toRecipient?: string; toData?: string }> = {};
  readonly server = createServer((socket) => {
    const say = (answer: string) => socket.write(`${answer}\r\n`);
    let to = "";
    let data: string[] | null = null;
    socket.on("error", () => {});
    say("220 ready");
    createInterface({ input: socket, crlfDelay: Infinity })
      .on("error", () => {})
      .on("line", (line) => {
        if (data !== null && line !== ".") data.push(line);
        else if (data !== null) {
          const answer = this.answers[to]?.toData ?? "250 queued";
          this.offered.push({ to, raw: data.join("\n"), answer });
          data = null;
          say(answer);
        } else if (line.startsWith("RCPT")) {
          to = /<(.*)>/.exec(line)?.[1] ?? "";
          say(this.answers[to]?.toRecipient ?? "250 ok");
        } else if (line === "DATA") {
          data = [];
          say("354 go on");
        } else say("250 ok");
      });
  }).unref();

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `smtp://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** One header of each mail that the recipient has taken. */
  taken(recipient: string, header = "Subject") {
    return this.offered
      .filter(({ to, answer }) => to === recipient && answer.startsWith("250"))
      .map(({ raw }) => headerOf(raw, header));
  }
}

export function headerOf(raw: string, name: string) {
  return new RegExp(`^${name}: (.*)`, "m").exec(raw.replace(/\n +/g, " "))?.[1];
}
