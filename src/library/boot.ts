import { load } from "../bytecode/load.ts";
import type * as Api from "./index.ts";

export const { openBoard, ask, run, fanout, race } = load(LIBRARY_MODULE) as typeof Api;
