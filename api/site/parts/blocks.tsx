import type { Child, PropsWithChildren } from "hono/jsx";
import type { JSX } from "hono/jsx/jsx-runtime";

export type Tone = "green" | "blue" | "violet" | "amber" | "red" | "grey" | "accent";

export function Badge({ tone, children }: PropsWithChildren<{ tone: Tone }>): JSX.Element {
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

export function Command({ purpose, line }: { purpose: Child; line: string }): JSX.Element {
  return (
    <div class="command">
      <small>{purpose}</small>
      <pre>
        <code>{line}</code>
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
