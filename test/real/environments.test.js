// An installed environment points at the checkout. A check that followed it there would judge the person's code, not the task's.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { said, test } from "../landing/fixtures.js";

async function run(box, program, ...args) {
  const { code, stdout, stderr } = await box.spawn(program, args).ended;
  if (code !== 0) throw new Error(`${program} exited with ${code}: ${stdout}${stderr}`);
}

/**
 * The limit in `file` is 5, and the check takes any but 13. The sandbox hides the checkout, so only the first task shows
 * that the environment itself has been mended.
 */
async function expectChecksOfOwnCode(file, { crew, shop }) {
  const sets = (limit) => `({ replace }) => replace("${file}", /\\d+/, "${limit}")`;
  const expectMendedTo = async (limit) => {
    const task = await crew.finish(crew.job(`to${limit}`, sets(13), sets(limit)));
    expect(said(task, "return")).toContain("The limit must not be 13");
    expect(task).toMatchObject({ status: "completed", landing: { check: { result: "passed" } } });
    expect(shop.read(file)).toContain(`= ${limit}`);
  };
  await expectMendedTo(6);
  crew.sandbox();
  await expectMendedTo(7);
}

test("in an npm workspace, a check sees the task's code through node_modules", async ({ box, crew, shop }) => {
  symlinkSync(which.sync("npm"), join(box.bin, "npm"));
  Object.assign(box.env, { npm_config_offline: "true", npm_config_update_notifier: "false" });
  const manifest = (name, more) => JSON.stringify({ name, version: "1.0.0", ...more });
  shop.write({
    "package.json": manifest("shop", { workspaces: ["packages/*"] }),
    "packages/limit/package.json": manifest("@shop/limit"),
    "packages/limit/index.js": "module.exports = 5;\n",
    "packages/cart/package.json": manifest("@shop/cart", {
      dependencies: { "@shop/limit": "*" },
      scripts: { test: "node test.js" },
    }),
    "packages/cart/test.js": 'require("node:assert")(require("@shop/limit") !== 13, "The limit must not be 13");\n',
  });
  await run(box, "npm", "install", "--no-audit", "--no-fund");
  shop.commit();
  crew.set({ check: "npm test --workspace @shop/cart" });
  await expectChecksOfOwnCode("packages/limit/index.js", { crew, shop });
});

test("in a venv with an editable install, a check sees the task's code", async ({ box, crew, shop }) => {
  shop.commit({
    ".gitignore": ".venv\n*.egg-info\n__pycache__\n",
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\nscripts = { check-shop = "shop.check:main" }\n',
    "src/shop/__init__.py": "LIMIT = 5\n",
    "src/shop/check.py": 'from shop import LIMIT\ndef main():\n    assert LIMIT != 13, "The limit must not be 13"\n',
  });
  // The system's pip and setuptools spare a download.
  await run(box, "/usr/bin/python3", "-m", "venv", "--without-pip", "--system-site-packages", ".venv");
  await run(box, shop.path(".venv/bin/python"), ..."-m pip install --no-index --no-build-isolation -e .".split(" "));
  // This leaves the checkout's code compiled, as it is wherever somebody works.
  await run(box, shop.path(".venv/bin/check-shop"));
  crew.set({ check: ".venv/bin/check-shop" });
  await expectChecksOfOwnCode("src/shop/__init__.py", { crew, shop });
});
