import { join } from "node:path";
import { profileFormats } from "../report/profile/index.js";
import { dryRun } from "../run/dry-run.js";
import { prepareProfile, takeProfile } from "../run/profile.js";
import { findStudy } from "../study/study-file.js";
import { BadInput } from "../system/errors.js";
import { say } from "../system/task.js";
import { type RunOptions, fieldsOf } from "./study-options.js";
import { interruptibly } from "./terminal.js";

interface ProfileOptions extends RunOptions {
  format: keyof typeof profileFormats;
  code?: string;
}

export async function profile(given: string | undefined, options: ProfileOptions): Promise<void> {
  const { out, hosts, format, code } = options;
  if (hosts !== undefined) throw new BadInput("a profile is of this machine; drop --hosts");
  if (code?.trim() === "") throw new BadInput("--code needs a function's name, or its FILE:LINE");
  const study = findStudy(given, fieldsOf(options));
  if (options.dryRun)
    return console.log(
      (await dryRun(async () => [await prepareProfile(study, true)], out)).join("\n"),
    );
  await interruptibly("the profile", async () => {
    const { profile, folder, shortfall } = await takeProfile(
      await prepareProfile(study),
      out,
      code,
    );
    if (profile) process.stdout.write(profileFormats[format](profile));
    if (folder && shortfall) say(`What was finished is in ${folder}`);
    else if (folder) say(`Report: ${join(folder, "profile.html")}`);
    if (shortfall) throw shortfall;
  });
}
