/** The evidence for one principle: the sections that debug_with_principle words as Markdown. */
import type { Findings, Section } from "@pytest-mcp/core/evidence/case-file";
import { useLive } from "../api.ts";
import { EXPERIMENTS } from "../words.ts";
import { Diff, Source } from "./code.tsx";
import { Command } from "./copy.tsx";
import { useJobs } from "./experiments.tsx";
import { Icon } from "./icon.tsx";
import { TroubleNotice } from "./layout.tsx";

/** Cuts the text before each line that matches, giving that line's groups and what follows it. */
function pieces(text: string, head: RegExp): { groups: string[]; body: string }[] {
  const found: { groups: string[]; lines: string[] }[] = [];
  for (const line of text.split("\n")) {
    const match = head.exec(line);
    if (match || found.length === 0) found.push({ groups: match?.slice(1) ?? [], lines: [] });
    if (!match) found.at(-1)?.lines.push(line);
  }
  return found.map(({ groups, lines }) => ({ groups, body: lines.join("\n") }));
}

function Body({ text = "", code }: Section) {
  if (code === undefined) return <p class="sentence">{text}</p>;
  if (code === "sh") return <Command text={text} />;
  if (code === "diff") {
    const files = pieces(text, /^--- (\S.*?)(?: \((added|deleted)\))?$/);
    return (
      <>
        {files.map(({ groups: [file, change], body }) => (
          <Diff key={file} file={file} change={change} diff={body} />
        ))}
      </>
    );
  }
  if (code !== "python") return <pre class="block">{text}</pre>;
  const definitions = pieces(text, /^# (.+\.py):(\d+)$/);
  return (
    <>
      {definitions.map(({ groups: [file, line], body }) => (
        <Source key={`${file}:${line}`} file={file} first={Number(line) || undefined} text={body} />
      ))}
    </>
  );
}

function Suggestion({ next: { kind, target, why }, failureId }: { next: Findings["next"]; failureId: string }) {
  const { start, blocked, trouble } = useJobs();
  // A target in angle brackets is one that the user has to choose.
  const ready = useLive().pulse?.can_run && !target?.startsWith("<");
  return (
    <>
      <div class="notice accent row">
        <p class="grow">
          Worth running: <b>{EXPERIMENTS[kind].name}</b>
          {target && (
            <>
              {" "}
              <code>{target}</code>
            </>
          )}
          , {why}.
        </p>
        {ready && (
          <button
            type="button"
            class="button compact"
            disabled={blocked}
            onClick={() => start({ kind, target, failure_id: failureId })}
          >
            <Icon name="play" /> Run it
          </button>
        )}
      </div>
      {trouble && <TroubleNotice trouble={trouble} />}
    </>
  );
}

export function Evidence({
  findings: { sections, lacks, next },
  failureId,
}: {
  findings: Findings;
  failureId: string;
}) {
  return (
    <>
      {sections.map((section) => (
        <div key={section.title} class="stack evidence">
          <h3>{section.title}</h3>
          <Body {...section} />
        </div>
      ))}
      {lacks.length > 0 && <p class="muted small">Not on record: {lacks.join("; ")}.</p>}
      <Suggestion next={next} failureId={failureId} />
    </>
  );
}
