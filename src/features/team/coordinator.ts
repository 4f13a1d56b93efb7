import { badInput } from "../../base/input.ts";
import { act, type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";

export interface Coordination {
  project: string | null;
  coordinator: string | null;
}

/** Shows who hands out this project's work, after setting or clearing that if asked. It is a label, and grants nothing. */
export async function whoCoordinates(
  context: Context,
  request: { name?: string; clear?: boolean },
): Promise<Coordination> {
  if (request.name !== undefined && request.clear) {
    throw badInput("A coordinator cannot be both set and cleared.", "Leave out the name, or do not ask to clear.");
  }
  const name = request.name === undefined ? null : checkRecipient(request.name, context);
  const current = (): Coordination => {
    const { board, project } = callerViewOf(context);
    return { project, coordinator: board.coordinators.get(project ?? "") ?? null };
  };
  if (name === null && !request.clear) await noteRead(context);
  else {
    await act(context, ({ project }) => ({
      events: current().coordinator === name ? [] : [{ type: "coordinator.set" as const, project, name }],
    }));
  }
  return current();
}
