import { closeSync, readSync } from "node:fs";
import { noteFault } from "../../base/faults.ts";
import { SECOND } from "../../base/time.ts";
import { REPLACES_OPEN_FILES } from "../../platform/facts.ts";
import { openPlainFile, READ } from "../../system/files.ts";
import type { Bytes } from "./layout.ts";

/** Up to this size, one read is quicker than several. */
const SMALL_BYTES = 128 * 1024;

export function readBytes(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

export function inMemory(bytes: Buffer): Bytes {
  return { size: bytes.length, read: (start, end) => bytes.subarray(start, end) };
}

/**
 * The file as it is now, even once another has replaced it. With `onDemand`, a large one stays open for as long as a
 * command takes. A process that lives longer then reads all of it, so that nothing can spoil its copy.
 */
export function bytesOf(path: string, { onDemand = false } = {}): Bytes {
  const { fd, stats } = openPlainFile(path, READ);
  const { size } = stats;
  const readAll = () => {
    try {
      return inMemory(readBytes(fd, 0, size));
    } finally {
      closeSync(fd);
    }
  };
  if (!onDemand || size <= SMALL_BYTES || !REPLACES_OPEN_FILES) return readAll();

  let room = Buffer.alloc(0);
  let file: Bytes = {
    size,
    read(start, end, briefly) {
      if (!briefly) return readBytes(fd, start, end - start);
      if (room.length < end - start) room = Buffer.allocUnsafeSlow(2 * (end - start));
      return room.subarray(0, readSync(fd, room, 0, end - start, start));
    },
  };
  let isOpen = true;
  // Every page then counts as damaged, and is taken from the journal.
  const giveUp = () => {
    [file, isOpen] = [inMemory(Buffer.alloc(0)), false];
  };
  const timer = setTimeout(() => {
    giveUp();
    try {
      file = readAll();
    } catch (error) {
      noteFault(`reading ${path}`, error);
    }
  }, SECOND).unref();
  return {
    size,
    read: (start, end, briefly) => file.read(start, end, briefly),
    leaveOnDisk() {
      clearTimeout(timer);
      return () => {
        if (isOpen) closeSync(fd);
        giveUp();
      };
    },
  };
}
