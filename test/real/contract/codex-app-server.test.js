import { codexContract, permissiveCodex } from "./codex-suite.js";

codexContract({
  ...permissiveCodex,
  agent: "served",
  launcher: "app-server",
  config: () => ({ host: "codex", protocol: "app-server" }),
});
