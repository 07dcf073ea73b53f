import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

/** A bare name is left for the system to look up on PATH. */
export function resolveProgram(setting: string, folder: string | undefined): string {
  if (setting.startsWith("~/")) {
    return join(homedir(), setting.slice(2));
  }
  return setting.includes("/") ? resolve(folder ?? ".", setting) : setting || "cutidy";
}

/** Why the server would not start, in words for the user; or undefined if it would. */
export async function whyUnusable(
  program: string,
  serverArguments: string[],
  folder: string | undefined,
): Promise<string | undefined> {
  const options = { cwd: folder, timeout: 30_000 };
  try {
    // At --help it ends, having checked the options that come before.
    const flags = serverArguments.indexOf("--");
    const own = flags < 0 ? serverArguments : serverArguments.slice(0, flags);
    const command = ["server", ...own, "--help"];
    const { stdout } = await promisify(execFile)(program, command, options);
    return stdout.includes("cutidy server") ? undefined : `"${program}" is not cutidy.`;
  } catch (error) {
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr?: string };
    if (code === "ENOENT") {
      return `The program "${program}" was not found. Install cutidy, or set cutidy.path to it.`;
    }
    return `"${program} server" does not start: ${stderr?.trim() || message}`;
  }
}
