import { MailServer } from "./mail-server.ts";
import type { Options } from "./pollite.ts";
import { unusedPort } from "./process.ts";

export const API_KEY = "the-operators-own-key";
/** The one host with an override, which is a delay of two seconds. */
export const DELAYED_HOST = "127.2.0.1";
/** It is outside the address guard, which does not apply to it. */
export const mailServer = new MailServer();

let smtpUrl: string | undefined;

/** The settings of a Pollite that has much set, for test files that need one of them and do not mind the others. */
export async function configured(): Promise<Options> {
  smtpUrl ??= await mailServer.listen();
  const port = await unusedPort();
  return {
    env: {
      API_KEY,
      PORT: `${port}`,
      PUBLIC_URL: `http://127.0.0.1:${port}/`,
      LOG_LEVEL: "debug",
      SMTP_URL: smtpUrl,
      MAIL_FROM: "alerts@example.org",
    },
    app: {
      source: {
        "plain-feed-retention-days": 100,
        "host-overrides": { [DELAYED_HOST]: { "poll-delay-seconds": 2 } },
      },
      fetch: { contact: "ops@example.org" },
    },
  };
}
