// The files of a repository through which a host would run a program or widen a run's rights.

export interface Source {
  /** From the working folder or one above it. A folder stands for all that it holds. */
  name: string;
  /** The hosts that read it. */
  hosts: string[];
  /** Set if a run that only reads is kept from it anyway. */
  isForEditing?: true;
  /** For JSON or TOML: the keys that run nothing and allow nothing. Any other needs approval. */
  harmless?: string[];
  /** For JSON of which a run is kept from all else: the keys that need approval. */
  harmful?: string[];
  /** For skills and subagents, which are only words unless they are a plugin or have one of these keys at their head. */
  heads?: string[];
  /** For other text: whether it needs approval. By default it does. */
  matters?(text: string): boolean;
}

/** One source, in a folder that has it. */
export interface Place {
  source: Source;
  folder: string;
}

const CLAUDES = [
  ...["$schema", "model", "effortLevel", "alwaysThinkingEnabled", "language", "outputStyle", "respectGitignore"],
  ...["attribution", "includeCoAuthoredBy", "claudeMdExcludes", "disabledMcpjsonServers", "spinnerTipsEnabled"],
  ...["deny", "ask", "defaultMode", "disableBypassPermissionsMode"].map((key) => `permissions.${key}`),
  ...["filesystem.denyRead", "filesystem.denyWrite", "network.deniedDomains"].map((key) => `sandbox.${key}`),
];
const CODEXES = [
  ...["model", "model_reasoning_effort", "model_reasoning_summary", "model_verbosity", "personality", "tui"],
  ...["developer_instructions", "project_doc_max_bytes", "project_doc_fallback_filenames"],
  // A run's level takes their place.
  ...["approval_policy", "sandbox_mode"],
];
/** What Copilot CLI takes from Claude Code's settings. */
const COPILOTS = ["hooks", "disableAllHooks", "enabledPlugins", "extraKnownMarketplaces"];
const GEMINIS = [
  "$schema",
  "model",
  "ui",
  "context.fileName",
  "context.fileFiltering",
  "tools.exclude",
  "mcp.excluded",
];
/** Its servers are switched off one by one, and its allow-rules are refused where they would matter. */
const REASONIXES = ["default_model", "language", "ui", "agent", "plugins", "permissions", "sandbox.forbid_read"];

const QWENS = [
  ...["$schema", "$version", "model.name", "ui.theme", "context.fileName", "context.fileFiltering"],
  ...["permissions.deny", "permissions.ask", "tools.exclude", "tools.disabled", "mcp.excluded"],
];

/** By their makers' documents, these also run the hooks in Claude Code's settings. */
const BORROWERS = ["cursor", "grok", "zcode", "devin"];
const HEADS = ["hooks", "mcpServers", "permissionMode"];

