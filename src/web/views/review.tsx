import type { Shape } from "../../results/named.ts";
import { pathOf } from "../data/api.ts";
import { useLazy } from "../data/lazy.ts";
import { useResource } from "../data/resource.ts";
import { Await, Page } from "../parts/page.tsx";

const loadScreen = () => import("../review/screen.tsx");

export function ReviewView({ id }: { id: string }) {
  const screen = useLazy(loadScreen);
  const task = useResource<Shape<"Task">>(pathOf(["tasks", id]));
  const why = useResource<Shape<"Why">>(pathOf(["tasks", id, "why"]), "time").data;
  if (screen.data && task.data) return <screen.data.ReviewScreen task={task.data} why={why} />;
  return (
    <Page title={`Review of task ${id}`} under="board" isWide>
      <Await on={{ refusal: task.refusal ?? screen.refusal }}>{() => null}</Await>
    </Page>
  );
}
