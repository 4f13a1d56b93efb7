import { File } from "lucide-preact";
import { useState } from "preact/hooks";
import { More, Section } from "./page.tsx";
import { Words } from "./text.tsx";

const FIRST = 20;

export function Files({ title, files }: { title: string; files: { path: string; change?: string }[] }) {
  const [shown, setShown] = useState(FIRST);
  if (files.length === 0) return null;
  return (
    <Section title={title} total={files.length}>
      <ul class="files">
        {files.slice(0, shown).map(({ path, change }) => (
          <li key={path}>
            <File />
            <span class="mono grow">
              <Words of={path} />
            </span>
            <span class="meta">{change}</span>
          </li>
        ))}
      </ul>
      <More when={files.length > shown} onClick={() => setShown(shown * 5)} />
    </Section>
  );
}
