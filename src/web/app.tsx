import { useLayoutEffect } from "preact/hooks";
import type { Shape } from "../results/named.ts";
import { token } from "./data/api.ts";
import { useCell } from "./data/cell.ts";
import { followBoard } from "./data/live.ts";
import { useResource } from "./data/resource.ts";
import { Viewer } from "./data/scope.ts";
import { isRedeeming } from "./data/session.ts";
import { Await } from "./parts/page.tsx";
import { Shell } from "./shell.tsx";
import { SignIn } from "./views/sign-in.tsx";

export function App() {
  const bearer = useCell(token);
  if (useCell(isRedeeming)) return null;
  return bearer ? <SignedIn key={bearer} /> : <SignIn />;
}

function SignedIn() {
  const me = useResource<Shape<"Me">>("me");
  useLayoutEffect(followBoard, []);
  if (!me.data) {
    return (
      <main class="gate">
        <Await on={me}>{() => null}</Await>
      </main>
    );
  }
  return (
    <Viewer.Provider value={me.data}>
      <Shell />
    </Viewer.Provider>
  );
}
