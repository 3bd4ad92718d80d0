import type { Child, PropsWithChildren } from "hono/jsx";
import { createContext, useContext } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";
import type { Caller } from "../../access/caller.ts";

export type BadgeTone = "green" | "blue" | "violet" | "amber" | "red" | "grey" | "accent";

export function Badge({ tone, children }: PropsWithChildren<{ tone: BadgeTone }>): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Card(props: PropsWithChildren<{ title: Child; aside?: Child; id?: string }>): JSX.Element {
  return (
    <section class="card" id={props.id}>
      <div class="row spread">
        <h2>{props.title}</h2>
        {props.aside}
      </div>
      {props.children}
    </section>
  );
}

/** A read-only key is shown it only if it has `onlyReads`. */
export function Command(props: { purpose: Child; line: string; onlyReads?: boolean }): JSX.Element | null {
  return useIsReadOnly() && !props.onlyReads ? null : <Copyable label={props.purpose} text={props.line} />;
}

export function Copyable({ label, text }: { label: Child; text: string }): JSX.Element {
  return (
    <div class="command">
      <small>{label}</small>
      <pre>
        <code>{text}</code>
      </pre>
    </div>
  );
}

/** A fact with no value is left out. */
export function Facts({ facts }: { facts: [label: string, value: Child][] }): JSX.Element {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </>
        ))}
    </dl>
  );
}

/** Whoever is signed in. Null before that, and on an installation that has no API_KEY. */
export const SignedIn = createContext<Caller | null>(null);

export function useIsReadOnly(): boolean {
  return useContext(SignedIn)?.readOnly ?? false;
}
