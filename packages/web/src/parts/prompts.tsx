import { useState } from "preact/hooks";
import { useView } from "../api.ts";
import { CopyButton } from "./copy.tsx";
import { Card, Dialog } from "./layout.tsx";

const STYLES = [
  { style: "detailed", name: "Detailed", asks: "Cause, fix and verification" },
  { style: "concise", name: "Concise", asks: "Cause and remedy, briefly" },
  { style: "step_by_step", name: "Step by step", asks: "One stage at a time" },
  { style: "root_cause", name: "Root cause", asks: "The cause, and no fix" },
];

/** Loaded before the click: a browser lets a page copy only straight after one. */
function Prompt({ failureId, style, name, asks }: { failureId: string } & (typeof STYLES)[number]) {
  const query = new URLSearchParams({ failure_id: failureId, prompt_style: style });
  const { data, trouble } = useView<{ prompt: string }>(`/api/prompt?${query}`);
  const [reading, setReading] = useState(false);
  const what = `the ${name.toLowerCase()} prompt`;
  return (
    <div class="entry">
      <div class="grow">
        <h3>{name}</h3>
        <p class="muted small">{(!data && trouble?.error) || asks}</p>
      </div>
      <button
        type="button"
        class="button quiet"
        aria-label={`View ${what}`}
        disabled={!data}
        onClick={() => setReading(true)}
      >
        View
      </button>
      <CopyButton text={data?.prompt} what={what} label="Copy" />
      {reading && (
        <Dialog title={`${name} prompt`} onClose={() => setReading(false)}>
          <pre class="block">{data?.prompt}</pre>
          <CopyButton text={data?.prompt} what="this prompt" label="Copy" />
        </Dialog>
      )}
    </div>
  );
}

export function Prompts({ failureId }: { failureId: string }) {
  return (
    <Card title="Prompts for an assistant" ruled>
      {STYLES.map((style) => (
        <Prompt key={style.style} failureId={failureId} {...style} />
      ))}
    </Card>
  );
}
