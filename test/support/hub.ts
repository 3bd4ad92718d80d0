import { createHmac, randomUUID } from "node:crypto";
import type { Publisher } from "./publishers.ts";

/** A WebSub hub at `/hub` of a publisher. It records each request's form, and verifies it before it answers. */
export class Hub {
  readonly url: string;
  readonly forms: Record<string, string>[] = [];
  /** The forms whose verification the subscriber confirmed. */
  readonly confirmed: Record<string, string>[] = [];
  verifies = true;
  leaseSeconds = 3600;

  constructor(publisher: Publisher) {
    this.url = publisher.serve("/hub", async ({ body }) => {
      const form = Object.fromEntries(new URLSearchParams(body));
      this.forms.push(form);
      if (this.verifies && (await this.verify(form).catch(() => null)) === 200) this.confirmed.push(form);
      return { status: this.verifies ? 204 : 202 };
    });
  }

  /** The links that a feed's channel needs. */
  links(topic: string) {
    const link = (rel: string, href: string) =>
      `<link xmlns="http://www.w3.org/2005/Atom" rel="${rel}" href="${href}"/>`;
    return `<title>Pushed</title>${link("hub", this.url)}${link("self", topic)}`;
  }

  /** The callback's status. Throws if it confirms without echoing the challenge. */
  async verify(form: Record<string, string>, changes: Record<string, string> = {}) {
    const query = {
      "hub.mode": form["hub.mode"],
      "hub.topic": form["hub.topic"],
      "hub.challenge": randomUUID(),
      "hub.lease_seconds": `${this.leaseSeconds}`,
      ...changes,
    };
    const reply = await fetch(`${form["hub.callback"]}?${new URLSearchParams(query)}`, {
      headers: { Connection: "close" },
    });
    const text = await reply.text();
    if (reply.ok && query["hub.mode"] !== "denied" && text !== query["hub.challenge"])
      throw new Error(`Echoed ${text}`);
    return reply.status;
  }

  async push(
    form: Record<string, string>,
    { body = "<rss/>", method = "sha256", secret = form["hub.secret"] } = {},
  ) {
    const signature = `${method}=${createHmac(method, secret).update(body).digest("hex")}`;
    const headers = {
      "X-Hub-Signature": signature,
      "Content-Type": "application/rss+xml",
      Connection: "close",
    };
    return (await fetch(form["hub.callback"], { method: "POST", body, headers })).status;
  }
}
