import { MINUTE } from "../../base/time.ts";
import { request } from "./api.ts";

/** A plain link could not send the token. The type keeps a browser from ever showing the file as a page of ours. */
export async function download(path: string, name: string): Promise<string> {
  const response = await request(path);
  const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE);
  return `${name} is downloaded.`;
}
