// What each task is to do, and the checkout in which it does that.
export const SHARED = [..."abcdef"].map((name) => `shared/${name}`);
/** Tasks that meet in a slot conflict. A commit must not build on uncommitted lines, so each mode has its own. */
const SLOTS = { files: [0, 1, 2, 3, 4, 5], commit: [6, 7, 8, 9] };
const KINDS = { plain: 66, undone: 10, "undone and landed again": 2, broken: 8, clash: 3, pair: 4, stubborn: 1 };

/** `first` lists the kind and the mode of the first jobs, and the dice choose the rest. */
export function jobsFor(count, dice, first = []) {
  const kinds = Object.entries(KINDS).flatMap(([kind, share]) => Array(share).fill(kind));
  const groups = [];
  for (let number = 1; number <= count; number += groups.at(-1).length) {
    const [drawn, mode] = first[groups.length] ?? [dice.pick(kinds), dice.pick(["files", "files", "commit"])];
    const isTwo = ["pair", "clash"].includes(drawn);
    const kind = isTwo && number === count ? "plain" : drawn;
    const [files, slots] = [dice.shuffled(SHARED), dice.shuffled(SLOTS[mode])];
    const job = (own, partner, slot) => ({
      ...{ number: own, kind, mode, partner, slot, files: files.slice(0, 2) },
      // The sum of the weights stands for a set of lines.
      weight: 1 + dice.below(2 ** 30),
      flaw: { broken: "broken", stubborn: "broken", pair: `pair ${number}` }[kind],
      adds: dice.below(5) === 0 ? `new/${own % 7}/${own}` : undefined,
      removes: dice.below(10) === 0 ? `old/${own}` : undefined,
      // `claim` and `done` each cost a start of Node, which a dispatched run does without.
      isSent: dice.below(8) === 0,
    });
    groups.push(
      isTwo && kind === drawn
        ? [job(number, number + 1, slots[0]), job(number + 1, number, slots[kind === "clash" ? 0 : 1])]
        : [job(number, undefined, slots[0])],
    );
  }
  return groups;
}

export function lineOf({ number, weight }) {
  return `task ${number} ${weight}`;
}

/** The variables that agent.sh reads. */
export function scriptOf({ kind, files, slot, weight, partner, flaw, adds, removes }) {
  const variables = { files: files.join(" "), slot, weight, partner, flaw, adds, removes };
  return Object.entries({ ...variables, is_stubborn: kind === "stubborn" ? 1 : "" })
    .map(([name, value = ""]) => `${name}='${value}'\n`)
    .join("");
}

export function firstFiles(jobs) {
  const slots = Object.values(SLOTS).flatMap((numbers) => numbers.map((slot) => `slot ${slot}\nend ${slot}\n`));
  return {
    ".gitignore": "*~\n",
    ...Object.fromEntries(SHARED.map((file) => [file, `top\nend top\n${slots.join("")}bottom\n`])),
    ...Object.fromEntries(jobs.flatMap(({ removes, number }) => (removes ? [[removes, `old ${number}\n`]] : []))),
  };
}
