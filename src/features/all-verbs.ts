import type { Verb } from "../verbs/verb.ts";
import { ATTACH_VERBS } from "./attach/verbs.ts";
import { BACKLOG_VERBS } from "./backlog/verbs.ts";
import { CARE_VERBS } from "./care/verbs.ts";
import { CONSTITUTION_VERBS } from "./constitution/verbs.ts";
import { DELIVERY_VERBS } from "./delivery/verbs.ts";
import { ENDPOINT_VERBS } from "./endpoints/verbs.ts";
import { GUIDANCE_VERBS } from "./guidance/verbs.ts";
import { HISTORY_VERBS } from "./history/verbs.ts";
import { INBOX_VERBS } from "./inbox/verbs.ts";
import { INSTALL_VERBS } from "./install/verbs.ts";
import { LANDING_VERBS } from "./landing/verbs.ts";
import { LIMIT_VERBS } from "./limits/verbs.ts";
import { NEED_VERBS } from "./needs/verbs.ts";
import { NOTE_VERBS } from "./notes/verbs.ts";
import { PAUSE_VERBS } from "./pauses/verbs.ts";
import { REMOTE_VERBS } from "./remote/verbs.ts";
import { REPORT_VERBS } from "./report/verbs.ts";
import { REQUEST_VERBS } from "./requests/verbs.ts";
import { RESERVATION_VERBS } from "./reservations/verbs.ts";
import { ASK_VERBS } from "./runs/ask-verbs.ts";
import { RUN_VERBS } from "./runs/verbs.ts";
import { SNAPSHOT_VERBS } from "./snapshots/verbs.ts";
import { TASK_READING_VERBS } from "./tasks/reading-verbs.ts";
import { taskVerbs } from "./tasks/verbs.ts";
import { TEAM_VERBS } from "./team/verbs.ts";
import { TRANSFER_VERBS } from "./transfer/verbs.ts";
import { TRUST_VERBS } from "./trust/verbs.ts";
import { WORKFLOW_FILE_VERBS } from "./workflows/file-verbs.ts";
import { WORKFLOW_VERBS } from "./workflows/verbs.ts";

/** Every face is made from this list. Within a heading of the help, commands come in its order. */
export const VERBS: Verb[] = [
  ...taskVerbs(),
  ...BACKLOG_VERBS,
  ...RESERVATION_VERBS,
  ...INBOX_VERBS,
  ...TASK_READING_VERBS,
  ...ASK_VERBS,
  ...RUN_VERBS,
  ...REQUEST_VERBS,
  ...ATTACH_VERBS,
  ...LANDING_VERBS,
  ...TEAM_VERBS,
  ...DELIVERY_VERBS,
  ...NEED_VERBS,
  ...REPORT_VERBS,
  ...SNAPSHOT_VERBS,
  ...ENDPOINT_VERBS,
  ...TRUST_VERBS,
  ...LIMIT_VERBS,
  ...PAUSE_VERBS,
  ...WORKFLOW_VERBS,
  ...WORKFLOW_FILE_VERBS,
  ...GUIDANCE_VERBS,
  ...CONSTITUTION_VERBS,
  ...HISTORY_VERBS,
  ...NOTE_VERBS,
  ...TRANSFER_VERBS,
  ...REMOTE_VERBS,
  ...INSTALL_VERBS,
  ...CARE_VERBS,
];
