import { load } from "../load.ts";
import type * as Api from "./api.d.ts";

export const { openBoard, ask, run, fanout, race } = load("./library.js") as typeof Api;
