import fc from "fast-check";
import { expect } from "vitest";
import { settingsFor } from "../../src/features/remote/remote-request.ts";
import { originOf } from "../../src/worktree/origin.ts";
import { test } from "../support/fixtures.js";
import { attempt, forAll, soup } from "./support.js";

// These are only parsed. Nothing connects to them.
const host = fc.constantFrom("git.example", "Team.Example", "127.0.0.1", "[::1]");
const secret = fc.string({ unit: "grapheme", minLength: 1 });
const URL_PIECES = ["://", ..."/:@,.#?[] \\", "%", "%ff", "%41", "host", "4222", "s3cret"];

function originWith(box, url) {
  box.write("shop/.git/config", `[core]\n\tbare = false\n[remote "origin"]\n\turl = ${url}\n`);
  return originOf(box.project);
}

test("every spelling of a git remote gives the same origin, without its password", ({ box }) => {
  const path = fc.array(fc.stringMatching(/^[a-zA-Z\d][\w-]{0,5}$/), { minLength: 1, maxLength: 3 });
  return forAll(40, [host, path, secret, fc.constantFrom("", ".git", ".git/", "/")], (name, parts, password, end) => {
    const rest = parts.join("/") + end;
    const spellings = [
      `https://me:${encodeURIComponent(password)}@${name}/${rest}`,
      `ssh://git@${name}:2222/${rest}`,
      `git@${name}:${rest}`,
      `"git@${name}:/${rest}"`,
    ];
    for (const url of spellings) expect(originWith(box, url), url).toBe([name, ...parts].join("/").toLowerCase());
  });
});

test("any git remote gives a short origin on one line, or none", ({ box }) =>
  forAll(200, [soup([...URL_PIECES, "https", "git@", '"', "\n"], 12)], (url) => {
    expect(originWith(box, url) ?? "").toMatch(/^[ -~]{0,500}$/);
  }));

const connecting = (box, url) => settingsFor({ url }, undefined, { home: box.home, trusted: box.home, data: box.data });

test("the user and password in a NATS address come out as they went in", ({ box }) =>
  forAll(100, [host, secret, secret], (name, user, password) => {
    const url = `tls://${encodeURIComponent(user)}:${encodeURIComponent(password)}@${name}:4222, ${name}`;
    expect(connecting(box, url)).toMatchObject({ servers: [`tls://${name}:4222`, `nats://${name}`], user, password });
  }));

test("any NATS address gives servers without credentials, or a refusal that does not repeat it", ({ box }) =>
  forAll(
    500,
    [fc.constantFrom("", "nats://"), soup(URL_PIECES, 6)],
    async (scheme, rest) => {
      const { value, refusal } = await attempt(() => connecting(box, scheme + rest));
      if (refusal) expect(refusal.message + refusal.next).not.toContain("s3cret");
      else for (const server of value.servers) expect(server).toMatch(/^(nats|tls):\/\/[^@/\s]+$/);
    },
    [["", "me:%ff@host"]],
  ));
