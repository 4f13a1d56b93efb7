import type { DoctorRequest } from "../../operations/doctor.ts";
import { command } from "../command.ts";

export const CARE_COMMANDS = [
  command<DoctorRequest>({
    name: "doctor",
    summary: "Check that the board and each host really work, and say how to fix what does not",
    examples: ["doctor", "doctor --strict --json", "doctor --live"],
    define: (doctor) =>
      doctor
        .option("--strict", "exit with 1 on a warning too")
        .option("--live", "also make one small, paid call to each host's model, and show a notification"),
    run: async ({ options }) => (await import("../doctor.ts")).runDoctor(options),
  }),
];
