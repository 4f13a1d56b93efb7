import { beforeEach } from "vitest";
import { isLeftOut } from "./brief.js";

beforeEach(({ task, skip }) => skip(isLeftOut(task.fullTestName)));
