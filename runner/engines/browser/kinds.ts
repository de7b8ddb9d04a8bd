// How each browser is given its profile, and kept to our server.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { mergeSwitches } from "../../study/switches.js";

/** Stands among Chromium's switches, and is for the server. */
export const isolatePages = "--spectax-isolate-pages";

export interface Place {
  profile: string;
  port: number;
  /** The host names that are served. A star stands for any start. */
  sites: string[];
  v8Flags: string[];
}

export function preferenceIn(flag: string): { name: string; value: string } | undefined {
  const [, name, value = "true"] = /^--([\w-]+\.[\w.-]+)(?:=(.*))?$/s.exec(flag) ?? [];
  return name === undefined ? undefined : { name, value };
}

function chromium(flags: string[], { profile, port, sites, v8Flags }: Place): string[] {
  // Cross-origin isolation needs a secure context, so every arm has one.
  const secure = sites.map((site) => (site.startsWith("*") ? site : `http://${site}`));
  return mergeSwitches([
    ["the arm", flags.filter((flag) => flag !== isolatePages)],
    [
      "spectax",
      [
        `--user-data-dir=${profile}`,
        `--host-resolver-rules=MAP *:80 127.0.0.1:${port}, MAP * ~NOTFOUND`,
        `--unsafely-treat-insecure-origin-as-secure=${secure.join(",")}`,
        ...v8Flags.map((flag) => `--js-flags=${flag}`),
      ],
    ],
  ]);
}

/** Our server is its proxy, and refuses all that is not ours. */
function firefox(flags: string[], { profile, port }: Place): string[] {
  const network = [
    "--network.proxy.type=1",
    ...["http", "ssl"].flatMap((scheme) => [
      `--network.proxy.${scheme}=127.0.0.1`,
      `--network.proxy.${scheme}_port=${port}`,
    ]),
    "--network.proxy.allow_hijacking_localhost=true",
    "--network.proxy.allow_bypass=false",
    "--network.proxy.failover_direct=false",
    "--network.dns.disabled=true",
    "--network.connectivity-service.enabled=false",
    "--network.captive-portal-service.enabled=false",
  ];
  const lines = [...flags, ...network].flatMap((flag) => {
    const { name, value = "" } = preferenceIn(flag) ?? {};
    const literal = /^(true|false|-?\d+)$/i.test(value)
      ? value.toLowerCase()
      : JSON.stringify(value);
    return name === undefined ? [] : `user_pref("${name}", ${literal});\n`;
  });
  writeFileSync(join(profile, "user.js"), lines.join(""));
  return [...flags.filter((flag) => !preferenceIn(flag)), "--profile", profile];
}

/** Each returns the browser's whole list of arguments, but for the page to open. */
export const kinds = { chromium, firefox };
