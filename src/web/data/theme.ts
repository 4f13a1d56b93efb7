import { Cell, storedCell } from "./cell.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const chosen = storedCell("localStorage", "theme");

export const theme = new Cell("");

function systemTheme(): string {
  return system.matches ? "dark" : "light";
}

function apply(): void {
  document.documentElement.dataset.theme = chosen.value;
  theme.set(chosen.value || systemTheme());
}

/** Going back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const other = theme.value === "dark" ? "light" : "dark";
  chosen.set(other === systemTheme() ? "" : other);
}

system.addEventListener("change", apply);
chosen.listen(apply);
apply();
