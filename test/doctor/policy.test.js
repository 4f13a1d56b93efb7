import { expect, test } from "vitest";
import { checkHooksAllowed, checkPolicy } from "../../src/setup/doctor/hosts/claude-policy.ts";
import { finding } from "./findings.js";

const OUR_PLUGIN = { enabledPlugins: { "agentbridge@agentbridge": true } };

test.for([
  [undefined, false, undefined],
  [{ disableAllHooks: true, ...OUR_PLUGIN }, true, "disableAllHooks"],
  [{ allowManagedHooksOnly: true }, true, "allowManagedHooksOnly"],
  [{ allowManagedHooksOnly: true, ...OUR_PLUGIN }, true, undefined],
  [{ strictPluginOnlyCustomization: ["hooks"] }, false, "strictPluginOnlyCustomization"],
  [{ strictPluginOnlyCustomization: ["skills"] }, false, undefined],
  [{ strictPluginOnlyCustomization: true }, true, undefined],
])("the managed settings %j, with the plugin %s, forbid our hooks by %s", ([settings, hasPlugin, key]) => {
  const expected = key ? finding("failure", key, "administrator") : finding("ok", "switched on");
  expect(checkHooksAllowed({ settings }, hasPlugin)).toEqual(expected);
});

test.for([
  { allowManagedPermissionRulesOnly: true },
  { disableSideloadFlags: true },
  { deniedMcpServers: [{ serverName: "agentbridge" }] },
  { allowedMcpServers: [{ serverName: "docs" }] },
  { strictPluginOnlyCustomization: true },
])("the managed settings %j are a warning", (settings) => {
  expect(checkPolicy({ settings }, false)).toEqual([finding("warning", Object.keys(settings)[0])]);
});

test("managed settings that let our server be are no finding", () => {
  const settings = { allowedMcpServers: [{ serverName: "agentbridge" }], deniedMcpServers: [{ serverName: "docs" }] };
  expect(checkPolicy({ settings }, false)).toEqual([]);
});
