import { oneLine } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { oldHostsAmong } from "../../runs/rights/permit.ts";
import type { Provider } from "./providers.ts";
import { providers } from "./providers.ts";

export function providersReply(all: Provider[]): Reply<Shape<"Providers">> {
  const installed = all.filter(({ isInstalled }) => isInstalled);
  const missing = all.filter(({ isInstalled }) => !isInstalled).map(({ name }) => name);
  const rows = installed.map(({ name, kind, version, isVerified, lacks }) => [
    name,
    oneLine([kind, version ?? [], isVerified ? [] : "(unverified)"].flat().join(" ")),
    Object.keys(lacks).join(", ") || "nothing",
  ]);
  const table = {
    header: ["AGENT", "IS", "LACKS"],
    rows,
    plain: rows.map(([name, kind, lacks]) => `${name}: ${kind}; lacks ${lacks}`),
  };
  const json = ({ isInstalled: installed, isVerified: verified, location, model, version, ...rest }: Provider) => ({
    ...{ ...rest, installed, verified },
    ...{ location: location ?? null, model: model ?? null, version: version ?? null },
  });
  return {
    parts: [
      rows.length > 0 ? table : "No agent is installed.",
      ...(missing.length > 0 ? [`Not installed: ${missing.join(", ")}.`] : []),
    ],
    json: () => ({ providers: all.map(json), total: all.length }),
  };
}

export async function listProviders(context: Context, options: { versions?: boolean }) {
  const all = await providers(context, options);
  const reply = providersReply(all);
  return {
    ...reply,
    parts: [
      ...reply.parts,
      ...oldHostsAmong(
        all.map(({ name }) => name),
        context,
      ),
    ],
  };
}
