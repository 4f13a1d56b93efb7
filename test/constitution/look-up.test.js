import { describe, expect, test } from "vitest";
import { lookUp } from "../../src/constitution/look-up.ts";

const RULES = `---
title: Rules
# 9. A comment in the front matter
---

Shop rules
==========

- [7.1 Speed](#71-speed)

Be kind.

7\\. Testing
-----------

### 7.1 Speed

A test takes under
2.5 seconds, as
§7.10 explains.

\`\`\`sh
# 7.2 Not a heading
npm test
\`\`\`

### §7.10 The \`latest\` browsers ###

<!--
## 7.3 Commented out
-->

Use two of them.

## 8 Secrets

**8.1 Keys.** Never commit a key.

Rotate one that leaked.

**§8.2** Tokens expire.
**8.3 Logs.** Redact them.

- **8.4 Backups** are encrypted
- So is the disk

8.5 Passwords are hashed.

## 9. Review

1. Read the diff.
1. Run the café's checks.

## 第十二条 代码审查

每次提交都需要审查。

## Article IV: Money

### Section 2. Refunds

Ask first.
`;

const textsFor = (query, text = RULES) => lookUp(text, query).found?.passages.map((passage) => passage.text);

test("the contents have headings of both kinds and clauses, but nothing from code, comments or front matter", () => {
  expect(lookUp(RULES).contents.map(({ path, name }) => `${path ?? ""} ${name}`)).toEqual([
    " Shop rules",
    "7 Testing",
    "7.1 Speed",
    "7.10 The latest browsers",
    "8 Secrets",
    "8.1 Keys.",
    "8.2 Tokens expire.",
    "8.3 Logs.",
    "8.4 Backups",
    "8.5 Passwords are hashed.",
    "9 Review",
    "12 代码审查",
    "4 Money",
    "4.2 Refunds",
  ]);
});

describe("a query finds", () => {
  const speed = RULES.slice(RULES.indexOf("### 7.1"), RULES.indexOf("\n\n### §7.10"));
  const chinese = "## 第十二条 代码审查\n\n每次提交都需要审查。";
  const keys = "**8.1 Keys.** Never commit a key.\n\nRotate one that leaked.";
  test.for([
    ...["7.1", "§7.1", "§ 7.1.", "section 7.1", "７．１", "7.1 speed", "SPEED"].map((query) => [query, speed]),
    ...["8.1", "keys", "rotate", "leaked key"].map((query) => [query, keys]),
    ...["12", "第12条", "代码审查", "提交"].map((query) => [query, chinese]),
    ["8.2", "**§8.2** Tokens expire."],
    ["8.4", "- **8.4 Backups** are encrypted"],
    ["9.2", "1. Run the café's checks."],
    ["cafe", "## 9. Review\n\n1. Read the diff.\n1. Run the café's checks."],
    ["IV.2", "### Section 2. Refunds\n\nAsk first."],
    ["Article 4", "## Article IV: Money\n\n### Section 2. Refunds\n\nAsk first."],
    ["test", RULES.slice(RULES.indexOf("7\\."), RULES.indexOf("\n\n## 8"))],
  ])("%s", ([query, text]) => expect(textsFor(query)).toEqual([text]));

  test.for(["7.2", "7.3", "§2.5", "7.100", "3", "unicorn", ".*"])("nothing for %s", (query) => {
    expect(textsFor(query)).toBeUndefined();
  });
});

test("a number that is used twice gives both sections", () => {
  const text = "# Article I\n## Section 1\nOne\n## Section 7\nTwo\n# Article II\n## Section 7\nThree";
  expect(textsFor("7", text)).toEqual(["## Section 7\nTwo", "## Section 7\nThree"]);
  expect(textsFor("2.7", text)).toEqual(["## Section 7\nThree"]);
});

test("a rule at the top is no front matter, and a text without headings still has keywords", () => {
  expect(textsFor("1", "---\n# 1. First\nText\n\n---\n")).toEqual(["# 1. First\nText\n\n---"]);
  expect(textsFor("404", "Never answer 404.")).toEqual(["Never answer 404."]);
});
