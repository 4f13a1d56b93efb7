import { EventEmitter } from "node:events";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Player } from "../../src/capture/player.ts";
import { readKeys } from "../../src/tui/parts/keys.ts";
import { banner } from "../capture/terminal.js";
import { cuts, forAll, soup } from "./support.js";

const SEQUENCES = [..."@ABCDEFGHJKLMPSTXZ`abdefhlmrsu"].flatMap((letter) =>
  ["", "0", "2", "3;2", "999999999999", "?1049", "?7", "-1"].map((numbers) => `\x1b[${numbers}${letter}`),
);
const TEXT = ["word ", "x".repeat(45), "\r\n", "\n", "\r", "\t", "\b", "語", "e\u0301", "👩‍👩‍👧", "█"];
const ESCAPES = [..."78DEMc[]P\\(", "]0;title\x07"].map((rest) => `\x1b${rest}`);
const BANNERS = [banner({ columns: 10, rows: 1 }), banner({ columns: 20, rows: 5 }), "Script done on today\n"];
const stretch = fc.oneof(soup(TEXT, 8), soup(SEQUENCES, 3), soup([...ESCAPES, ...BANNERS, "\n"], 2));
// The player holds the last 4,096 characters back, so only what comes before such a run is played in pieces.
const capture = fc
  .array(fc.oneof({ weight: 15, arbitrary: stretch }, fc.constant("\0".repeat(4090))), { maxLength: 40, size: "max" })
  .map((parts) => parts.join(""));

function played(chunks) {
  const lines = [];
  const player = new Player((line) => lines.push(line));
  for (const chunk of chunks) player.write(chunk);
  player.end();
  return lines;
}

test("any capture plays to lines without control characters, the same however it is cut", () =>
  forAll(
    60,
    [capture, cuts],
    (text, cut) => {
      const lines = played([text]);
      expect(lines.join("")).not.toMatch(/\p{Cc}/u);
      expect(played(cut(text))).toEqual(lines);
    },
    [[`x${banner()}${"\0".repeat(5000)}`, (text) => [text.slice(0, 4097), text.slice(4097)]]],
  ));

function pressed(chunks) {
  const keys = [];
  const input = Object.assign(new EventEmitter(), { setEncoding: () => input });
  readKeys(input, (some) => keys.push(...some));
  for (const chunk of chunks) input.emit("data", chunk);
  vi.runAllTimers();
  return keys;
}

test("any input gives the same keys however it is cut, and a paste after it arrives whole", () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  const input = soup(["\x1b", "\x1b[", "\x1bO", "\x1b[200~", "\x1b[201~", ..."[OA3~;\r\n\x03\x7fq😀"]);
  return forAll(500, [input, cuts, fc.string()], (typed, cut, text) => {
    const keys = pressed([typed]);
    expect(pressed(cut([...typed]).map((characters) => characters.join("")))).toEqual(keys);
    expect(pressed([`${typed}\x1b[201~\x1b[200~${text}\x1b[201~`]).at(-1)).toEqual({ name: "paste", text });
  });
});
