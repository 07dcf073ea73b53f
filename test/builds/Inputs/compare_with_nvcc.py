"""Holds cutidy's reading of nvcc's options against nvcc's own account of them.

compare_with_nvcc.py commands FILE   each line's macros and include path, against --dryrun
compare_with_nvcc.py table FILE      the option table, against --help
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

# Set by the compatibility header or by cutidy alone, or claims about nvcc's own front end.
UNCOMPARED = re.compile(
    r"__CUDACC__|__NVCC__|__CUTIDY_.*|__CUDACC_VER_BUILD__|__NVCC_DIAG.*|__CUDACC_DEVICE_ATOMIC.*"
)


def output(command: list[str]) -> str:
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return done.stdout + done.stderr


def meaning(words: list[str]) -> tuple[dict[str, str], list[str]]:
    """The macros, and the include folders that lie in the working directory."""
    macros: dict[str, str] = {}
    folders: dict[str, list[Path]] = {"-I": [], "-isystem": []}
    rest = iter(words)
    for word in rest:
        found = re.fullmatch(r"(-D|-U|-I|-isystem)(.*)", word)
        if not found:
            continue
        option, value = found[1], found[2] or next(rest)
        name, has_value, definition = value.partition("=")
        if option in folders:
            folders[option].append(Path(value).resolve())
        elif option == "-U":
            macros.pop(name, None)
        elif not UNCOMPARED.fullmatch(name):
            macros[name] = definition if has_value else "1"
    own = [f"{o} {f}" for o, fs in folders.items() for f in fs if f.is_relative_to(Path.cwd())]
    return macros, own


def compare_commands(lines: list[str]) -> int:
    for line in lines:
        flags = shlex.split(line)
        steps = output(["nvcc", "--dryrun", "-c", "a.cu", *flags]).splitlines()
        host_pass = next(s for s in steps if " -E " in s and "-D__CUDA_ARCH__=" not in s)
        theirs = meaning(shlex.split(host_pass))
        ours = meaning(shlex.split(output(["cutidy", "--print-clang-args", "a.cu", "--", *flags])))
        if ours != theirs:
            sys.exit(f"{line}\n  nvcc:   {theirs}\n  cutidy: {ours}")
    return len(lines)


def compare_table(lines: list[str]) -> int:
    rows = re.findall(r'NVCC_OPTION\("(.+?)", "(.+?)", (\w+)', "\n".join(lines))
    table = {name: (short, arity != "None") for name, short, arity in rows}
    listed = re.findall(r"(?m)^--(\S+) *(.*?) *\(-(\S+)\) *$", output(["nvcc", "--help"]))
    # A later nvcc may have more options; an unknown one is skipped, which is harmless.
    known = [(name, value, short) for name, value, short in listed if name in table]
    for name, value, short in known:
        if table[name] != (short, bool(value)):
            sys.exit(f"--{name}: nvcc has -{short} {value}, the table {table[name]}")
    return len(known)


if __name__ == "__main__":
    compare = {"commands": compare_commands, "table": compare_table}[sys.argv[1]]
    print(compare(Path(sys.argv[2]).read_text().splitlines()), "agree")
