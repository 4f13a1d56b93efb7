import { useState } from "preact/hooks";
import { wasTokenRefused } from "../data/api.ts";
import { useCell } from "../data/cell.ts";
import { secretIn, signIn } from "../data/session.ts";
import { Field } from "../parts/form.tsx";
import { Problem } from "../parts/page.tsx";

const REFUSED = { message: "That token was refused.", next: "A server that has been restarted may have a new one." };

export function SignIn() {
  const [given, setGiven] = useState("");

  function onSubmit(event: Event): void {
    event.preventDefault();
    signIn(secretIn(given.trim(), "token") ?? given.trim());
  }

  return (
    <main class="gate">
      <form class="card" onSubmit={onSubmit}>
        <img src="icon.svg" alt="" width="36" height="36" />
        <h1>Open your board</h1>
        <p class="hint">
          Run <code>agentbridge ui</code> and follow the address that it prints, or paste it here. For{" "}
          <code>agentbridge serve</code>, the token is <code>AGENTBRIDGE_TOKEN</code>, or in the file that it names when
          it starts.
        </p>
        <Field label="Token">
          {(control) => (
            <input
              type="password"
              required
              autocomplete="off"
              value={given}
              onInput={(event) => setGiven(event.currentTarget.value)}
              {...control}
            />
          )}
        </Field>
        {useCell(wasTokenRefused) && <Problem of={REFUSED} />}
        <button type="submit" class="button primary">
          Open
        </button>
      </form>
    </main>
  );
}
