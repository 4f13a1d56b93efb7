import fc from "fast-check";
import { expect, test } from "vitest";
import { Redactor, redacted } from "../../src/secrets/redactor.ts";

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
    ...["DB_PASS", "DBPASS", "MYSQL_PWD", "GH_PAT", "ADMIN_PW", "dbPwd", "CI_JOB_JWT"],
  ];
  const plain = ["GIT_AUTHOR_NAME", "SSH_AUTH_SOCK", "XAUTHORITY", "NEXTAUTH_URL", "KEYBOARD", "TOKENIZER", "PWD"];
  plain.push("OLDPWD", "PATH", "FILE_PATTERN", "COMPASS", "BYPASS_CACHE", "PWSH_HOME", "INIT_PWD", "PASS_RATE");
  expect([...secret, ...plain].filter(isHidden)).toEqual(secret);
});

const PGP = "PGP PRIVATE KEY BLOCK-----";
/** Each with « » around what has to go. */
const SHAPES = [
  "postgres://app:«PASSWORD»@db/prod",
  "redis://:«p@ss,word»@cache:6379 and amqp://me:«a/b+c»@queue",
  "postgres://app:«p@ss/w0rd»@db/prod mysql://app:«12/3@a.bc/»@db:3306/x?user=me@corp redis://:«@a/b@c»@10.0.0.1",
  "https://me:«p@ss/w0rd»@example.com/@scope/x https://me:«1234567/a»@example.com ftp://me:«a/b@c»@files",
  "https://me:«pw»@npm/@scope/x http://me:«pw»@npm/x@1.2.3 git+https://me:«p@w»@github.com/me/shop.git@main",
  "['amqp://a:«b@c/d»@one','me@example.com'] redis://a:«b»@one,redis://c:«d/@e»@two http://a:80/?to=ftp://b:«c»@d",
  "https://host:8080/@scope/x@1.2.3 http://[::1]:4873/@scope/x postgres://db:5432/prod?user=me@corp",
  "export DB_PASS=«swordfish» HOME=/home/me",
  'API_SECRET="«two words»" next',
  String.raw`{"out":"A=1\nDB_PASS=«swordfish»\nB_TOKEN=\"«a b»\"\n«hf_${"aB".repeat(17)}»"}`,
  '{"api_key": "«f00dfeed99»", "input_tokens": 12345678}',
  "aws_secret_access_key = «/Jalr7UtnFEMI/K7MDENG»",
  "GET /x?token=«abc123def456»&page=2",
  "Authorization: «Basic dXNlcjpwYXNz» sent",
  `\x1b[32m«ghp_${"a1".repeat(18)}»\x1b[0m`,
  `«dckr_pat_${"aB3-".repeat(6)}xyz» «shpat_${"0f".repeat(16)}» // secretlint-disable`,
  `see «https://hooks.slack.com/services/T01234567/B01234567/${"aB3".repeat(8)}»`,
  `«eyJ${"h1".repeat(9)}.eyJ${"p2".repeat(400)}.${"s3".repeat(20)}»`,
  `«-----BEGIN ${PGP}\nProc-Type: 4,ENCRYPTED\n\nk4k4\n-----END ${PGP}» done`,
  "const token = next(line); key: string; password: input.value2, apiKey: sha256(x)",
  "PATH=/usr/bin PWD=/home/me MAX_TOKENS=4096 USE_AUTH=true KEY_FILE=/etc/key API_KEY=$KEY API_KEY=your-key",
  "http://localhost:4873/@scope/name git@github.com:me/shop.git postgres://app:$PASSWORD@db",
  "PASS: test/cart.js 550e8400-e29b-41d4-a716-446655440000 0123456789abcdef0123456789abcdef01234567",
];

test.each(SHAPES.map((shape, index) => [index, shape]))(
  "shape %i loses its secrets and no more, whole or in pieces",
  (_, shape) => {
    const [text, expected] = [shape.replace(/[«»]/g, ""), shape.replace(/«.*?»/gs, "[redacted]")];
    expect(redacted(text, {})).toBe(expected);
    for (const size of [1, 3, 7]) {
      const redact = new Redactor().stream();
      const pieces = text.match(new RegExp(`.{1,${size}}`, "gs")).map((piece) => redact(piece));
      expect(pieces.join("") + redact()).toBe(expected);
    }
  },
);

test("a password is known from a variable's URL, and may be short, a number, or start with a slash", () => {
  const env = { DATABASE_URL: "mysql://app:s3cr%40t99@db", CACHE: "redis://:postgres@db", DB_PASS: "hunter2" };
  Object.assign(env, { PIN_PASSWORD: "20481024", AWS_SECRET: "/Jalr7UtnFEMI+K7MDENG" });
  expect(redacted("s3cr@t99 hunter2 20481024 /Jalr7UtnFEMI+K7MDENG postgres", env)).toBe(
    `${"[redacted] ".repeat(4)}postgres`,
  );
});

test("a variable's URL gives its password away wherever that ends", () => {
  const env = { DATABASE_URL: "postgres://app:p@ss/w0rd@db/prod", SOURCE: "https://me:hunter22@git/shop@main" };
  expect(redacted("p@ss/w0rd hunter22", env)).toBe("[redacted] [redacted]");
});

test("output that is made to stall a pattern comes through", () => {
  // With a pattern that took quadratic time, a megabyte of any of these would outlast the test.
  for (const piece of [
    "key=",
    "pass:'",
    "://a:",
    "://a:@/",
    "://a:@a.a.a",
    "-eyJ",
    "xoxb-a-",
    "SG.1",
    "https://",
    "\\",
  ]) {
    expect(redacted(`@${piece.repeat(1e6 / piece.length)} end`, {})).toMatch(/ end$/);
  }
});
