// Each system's own program for notifications. The text is always an argument or input, and never part of a script.
import { release } from "node:os";
import { join } from "node:path";
import { SYSTEM } from "./facts.ts";

export interface Notification {
  title: string;
  message: string;
}

export interface Notifier {
  /** Names to look for on PATH, or paths. The first that exists is meant. */
  programs: [string, ...string[]];
  args: string[];
  input?: string;
}

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

/** Only Windows PowerShell, and not PowerShell 7, can load the types of toasts. */
const POWERSHELL = "System32/WindowsPowerShell/v1.0/powershell.exe";
/** Windows drops the toasts of a program that is not in the Start menu, so they come in PowerShell's name. */
const SENDER = "{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe";
/** One line with no double quote, which a command line would not pass on as it is. */
const TOAST = [
  "$ErrorActionPreference = 'Stop'; try {",
  "$null = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime];",
  "$null = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom, ContentType = WindowsRuntime];",
  "$xml = [Windows.Data.Xml.Dom.XmlDocument]::new(); $xml.LoadXml([Console]::In.ReadToEnd());",
  `$notifier = [Windows.UI.Notifications.ToastNotificationManager]::CreateToastNotifier('${SENDER}');`,
  "if ([string]$notifier.Setting -like 'Disabled*') { throw 'notifications are switched off in Windows' };",
  "$notifier.Show([Windows.UI.Notifications.ToastNotification]::new($xml))",
  "} catch { [Console]::Error.WriteLine($_.Exception.Message); exit 1 }",
].join(" ");

/** In the order in which to try them. */
export function notifiersFor({ title, message }: Notification): Notifier[] {
  const notifySend: Notifier = { programs: ["notify-send"], args: [title, message] };
  const toast = (...programs: Notifier["programs"]): Notifier => ({
    programs,
    args: ["-NoProfile", "-NonInteractive", "-Command", TOAST],
    input: `<toast><visual><binding template="ToastGeneric">${xmlText(title)}${xmlText(message)}</binding></visual></toast>`,
  });
  switch (desktop()) {
    case "macos":
      return [
        { programs: ["/usr/bin/osascript"], args: [...APPLESCRIPT.flatMap((line) => ["-e", line]), title, message] },
      ];
    case "windows":
      return [toast(join(process.env.SystemRoot ?? "C:\\Windows", POWERSHELL))];
    case "wsl":
      return [notifySend, toast("powershell.exe", `/mnt/c/Windows/${POWERSHELL}`)];
    case "freedesktop":
      return [notifySend];
  }
}

/** In ASCII, since PowerShell reads its input in the console's code page. */
function xmlText(text: string): string {
  const allowed = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
  return `<text>${allowed.replace(/[^\w ]/gu, (character) => `&#${character.codePointAt(0)};`)}</text>`;
}

/** Whose desktop shows notifications. WSL can reach that of Windows, and seldom has one of its own. */
export function desktop(): "macos" | "windows" | "wsl" | "freedesktop" {
  if (SYSTEM === "darwin") return "macos";
  if (SYSTEM === "win32") return "windows";
  return /microsoft/i.test(release()) ? "wsl" : "freedesktop";
}
