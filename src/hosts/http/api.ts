import type { Usage } from "../../board/model/usage.ts";
import type { Image, LaunchRequest } from "../launch/launcher.ts";

/** One style of chat API. */
export interface Api {
  path: string;
  headers(key: string | undefined): Record<string, string>;
  body(request: LaunchRequest): object;
  /** A field that some servers refuse, and the value to try then. */
  concession: { field: string; value: unknown };
  read(event: unknown): Piece;
  /** The reasons for stopping that leave an answer incomplete. */
  badEnds: string[];
}

/** What one event of the stream says. */
interface Piece {
  model?: string;
  text?: string;
  thinking?: string;
  usage?: Usage;
  /** Why the model has stopped. The usage may still follow. */
  end?: string;
  isLast?: boolean;
}

/** The earlier turns and this one. `picture` is the API's form of an image. */
export function messagesOf(request: LaunchRequest, picture: (image: Image) => object): object[] {
  const asked = ({ prompt, images }: Pick<LaunchRequest, "prompt" | "images">) => ({
    role: "user",
    // A server for text alone may take no list.
    content: images.length > 0 ? [...images.map(picture), { type: "text", text: prompt }] : prompt,
  });
  return [
    ...request.history.flatMap((turn) => [asked(turn), { role: "assistant", content: turn.answer }]),
    asked(request),
  ];
}
