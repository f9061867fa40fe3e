/** The frames that content sits in. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Trouble, useLive } from "../api.ts";
import type { Tone } from "../words.ts";
import { Icon } from "./icon.tsx";

type Parent = { children?: ComponentChildren };

/** `ruled` content is a list that runs from edge to edge. */
export function Card({
  title,
  aside,
  ruled,
  children,
}: Parent & { title: string; aside?: ComponentChildren; ruled?: boolean }) {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <div class="row muted small">{aside}</div>}
      </div>
      <div class={ruled ? "ruled" : "card-body stack tight"}>{children}</div>
    </section>
  );
}

/** Renders its content only when open: a deep traceback has hundreds of these. */
export function Fold({ summary, open = false, children }: Parent & { summary: ComponentChildren; open?: boolean }) {
  const [shown, setShown] = useState(open);
  return (
    <details class="fold" open={shown} onToggle={(event) => setShown(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {summary}
      </summary>
      {shown && <div class="stack tight">{children}</div>}
    </details>
  );
}

export function Notice({ tone, alert, children }: Parent & { tone: Tone; alert?: boolean }) {
  return (
    <div class={`notice ${tone}`} role={alert ? "alert" : undefined}>
      <Icon name={tone === "green" ? "check" : "alert"} />
      <div class="grow">{children}</div>
    </div>
  );
}

/** A sentence of ours, in which backticks mark code. */
export function Sentence({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function TroubleNotice({ trouble }: { trouble: Trouble }) {
  return (
    <Notice tone="red" alert>
      <b>{trouble.error}</b> <Sentence text={trouble.hint ?? ""} />
    </Notice>
  );
}

export function Blank({ title, children }: Parent & { title: string }) {
  return (
    <div class="blank">
      <h2>{title}</h2>
      <p class="muted">{children}</p>
    </div>
  );
}

/** A page whose data has not come. Trouble with the server as a whole is already shown above it. */
export function Waiting({ trouble }: { trouble?: Trouble }) {
  if (useLive().trouble) return null;
  if (!trouble)
    return (
      <div class="blank" aria-busy="true">
        <i class="spinner" />
      </div>
    );
  return (
    <>
      <TroubleNotice trouble={trouble} />
      <a class="link" href="/failures?status=all">
        See all failures
      </a>
    </>
  );
}

export function Dialog({
  title,
  narrow,
  onClose,
  children,
}: Parent & { title: string; narrow?: boolean; onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class={narrow ? "card narrow" : "card"} aria-label={title} onClose={onClose}>
      <div class="card-head">
        <h2>{title}</h2>
        <button type="button" class="button quiet" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="cross" />
        </button>
      </div>
      <div class="card-body stack">{children}</div>
    </dialog>
  );
}
