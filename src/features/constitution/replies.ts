import { badInput } from "../../base/input.ts";
import { BLANK, suggest } from "../../base/suggestion.ts";
import { quoted } from "../../base/text.ts";
import type { Section } from "../../constitution/outline.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { findSection, initConstitution, readConstitution } from "./constitution.ts";

const MAX_PASSAGES = 8;
const MAX_NAMED = 30;

export async function useConstitution(context: Context, { section, init }: { section?: string; init?: boolean }) {
  if (section === undefined) return init ? initReply(context) : constitutionReply(context);
  if (init) throw badInput("--init takes no section or path.", "Set CONSTITUTION_FILE to write it elsewhere.");
  return sectionReply(context, section);
}

async function constitutionReply(context: Context): Promise<Reply> {
  const { file, text, enforcement, contents, tag } = await readConstitution(context);
  return {
    parts: [text, "", `That is all of ${file}.`],
    next: tag ? suggest("checkpoint", [], { summary: BLANK, tags: tag }) : undefined,
    json: () => ({ file, enforcement, text, sections: contents.map(sectionJson) }),
  };
}

async function sectionReply(context: Context, query: string): Promise<Reply> {
  const { file, by, passages } = await findSection(context, query);
  const rest = passages.slice(MAX_PASSAGES);
  const named = rest.slice(0, MAX_NAMED).map(({ title }) => quoted(title, 60));
  return {
    parts: [
      ...passages.slice(0, MAX_PASSAGES).flatMap(({ text, start }) => [`${file}:${start + 1}`, text, ""]),
      ...(rest.length > 0 ? [`${rest.length} more: ${named.join(", ")}${rest.length > MAX_NAMED ? ", …" : ""}`] : []),
    ].slice(0, rest.length > 0 ? undefined : -1),
    json: () => ({ file, matchedBy: by, sections: passages.map((one) => ({ ...sectionJson(one), text: one.text })) }),
  };
}

function initReply(context: Context): Reply {
  const file = initConstitution(context);
  return {
    parts: [`Wrote ${file}. Edit it to say what you want of your agents.`],
    next: suggest("constitution"),
    json: () => ({ file }),
  };
}

function sectionJson({ path, title, start }: Section) {
  return { number: path ?? null, title, line: start + 1 };
}
