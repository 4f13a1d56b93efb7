// What every view is put together from.
import { ChevronRight, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Refusal } from "../data/api.ts";
import type { Loaded } from "../data/resource.ts";
import { link } from "../data/route.ts";
import { labelOf, whole } from "./format.ts";
import type { Icon } from "./status.tsx";
import { Sentence, Words } from "./text.tsx";

interface Parent {
  children?: ComponentChildren;
}

export function Page(props: Parent & { title: string; under?: string; tools?: ComponentChildren; isWide?: boolean }) {
  return (
    <>
      <header class="page-head">
        <div class="crumbs">
          {props.under && (
            <>
              <a href={link(props.under)}>{labelOf(props.under)}</a>
              <ChevronRight />
            </>
          )}
          <h1 class="clip">
            <Words of={props.title} />
          </h1>
        </div>
        <div class="row">{props.tools}</div>
      </header>
      <div class={props.isWide ? "page wide" : "page"}>{props.children}</div>
    </>
  );
}

export function Section({
  title,
  total,
  tools,
  children,
}: Parent & { title: string; total?: number; tools?: ComponentChildren }) {
  return (
    <section class="section">
      <header>
        <h2>
          {title} {total ? <span class="total">{whole(total)}</span> : null}
        </h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Empty({
  icon: Icon,
  title,
  command,
  children,
}: Parent & { icon: Icon; title: string; command?: string }) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      <p>{children}</p>
      {command && <code>{command}</code>}
    </div>
  );
}

export function Problem({ of, children }: Parent & { of: Pick<Refusal, "message" | "next"> | undefined }) {
  if (!of) return null;
  return (
    <div class="callout" data-tone="red" role="alert">
      <TriangleAlert />
      <p>
        <Sentence of={of.message} /> <Sentence of={of.next} />
      </p>
      {children}
    </div>
  );
}

/** Draws the data once it has come. The shell reports a lost connection, so old data stays without a word. */
export function Await<Data>({ on, children }: { on: Loaded<Data>; children(data: Data): ComponentChildren }) {
  const { data, refusal } = on;
  return (
    <>
      {(!data || refusal?.status !== 0) && <Problem of={refusal} />}
      {data ? children(data) : !refusal && <Loading />}
    </>
  );
}

export function Loading() {
  return <div class="loading" role="status" aria-label="Loading" />;
}

export function More({ when, onClick }: { when: boolean; onClick(): void }) {
  if (!when) return null;
  return (
    <button type="button" class="button quiet more" onClick={onClick}>
      Show more
    </button>
  );
}

/** Those without a value are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  const known = Object.entries(of).filter(([, value]) => value);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What may be larger than its box. It takes the focus, so that the arrow keys scroll it. */
export function Scroller({ label, children, ...rest }: Parent & { label: string; class: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <section aria-label={label} tabIndex={0} {...rest}>
      {children}
    </section>
  );
}
