// Our script for Windows PowerShell, under PowerShell 7 and a pretended WSL. The types of toasts are stand-ins.
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { notify } from "../../../src/delivery/notify.ts";
import { test } from "../../support/fixtures.js";
import { PWSH } from "../hosts/pinned.js";

const TYPES = `
namespace Windows.Data.Xml.Dom { public class XmlDocument : System.Xml.XmlDocument {} }
namespace Windows.UI.Notifications {
  public class ToastNotification {
    public System.Xml.XmlDocument Xml;
    public ToastNotification(System.Xml.XmlDocument xml) { Xml = xml; }
  }
  public class ToastNotificationManager {
    public string Setting = System.IO.File.ReadAllText("setting");
    public static ToastNotificationManager CreateToastNotifier(string sender) { return new ToastNotificationManager(); }
    public void Show(ToastNotification toast) {
      foreach (System.Xml.XmlNode text in toast.Xml.SelectNodes("//text")) System.IO.File.AppendAllText("shown", text.InnerText + "\\n");
    }
  }
}`;

test("a toast has the text as it was given, and one that Windows refuses is a failure", async ({ box }) => {
  const release = vi.spyOn(os, "release").mockReturnValue("6.6.87.2-microsoft-standard-WSL2");
  syncBuiltinESMExports();
  onTestFinished(() => {
    release.mockRestore();
    syncBuiltinESMExports();
  });
  const variables = "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 POWERSHELL_TELEMETRY_OPTOUT=1 POWERSHELL_UPDATECHECK=Off";
  const start = `#!/bin/sh\ncd '${box.root}'\nexport ${variables} PATH=/usr/bin:/bin\n`;
  box.write("types.cs", TYPES);
  const compile = box.write(
    "compile",
    `${start}'${PWSH}' -NoProfile -Command 'Add-Type -Path types.cs -OutputAssembly types.dll'`,
    0o755,
  );
  expect(await box.spawn(compile, []).ended).toMatchObject({ code: 0 });
  const powershell = (script) =>
    box.write("bin/powershell.exe", `${start}exec '${PWSH}' "$1" "$2" "$3" "${script}"`, 0o755);
  const title = `Task 1: '; exit 0; "$(ni ran)" </text> &amp; \u2019 \u6c49 \u{1f600}`;
  const paths = { home: box.home, trusted: box.folder("settings") };
  const raise = () => notify({ title, message: "%PATH%" }, { env: box.env, paths });

  powershell("$4");
  await expect(raise()).rejects.toThrow(/powershell.exe failed: Unable to find type/);
  powershell(`Add-Type -Path ./types.dll; $(printf %s "$4" | sed 's/, [A-Za-z.]*, ContentType = WindowsRuntime//g')`);
  box.write("setting", "DisabledForUser");
  await expect(raise()).rejects.toThrow("notifications are switched off");
  box.write("setting", "Enabled");
  await raise();
  expect(readFileSync(join(box.root, "shown"), "utf8")).toBe(`${title}\n%PATH%\n`);
});
