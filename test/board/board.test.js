import { expect, test } from "vitest";
import { emptyBoard, exportBoard, importBoard } from "../../src/board/model/board.ts";

test.for(["nextId", "tasks", "unread", "agents", "sessions", "projects", "runs", "chains"])(
  "JSON without %s is not taken for a board",
  (field) => {
    const json = exportBoard(emptyBoard());
    expect(exportBoard(importBoard(json))).toEqual(json);
    expect(() => importBoard({ ...json, [field]: undefined })).toThrow(TypeError);
  },
);
