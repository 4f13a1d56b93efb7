import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleMinus,
  CirclePause,
  CircleQuestionMark,
  CircleSlash,
  CircleX,
  Contrast,
  Eye,
  Flame,
  GitMerge,
  OctagonAlert,
  RotateCcw,
  Undo2,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Shape } from "../../results/named.ts";
import { labelOf } from "./format.ts";

export type Tone = "gray" | "blue" | "amber" | "violet" | "green" | "red";
export type Icon = typeof Circle;

/** The states of tasks, steps and runs. */
const LOOKS = new Map<string, [Icon, Tone]>([
  ["pending", [Circle, "gray"]],
  ["queued", [CircleDashed, "gray"]],
  ["waiting", [CircleDashed, "gray"]],
  ["working", [Contrast, "blue"]],
  ["running", [Contrast, "blue"]],
  ["checking", [Contrast, "violet"]],
  ["landing", [Contrast, "green"]],
  ["suspended", [CircleMinus, "amber"]],
  ["input_required", [CircleQuestionMark, "amber"]],
  ["review_requested", [Eye, "violet"]],
  ["changes_requested", [RotateCcw, "amber"]],
  ["completed", [CircleCheck, "green"]],
  ["failed", [CircleX, "red"]],
  ["lost", [CircleX, "red"]],
  ["canceled", [CircleSlash, "gray"]],
  ["skipped", [CircleMinus, "gray"]],
  ["paused", [CirclePause, "amber"]],
  ["held", [CirclePause, "amber"]],
  ["ready_to_land", [GitMerge, "green"]],
  ["undone", [Undo2, "gray"]],
  ["asking", [CircleQuestionMark, "amber"]],
]);

export function lookOf(status: string): [Icon, Tone] {
  return LOOKS.get(status) ?? [CircleDot, "gray"];
}

export function StatusIcon({ status, isLabelled }: { status: string; isLabelled?: boolean }) {
  const [Icon, tone] = lookOf(status);
  const name = isLabelled ? ({ role: "img", "aria-label": labelOf(status) } as const) : {};
  return <Icon class="toned" data-tone={tone} {...name} />;
}

export function Badge({
  tone = "gray",
  icon: Icon,
  children,
}: {
  tone?: Tone;
  icon?: Icon;
  children: ComponentChildren;
}) {
  return (
    <span class="badge" data-tone={tone}>
      {Icon && <Icon />}
      <span class="clip">{children}</span>
    </span>
  );
}

export function Status({ of }: { of: string }) {
  const [icon, tone] = lookOf(of);
  return (
    <Badge tone={tone} icon={icon}>
      {labelOf(of)}
    </Badge>
  );
}

/** What a task's status leaves unsaid, if anything. */
export function Condition({ of: { condition, asking } }: { of: Pick<Shape<"TaskSummary">, "condition" | "asking"> }) {
  if (asking)
    return (
      <Badge tone="amber" icon={CircleQuestionMark}>
        Asks for a permission
      </Badge>
    );
  if (condition === "excused")
    return (
      <Badge tone="red" icon={CircleX}>
        Failed, optional
      </Badge>
    );
  return condition ? <Status of={condition} /> : null;
}

/** Nothing for the normal one. */
export function Priority({ of }: { of: string }) {
  if (of === "normal") return null;
  return (
    <Badge tone={of === "blocker" ? "red" : "amber"} icon={of === "blocker" ? OctagonAlert : Flame}>
      {labelOf(of)}
    </Badge>
  );
}
