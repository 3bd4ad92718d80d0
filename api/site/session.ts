import { randomUUID } from "node:crypto";
import type { Context } from "hono";
import { deleteCookie, getSignedCookie, setSignedCookie } from "hono/cookie";
import { addMs, DAY_MS, SECOND_MS } from "../../domain/time.ts";
import { SessionEntity } from "../../entities/session/entity.ts";
import { bearerToken, identify } from "../access/authorise.ts";
import { type Caller, OPERATOR, useReadOnlyKey } from "../access/caller.ts";
import type { ApiContext } from "../context.ts";
import { callerOrigin } from "../http/routing.ts";

const COOKIE = "pollite_session";
const LIFETIME_MS = 14 * DAY_MS;

/** The cookie names a session and holds no key, so it opens nothing but the pages. */
export class Sessions {
  private readonly secret: string;

  constructor(
    private readonly context: ApiContext,
    installationSecret: string,
  ) {
    // So that a new API_KEY signs everyone out.
    this.secret = `session ${installationSecret} ${context.settings.listen.apiKey}`;
  }

  /** Null unless the request has a key, or the cookie of a session that has not ended. */
  async find(c: Context): Promise<Caller | null> {
    const { db, settings } = this.context;
    if (settings.listen.apiKey === null) return OPERATOR;
    const key = bearerToken(c);
    if (key !== undefined) return identify(this.context, key);

    const id = await getSignedCookie(c, this.secret, COOKIE);
    const session = id && (await db.findOne(SessionEntity, { id, expiresAt: { $gt: new Date() } }));
    if (!session) return null;
    return session.keyId ? useReadOnlyKey(db, { id: session.keyId }) : OPERATOR;
  }

  async start(c: Context, caller: Caller): Promise<void> {
    const { db } = this.context;
    const [id, now] = [randomUUID(), new Date()];
    // The new cookie replaces the browser's old one, whose session could then not be ended.
    await this.forget(c);
    await db.nativeDelete(SessionEntity, { expiresAt: { $lt: now } });
    await db.insert(SessionEntity, { id, keyId: caller.key?.id ?? null, expiresAt: addMs(now, LIFETIME_MS) });
    await setSignedCookie(c, COOKIE, id, this.secret, {
      httpOnly: true,
      // Not Strict, so that a link in a chat or an alert opens the page.
      sameSite: "Lax",
      secure: callerOrigin(c).startsWith("https:"),
      maxAge: LIFETIME_MS / SECOND_MS,
    });
  }

  async end(c: Context): Promise<void> {
    await this.forget(c);
    deleteCookie(c, COOKIE);
  }

  private async forget(c: Context): Promise<void> {
    const id = await getSignedCookie(c, this.secret, COOKIE);
    if (id) await this.context.db.nativeDelete(SessionEntity, { id });
  }
}
