import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { Checkout, test } from "./repository.js";

test.for(["untracked", "tracked"])(
  "a rollback leaves a folder of %s files that has become a repository",
  async (kind, { box, shop }) => {
    shop[kind === "tracked" ? "commit" : "write"]({ "tool/a": "1", "tool/gone": "1", b: "1" });
    const { id } = await box.json("snapshot create");
    rmSync(shop.path("tool/gone"));
    const tool = new Checkout(box, shop.path("tool")).init().commit({ a: "2", new: "2" });
    chmodSync(tool.path("a"), 0o600);
    const before = tool.files();
    shop.write({ b: "2" });
    const result = await box.json(["snapshot", "rollback", id]);
    expect(tool.files()).toEqual(before);
    expect(result).toMatchObject({ restored: ["b"], removed: [], repositories: ["tool"] });
  },
);

test("a rollback leaves the board and the settings, even if the snapshot has them", async ({ box, shop }) => {
  const env = { AGENTBRIDGE_HOME: shop.path("board"), AGENTBRIDGE_CONFIG: shop.path("settings/config.json") };
  shop.write({ "settings/config.json": '{"ceiling":"full"}' });
  await box.json("send --subject First", { env });
  const { id } = await box.json("snapshot create");
  await box.json("send --subject Second", { env });
  shop.write({ "settings/config.json": "{}" });
  expect(await box.json(["snapshot", "rollback", id], { env })).toMatchObject({ restored: [], removed: [] });
  expect([(await box.json("board", { env })).total, shop.read("settings/config.json")]).toEqual([2, "{}"]);
});

test("in the home folder itself, only tracked files are saved and rolled back", async ({ box, shop: _ }) => {
  const home = new Checkout(box, box.home)
    .init()
    .commit({ ".profile": "1" })
    .write({ ".ssh/id": "key", ".vimrc": "1" });
  const options = { cwd: box.home };
  const { id, files } = await box.json("snapshot create", options);
  expect(files).toBe(1);
  home.write({ ".profile": "2", ".ssh/id": "new key", "Documents/thesis": "2" }).git("add", ".vimrc");
  expect(await box.json(["snapshot", "rollback", id], options)).toMatchObject({ restored: [".profile"], removed: [] });
});

test("in a subfolder, a name that fits two files is refused, and one that fits one is that one", async ({
  box,
  shop,
}) => {
  const files = { "a.txt": "1", "top.txt": "1", "pkg/a.txt": "1", "pkg/own.txt": "1" };
  const { id } = await box.json("snapshot create", { cwd: shop.write(files).root });
  shop.write({ "a.txt": "2", "top.txt": "2", "pkg/own.txt": "2" });
  rmSync(shop.path("pkg/a.txt"));
  const some = (...names) => box.run(["snapshot", "rollback", id, "--files", ...names], { cwd: shop.path("pkg") });
  const contents = () =>
    Object.keys(files).map((name) => existsSync(shop.path(name)) && readFileSync(shop.path(name), "utf8"));
  expect(await some("a.txt")).toMatchObject({ code: 2, stderr: expect.stringContaining("./ or ../") });
  expect(contents()).toEqual(["2", "2", false, "2"]);
  await some("./a.txt", "top.txt", "own.txt");
  expect(contents()).toEqual(["2", "1", "1", "1"]);
});

test("a rollback of some files leaves all others", async ({ box, shop }) => {
  const { id } = await box.json("snapshot create", { cwd: shop.write({ "src/a": "1", "src/b": "1", c: "1" }).root });
  shop.write({ "src/a": "2", "src/b": "2", c: "2", "new/d": "2", e: "2" });
  chmodSync(shop.path("src/b"), 0o600);
  const before = shop.files();
  const some = (...files) => box.run(["snapshot", "rollback", id, "--files", ...files], { cwd: shop.path("src") });
  for (const [file, code] of [
    ["typo", 3],
    ["../..", 2],
    ["", 2],
  ])
    expect((await some("a", file)).code, file).toBe(code);
  expect(shop.files()).toEqual(before);

  await some("a", "../new");
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "runs"] });
  expect((await call("rollback_snapshot", { id, files: [] })).text).toMatch(/^BAD_INPUT/);
  await call("rollback_snapshot", { id, files: ["c"] });
  await client.close();
  expect(shop.files()).toEqual({ ...before, "src/a": "644 1", c: "644 1", "new/d": undefined });
});
