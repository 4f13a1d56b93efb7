import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor } from "../../src/runs/redact.ts";

const OWN = "correct horse/battery";
const FOREIGN = [
  `sk-ant-${"x1".repeat(20)}`,
  `Bearer ${"y2".repeat(20)}`,
  `AKIA${"Z3".repeat(8)}`,
  `-----BEGIN RSA PRIVATE KEY-----\n${"k4\n".repeat(40)}-----END RSA PRIVATE KEY-----`,
];

test("however output is cut into pieces, its secrets go and all else stays", () => {
  const redactor = new Redactor();
  redactor.learn({ DB_PASSWORD: OWN, SSH_KEY_PATH: "/home/me/key", MAX_TOKEN: "100000000", API_KEY: "short" });
  const harmless = ["correct horse", "/home/me/key", "100000000", "short", "task-runner", "漢字", "Bearer of news"];
  const words = fc.array(fc.constantFrom(OWN, ...FOREIGN, ...harmless), { maxLength: 8 });
  const property = fc.property(words, fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 }), (parts, sizes) => {
    const text = parts.join(" ");
    const redact = redactor.stream();
    let output = "";
    for (let at = 0, piece = 0; at < text.length; at += sizes[piece++ % sizes.length]) {
      output += redact(text.slice(at, at + sizes[piece % sizes.length]));
    }
    expect(output + redact()).toBe(parts.map((part) => (harmless.includes(part) ? part : "[redacted]")).join(" "));
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test("a value goes if its variable's name says that it is a secret", () => {
  const isHidden = (name) => {
    const redactor = new Redactor();
    redactor.learn({ [name]: OWN });
    return redactor.without(OWN) !== OWN;
  };
  const secret = [
    "PGPASSWORD",
    "BASIC_AUTH",
    "AUTH_HEADER",
    "Authorization",
    "apiKey",
    "authValue",
    "API_KEY2",
    "TOKENS",
  ];
  const plain = ["GIT_AUTHOR_NAME", "SSH_AUTH_SOCK", "XAUTHORITY", "NEXTAUTH_URL", "KEYBOARD", "TOKENIZER", "PWD"];
  expect([...secret, ...plain].filter(isHidden)).toEqual(secret);
});
