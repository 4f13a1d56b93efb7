import { arg } from "../../args/arg.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./replies.ts");
const toolsets = ["coder", "advisor"] as const;

export const CONSTITUTION_VERBS = [
  verb({
    name: "constitution",
    summary: "The project's rules for agents, whole or one section",
    args: {
      section: arg.text("a number, a title or keywords; only reading the whole counts as reading it", {
        isPhrase: true,
        mcp: false,
      }),
      init: arg.flag("write a template to start from; never overwrites", { mcp: false }),
    },
    words: ["section"],
    isReadOnly: true,
    cli: {
      heading: "Guidance",
      examples: ["constitution", "constitution §2.1", "constitution secrets", "constitution --init"],
    },
    mcp: {
      name: "read_constitution",
      toolsets,
      description: "The project's rules for agents.",
      project: true,
    },
    run: lazy(code, "useConstitution"),
  }),
  verb({
    name: "constitution",
    summary: "One section of the project's rules",
    args: { section: arg.id("a number, a title or a keyword", { isRequired: true }) },
    words: ["section"],
    isReadOnly: true,
    mcp: {
      name: "check_section",
      toolsets,
      description: "One part of the constitution, by number or keyword.",
      project: true,
    },
    run: lazy(code, "useConstitution"),
  }),
];
