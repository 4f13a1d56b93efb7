import { refractor } from "refractor";
import dart from "refractor/dart";
import docker from "refractor/docker";
import elixir from "refractor/elixir";
import graphql from "refractor/graphql";
import haskell from "refractor/haskell";
import hcl from "refractor/hcl";
import nix from "refractor/nix";
import powershell from "refractor/powershell";
import protobuf from "refractor/protobuf";
import scala from "refractor/scala";
import toml from "refractor/toml";
import tsx from "refractor/tsx";
import zig from "refractor/zig";

export { refractor };

for (const grammar of [dart, docker, elixir, graphql, haskell, hcl, nix, powershell, protobuf, scala, toml, tsx, zig])
  refractor.register(grammar);

// The endings that are not a grammar's name already.
refractor.alias({
  bash: ["zsh", "env"],
  c: "h",
  cpp: ["cc", "cxx", "hh", "hpp"],
  elixir: ["ex", "exs"],
  hcl: "tf",
  javascript: ["cjs", "mjs"],
  json: ["jsonc", "jsonl"],
  makefile: "mk",
  markup: ["htm", "svelte", "vue"],
  perl: ["pl", "pm"],
  powershell: "ps1",
  protobuf: "proto",
  python: "pyi",
  ruby: ["gemfile", "rakefile"],
  rust: "rs",
  typescript: ["cts", "mts"],
});
const LANGUAGES = new Set(refractor.listLanguages());

/** By the file's ending, or by its whole name if it has none, as for a Makefile. */
export function languageOf(path: string): string | undefined {
  const ending = path.split(/[./]/).at(-1)?.toLowerCase() ?? "";
  return LANGUAGES.has(ending) ? ending : undefined;
}