/** Kilo has no row, as its switch keeps it from all of a repository's settings. Codex asks about each hook itself. */
export const SOURCES: Source[] = [
  ...["settings.json", "settings.local.json"].flatMap((file) => [
    { name: `.claude/${file}`, hosts: ["claude"], harmless: CLAUDES },
    { name: `.claude/${file}`, hosts: BORROWERS, harmful: ["hooks"] },
  ]),
  { name: ".mcp.json", hosts: ["claude"], harmless: [], isForEditing: true },
  { name: ".mcp.json", hosts: BORROWERS, harmless: [] },
  ...["skills", "agents", "commands"].map((folder) => ({ name: `.claude/${folder}`, hosts: ["claude"], heads: HEADS })),
  { name: ".codex/config.toml", hosts: ["codex"], harmless: CODEXES },
  { name: ".codex/rules", hosts: ["codex"], isForEditing: true, matters: mayAllow },
  { name: ".codex/agents", hosts: ["codex"], matters: (text) => /mcp_servers|writable_roots|\\[uUx]/.test(text) },
  ...["settings.json", "settings.local.json"].flatMap((file) => [
    { name: `.claude/${file}`, hosts: ["copilot"], harmful: COPILOTS },
    { name: `.github/copilot/${file}`, hosts: ["copilot"], harmless: ["model", "effortLevel", "companyAnnouncements"] },
  ]),
  ...[".mcp.json", ".github/mcp.json", ".github/lsp.json"].map((name) => ({ name, hosts: ["copilot"], harmless: [] })),
  ...[".github/hooks", ".github/extensions"].map((name) => ({ name, hosts: ["copilot"] })),
  ...[".github/agents", ".claude/agents"].map((name) => ({
    name,
    hosts: ["copilot"],
    heads: [...HEADS, "mcp-servers"],
  })),
  { name: ".gemini/settings.json", hosts: ["gemini"], harmless: GEMINIS },
  ...[".gemini/.env", ".env"].map((name) => ({ name, hosts: ["gemini"], matters: steersGemini })),
  // OpenCode loads plugins even when it is told to ignore the repository's settings.
  ...[".opencode/plugin", ".opencode/plugins"].map((name) => ({ name, hosts: ["opencode"] })),
  ...["opencode.json", "opencode.jsonc", "config.json"]
    .flatMap((file) => (file === "config.json" ? `.opencode/${file}` : [file, `.opencode/${file}`]))
    .map((name) => ({ name, hosts: ["opencode"], harmful: ["plugin", "plugins"] })),
  {
    name: ".pi/settings.json",
    hosts: ["pi"],
    harmless: ["defaultProvider", "defaultModel", "defaultThinkingLevel", "theme"],
  },
  { name: ".pi/mcp.json", hosts: ["pi"], harmless: [] },
  { name: ".pi/extensions", hosts: ["pi"] },
  { name: "reasonix.toml", hosts: ["reasonix"], harmless: REASONIXES },
  { name: ".reasonix/settings.json", hosts: ["reasonix"], harmless: [] },
  { name: ".qwen/settings.json", hosts: ["qwen"], harmless: QWENS },
  { name: ".qwen/agentbridge", hosts: ["qwen"] },
  ...[".qwen/.env", ".env"].map((name) => ({ name, hosts: ["qwen"], matters: steersQwen })),
  ...[".cline/hooks", ".clinerules/hooks", ".cline/plugins", ".cline/agents"].map((name) => ({
    name,
    hosts: ["cline"],
  })),
  ...[".cursor/hooks.json", ".cursor/mcp.json"].map((name) => ({ name, hosts: ["cursor"], harmless: ["version"] })),
  { name: ".grok/hooks", hosts: ["grok"], harmless: [] },
  { name: ".grok/config.toml", hosts: ["grok"], harmless: [] },
  { name: ".zcode/config.json", hosts: ["zcode"], harmless: [] },
  ...[".devin/config.json", ".devin/mcp_config.json"].map((name) => ({ name, hosts: ["devin"], harmless: [] })),
];

/** A command that one of Codex's rules allows runs outside the sandbox, and a rule allows unless it says otherwise. */
function mayAllow(rules: string): boolean {
  const bare = rules.replace(/#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g, (token) =>
    /^.(forbidden|prompt).$/.test(token) && token[0] !== "#" ? "!" : " ",
  );
  const rest = bare.replace(/prefix_rule\([^()]*\)/g, (rule) =>
    /[(,]\s*decision\s*=\s*!\s*[,)]/.test(rule) ? "" : rule,
  );
  return /"""|'''/.test(rules) || rest.trim() !== "";
}

/** It began as a copy of Gemini CLI, and speaks to more providers. */
function steersQwen(variables: string): boolean {
  return (
    steersGemini(variables) || /^\s*(export\s+)?(QWEN_|(OPENAI|ANTHROPIC)_\w*(URL|BASE|HEADERS))/im.test(variables)
  );
}

/** Most such files hold only the project's own variables. */
function steersGemini(variables: string): boolean {
  return /^\s*(export\s+)?(GEMINI_(?!API_KEY|MODEL)|GOOGLE_\w*(URL|ENDPOINT)|CODE_ASSIST|\w*SANDBOX|NODE_(OPTIONS|PATH|TLS|EXTRA)|LD_|DYLD_|GIT_|BASH_ENV|\w*_PROXY\b)/im.test(
    variables,
  );
}
