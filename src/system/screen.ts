// While a question is on the terminal, nothing else is printed: an agent's words could pass for a part of it.

let queue: Promise<unknown> = Promise.resolve();
let users = 0;

export function withScreen<Result>(use: () => Promise<Result>): Promise<Result> {
  users++;
  const turn = queue.then(use).finally(() => users--);
  queue = turn.catch(() => {});
  return turn;
}

export function isScreenTaken(): boolean {
  return users > 0;
}

export async function screenFreed(): Promise<void> {
  while (users > 0) await queue;
}
