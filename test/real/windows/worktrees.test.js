import { copyFileSync, existsSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { isBrief } from "../brief.js";
import { test as base, outputOf } from "./fixtures.js";
import { GIT } from "./programs.js";

const GIT_FOLDER = "C:\\Program Files\\Git\\cmd";

/** With `git`, which runs in a repository that is as the installer of Git for Windows leaves it: CRLF, and no symlinks. */
const test = base
  .extend({
    git: async ({ pc }, use) => {
      if (!existsSync(GIT)) throw new Error("Git for Windows is missing. Run `npm run test:real`.");
      const program = `${GIT_FOLDER}\\git.exe`;
      if (!existsSync(pc.unix(program))) {
        pc.write(program, "");
        copyFileSync(GIT, pc.unix(program));
      }
      pc.env.Path += `;${GIT_FOLDER}`;
      pc.write(
        `${pc.home}\\.gitconfig`,
        "[user]\nname = Zoe\nemail = zoe@localhost\n[core]\nautocrlf = true\nsymlinks = false\n",
      );
      const git = async (line, input) => (await outputOf(pc.spawn(program, line.split(" "), { input }).ended)).trim();
      rmSync(pc.unix(".git"), { recursive: true });
      await git("init --initial-branch=main");
      pc.write(".gitignore", ".env\r\n");
      pc.write("src/cart é.js", "one\r\ntwo\r\n");
      pc.write("old.txt", "old\r\n");
      pc.write("run.sh", "true\r\n");
      pc.write("link", "old.txt");
      await git("add .");
      await git("update-index --chmod=+x run.sh");
      await git(`update-index --cacheinfo 120000,${await git("hash-object link")},link`);
      await git("commit -m First");
      await use(git);
    },
  })
  .skipIf(isBrief);

const EDIT = `
  fs.appendFileSync("src/cart é.js", "three\\r\\n");
  fs.appendFileSync("run.sh", "true\\r\\n");
  fs.mkdirSync("new folder");
  fs.writeFileSync("new folder/new.txt", "new\\r\\n");
  fs.rmSync("old.txt");`;

test("a change is made in a worktree, checked, landed and undone", async ({ pc, git }) => {
  const spellings = (folder) => [folder, folder.replaceAll("\\", "/"), JSON.stringify(folder)].join("\n");
  pc.write(".env", spellings(pc.project));
  pc.write("check it.cmd", '@if not exist "new folder\\new.txt" exit 1\r\n@exit 0\r\n');
  await pc.json(["project", "set", "--check", '".\\check it"']);
  const look = `
    const git = (line) => require("node:child_process").execSync("git " + line, { encoding: "utf8" });
    const [env, link] = [".env", "link"].map((file) => fs.readFileSync(file, "utf8"));
    console.log(JSON.stringify({ folder: process.cwd(), env, link, status: git("status --short"), list: git("worktree list") }));`;
  pc.agent("helper", look + EDIT);
  const seen = JSON.parse((await pc.json("ask helper Cart --permissions edit --land files")).text);
  expect(seen.folder).not.toBe(pc.project);
  expect(seen).toMatchObject({ env: spellings(seen.folder), link: "old.txt", status: '?? "check it.cmd"\n' });
  expect(seen.list).toContain(`${seen.folder.replaceAll("\\", "/")} `);
  const files = () => ["src/cart é.js", "new folder/new.txt", "old.txt"].map((file) => pc.read(file));
  expect(files()).toEqual(["one\r\ntwo\r\nthree\r\n", "new\r\n", undefined]);
  expect(await outputOf(pc.start("show 1").ended)).toContain("passed");
  expect(await outputOf(pc.start("diff 1").ended)).toContain("+three");
  await pc.json("undo 1");
  expect(files()).toEqual(["one\r\ntwo\r\n", undefined, "old\r\n"]);
  expect(await git("status --short")).toBe('?? "check it.cmd"');
});

test("a landed commit has the repository's line ends and modes", async ({ pc, git }) => {
  pc.agent("helper", `${EDIT}console.log("Done")`);
  await pc.json("ask helper Cart --permissions edit --land commit");
  expect(await git("status --short")).toBe("");
  expect(await git("show HEAD:run.sh")).toBe("true\ntrue");
  expect(await git("show --summary --format=")).toBe(
    "create mode 100644 new folder/new.txt\n delete mode 100644 old.txt",
  );
  expect(await git("ls-tree --format=%(objectmode) HEAD link run.sh")).toBe("120000\n100755");
});

test("a snapshot is rolled back", async ({ pc, git }) => {
  const { id } = await pc.json("snapshot create");
  pc.write("src/cart é.js", "spoilt");
  pc.write("stray.txt", "");
  await pc.json(["snapshot", "rollback", id]);
  expect(pc.read("src/cart é.js")).toBe("one\r\ntwo\r\n");
  expect(await git("status --short")).toBe("");
});
