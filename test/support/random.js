/** The same on every run, so that a failure can be repeated. Set TEST_SEED to explore. */
export const SEED = Number(process.env.TEST_SEED ?? 20_260_101);

export function seeded(seed = SEED) {
  let state = (seed % 2_147_483_646) + 1;
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  };
  const shuffled = (items) =>
    items
      .map((item) => ({ item, rank: below(2 ** 30) }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  return { below, shuffled, pick: (items) => items[below(items.length)] };
}
