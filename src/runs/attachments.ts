import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { decodeText, mostBytesOnDisk } from "../base/decode.ts";
import { messageOf, systemCodeOf } from "../base/errors.ts";
import { MAX_TEXT_BYTES } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Attachments } from "../board/model/run.ts";
import type { Image } from "../hosts/launch/launcher.ts";
import { CREATE, isPlainFolder, READ, uniqueId, withPlainFile } from "../system/files.ts";
import { makeRunFolder, runsFolder } from "./process/run-files.ts";
import { badOption } from "./rights/refusal.ts";

export const MAX_ATTACHMENTS = 20;
/** The lowest limit among the providers. */
export const MAX_IMAGE_BYTES = 5 * 1024 * 1024;
const TEXT = "text/plain";
const IMAGE_TYPES = new Map([
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".gif", "image/gif"],
  [".webp", "image/webp"],
]);

export type Attachment = Image;

/** Read by the asker, with its own rights: a courier must not open a path that the journal names. */
export function readAttachments(paths: string[], piped?: string): Attachment[] {
  if (piped?.includes("\0")) throw badOption("Standard input is not text.", "Attach a file, or name it in the prompt.");
  const input = piped === undefined ? [] : [{ name: "stdin", mediaType: TEXT, data: Buffer.from(piped) }];
  if (paths.length + input.length > MAX_ATTACHMENTS) {
    throw badOption(`The limit is ${MAX_ATTACHMENTS} attachments.`, "Name them in the prompt.");
  }
  const files = paths.map((path) => {
    const refuse = (problem: string, next = "Name its path in the prompt instead.") =>
      badOption(`The attachment ${quoted(path, 200)} ${problem}.`, next);
    const mediaType = IMAGE_TYPES.get(extname(path).toLowerCase()) ?? TEXT;
    let data: Buffer | undefined;
    try {
      const stats = statSync(path);
      if (stats.isFile() && stats.size <= mostBytesOnDisk(limitOf(mediaType))) data = readFileSync(path);
    } catch (error) {
      throw refuse(`cannot be read (${systemCodeOf(error) ?? messageOf(error)})`, "Check its path.");
    }
    const tooLarge = () => refuse("is not a file of at most 512 KiB, or 5 MiB for an image");
    if (!data) throw tooLarge();
    if (mediaType === TEXT) {
      const notText = (problem: string) =>
        refuse(
          `${problem}, nor is it a PNG, JPEG, GIF or WebP image`,
          "Save it as one, or name its path in the prompt.",
        );
      data = Buffer.from(decodeText(data, notText));
    }
    if (data.length > limitOf(mediaType)) throw tooLarge();
    return { name: basename(path), mediaType, data };
  });
  return [...files, ...input];
}

export function describeAttachments(files: Attachment[]): Attachments | undefined {
  if (files.length === 0) return undefined;
  return { folder: `attached-${uniqueId()}`, files: files.map(({ name, mediaType }) => ({ name, mediaType })) };
}

export function storeAttachments(files: Attachment[], { folder }: Attachments, dataFolder: string): void {
  mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
  const path = makeRunFolder(dataFolder, folder);
  for (const [index, { data }] of files.entries()) {
    withPlainFile(join(path, String(index)), CREATE, (fd) => writeFileSync(fd, data, { flush: true }));
  }
}

/** Undefined unless it is one of ours. */
export function attachmentFolder({ folder }: Attachments, dataFolder: string): string | undefined {
  const path = join(runsFolder(dataFolder), folder);
  return /^attached-\w+$/.test(folder) && [runsFolder(dataFolder), path].every(isPlainFolder) ? path : undefined;
}

export function loadAttachments(attachments: Attachments | undefined, dataFolder: string): Attachment[] {
  if (!attachments) return [];
  const folder = attachmentFolder(attachments, dataFolder);
  if (!folder) throw new Error("its attachments have gone");
  return attachments.files.slice(0, MAX_ATTACHMENTS).map(({ name, mediaType }, index) => {
    const data = withPlainFile(join(folder, String(index)), READ, (fd, { size }) => {
      if (size > limitOf(mediaType)) throw new Error("an attachment is over its limit");
      return readFileSync(fd);
    });
    const extension = [...IMAGE_TYPES].find(([, type]) => type === mediaType)?.[0];
    // Launchers write an image to a file of its name.
    return extension ? { name: `image-${index + 1}${extension}`, mediaType, data } : { name, mediaType: TEXT, data };
  });
}

export function isImagePath(path: string): boolean {
  return IMAGE_TYPES.has(extname(path).toLowerCase());
}

export function isImage({ mediaType }: Attachment): boolean {
  return mediaType !== TEXT;
}

function limitOf(mediaType: string): number {
  return mediaType === TEXT ? MAX_TEXT_BYTES : MAX_IMAGE_BYTES;
}
