import type { DoctorRequest } from "../../features/install/doctor.ts";
import { command } from "../command.ts";
import type { TextOptions } from "../text-option.ts";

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
  command<TextOptions>({
    name: "redact",
    summary: "Erase a secret from the board, its history and its logs, for good",
    examples: ["redact --text-file leaked-key.txt", "redact --text-file -"],
    // It has no --text, which would put the secret into the shell's history and the list of processes.
    define: (redact) => redact.requiredOption("--text-file <path>", "the text, of 8 to 16,000 characters; - is stdin"),
    run: async (call) => (await import("../redact.ts")).runRedact(call),
  }),
];
