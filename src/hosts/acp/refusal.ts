import type { Trouble } from "../launch/launcher.ts";

/** Our own reason for going no further with an agent. */
export class Refusal extends Error {
  readonly code: Trouble["code"];

  constructor(code: Trouble["code"], message: string) {
    super(message);
    this.code = code;
  }
}
