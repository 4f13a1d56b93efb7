import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { revise } from "../../src/setup/revise.ts";
import { SEED, seeded } from "../support/random.js";
import { someData, WRITERS } from "./samples.js";

const ROUNDS = Number(process.env.TEST_ROUNDS ?? 40);
const PARSERS = { json: parseJson, toml: parseToml, yaml: parseYaml };

/** Hosts that share one file, and all but their hooks. */
function entriesOf(owner, release = 1) {
  const server = { command: "/ours/agentbridge", args: ["mcp", `v${release}`] };
  const common = { owner, isOurs: (value) => JSON.stringify(value).includes("/ours/"), resembles: () => false };
  return [
    { kind: "value", path: ["version"], value: 1, ifAbsent: true },
    { kind: "value", path: ["hooks", "enabled"], value: true },
    { kind: "item", path: ["hooks", "stop"], value: { command: `/ours/hook ${owner}`, timeout: release } },
    { kind: "value", path: ["servers", "agentbridge"], value: server },
    { kind: "item", path: ["sandbox", "roots"], value: "/data" },
    { kind: "item", path: ["plugins"], value: { name: "agentbridge", ...server } },
  ].map((entry) => ({ ...common, ...entry }));
}

function saved(text, { pick }) {
  return (
    pick(["", "", "\ufeff"]) + (text + pick(["", "\n", "\n", "\n\n"])).replaceAll("\n", pick(["\n", "\n", "\r\n"]))
  );
}

test.for(Object.keys(WRITERS))(
  "any %s file comes back byte for byte after setups, an upgrade and uninstalls",
  (syntax) => {
    const random = seeded();
    for (let round = 0; round < ROUNDS; round++) {
      const data = someData(random);
      const text = saved(WRITERS[syntax](data, random), random);
      const step = (state, owners, wanted) => {
        try {
          // Receipts go through a file.
          return JSON.parse(JSON.stringify(revise(state, syntax, owners, wanted)));
        } catch (error) {
          throw new Error(`Seed ${SEED}, round ${round}: ${error.message}, in:\n${state.text}`);
        }
      };
      const parse = (state) => PARSERS[syntax](state.text.replace(/^\ufeff/, ""));

      let state = step(step({ text }, ["a"], entriesOf("a")), ["b"], entriesOf("b"));
      expect(step(state, ["a"], entriesOf("a")).text, text).toBe(state.text);
      state = step(state, ["a", "b"], [...entriesOf("a", 2), ...entriesOf("b", 2)]);
      const wired = parse(state);
      expect(wired.version, text).toBe(data.version ?? 1);
      expect(
        wired.hooks.stop.slice(data.hooks?.stop?.length ?? 0).map(({ timeout }) => timeout),
        text,
      ).toEqual([2, 2]);
      expect(wired.plugins, text).toHaveLength((data.plugins?.length ?? 0) + 1);

      const [first, second] = random.shuffled(["a", "b"]);
      state = step(state, [first], []);
      expect(parse(state).servers.agentbridge.args, text).toEqual(["mcp", "v2"]);
      expect(parse(state).hooks.stop.at(-1).command, text).toBe(`/ours/hook ${second}`);
      expect(step(state, [second], [])).toEqual({ text });
    }
  },
);

test.for(["", "\n", "# Mine", "# Mine\n", "# Mine\r\n\r\n", "\ufeff"])("Markdown %j comes back too", (text) => {
  const value = "<!-- agentbridge:start -->\nOurs\n<!-- agentbridge:end -->";
  const wired = revise({ text }, "block", ["a"], [{ owner: "a", kind: "value", path: ["text"], value }]);
  expect(wired.text).toContain("Ours");
  expect(revise(wired, "block", ["a"], [])).toEqual({ text });
});

test.for([
  ["json", "// Nothing yet"],
  ["yaml", "# Nothing yet\n"],
  ["yaml", "---\n"],
  ...Object.keys(WRITERS).flatMap((syntax) => [
    [syntax, ""],
    [syntax, "\n"],
    [syntax, undefined],
  ]),
])("a %s file of %j comes back too", ([syntax, text]) => {
  const wired = revise({ text }, syntax, ["a"], entriesOf("a"));
  expect(PARSERS[syntax](wired.text).sandbox.roots).toEqual(["/data"]);
  expect(revise(wired, syntax, ["a"], []).text).toBe(text);
});

test("a version that we set stays once the user has hooks of their own in the file", () => {
  const wired = revise({}, "json", ["a"], entriesOf("a"));
  const text = wired.text.replace('"stop": [', '"stop": [{ "command": "mine" },');
  const left = JSON.parse(revise({ ...wired, text }, "json", ["a"], []).text);
  expect(left).toEqual({ version: 1, hooks: { enabled: true, stop: [{ command: "mine" }] } });
});

test("a YAML anchor that another key shares is not changed", () => {
  const text = "hooks: &shared\n  other: []\ncopy: *shared\n";
  expect(() => revise({ text }, "yaml", ["a"], entriesOf("a"))).toThrow("without changing something else");
});
