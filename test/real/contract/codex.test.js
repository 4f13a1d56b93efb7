import { codex } from "../hosts/codex.js";
import { codexContract, permissiveCodex } from "./codex-suite.js";

codexContract({
  ...permissiveCodex,
  agent: "codex",
  prepare({ box }) {
    permissiveCodex.prepare({ box });
    codex.allowCommand(box, "touch");
  },
});
