# RUN: %project && python3 %s
"""Quick fixes, fix-all and suppression."""

import os

from lsp_client import Client, edited, encode, uri
from server_test import expect, fixed_by_command_line, places, read, titled, write

REMOVED = "cuda-migrate-removed-api"
client = Client().start()

(shown,) = client.open("sort.cu")
fix = titled(client.actions("sort.cu", shown["range"]), "Fix: ")
expect((fix["kind"], fix["isPreferred"], fix["diagnostics"]), ("quickfix", True, [shown]))
fixed = client.after("sort.cu", fix)
assert '#include "third_party/cutidy/sort.cuh"' in fixed

# The runtime is copied once the fix is chosen, and only to where a fix has proposed.
assert not os.path.exists("third_party")
elsewhere = {**fix["command"], "arguments": [os.getcwd()]}
assert "error" in client.call("workspace/executeCommand", elsewhere)
expect(client.call("workspace/executeCommand", fix["command"])["result"], None)
assert os.path.exists("third_party/cutidy/sort.cuh")
expect(fixed, fixed_by_command_line("sort.cu"))
expect(client.edit("sort.cu", fixed), [])
first_line = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}
expect(client.actions("sort.cu", first_line), [])
client.stop()

# A single fix that would break the build is not given, however it is asked for.
write("down.h", "struct Down {\n  bool operator()(int a, int b) const { return a > b; }\n};\n")
write("plain.cpp", '#include "down.h"\n')
write("local.cu", """#include "down.h"
#include <thrust/device_ptr.h>
#include <thrust/sort.h>
void use(thrust::device_ptr<int> keys) { thrust::sort(keys, keys + 100, Down()); }
""")
client = Client().start()
(shown,) = client.open("local.cu")
expect([each["title"][:8] for each in client.actions("local.cu", shown["range"])
        if "diagnostics" in each], ["Suppress"])
bulb = titled(client.actions("local.cu", shown["range"], triggerKind=2), ("Fix", "Unsafe fix"))
assert "adds an error to plain.cpp" in client.call("codeAction/resolve", bulb)["error"]["message"]

# The light bulb's fix gets its edit when it is chosen, unless its finding has gone.
(shown,) = client.open("wait.cpp")
bulb = titled(client.actions("wait.cpp", shown["range"], triggerKind=2), "Fix: ")
assert "edit" not in bulb
expect(client.after("wait.cpp", bulb), read("wait.cpp").replace("Thread", "Device"))
client.edit("wait.cpp", "")
assert "has changed" in client.call("codeAction/resolve", bulb)["error"]["message"]
client.stop()

# Fix-all leaves out the unsafe fixes, and keeps wide characters and line endings.
UNCHECKED = "--checks=cuda-api-unchecked"
text = read("wait.cpp").replace("}", "  /* é😀 */ cudaThreadExit();\n  cudaSetDevice(0);\n}")
write("many.cpp", text.replace("\n", "\r\n"))
wanted = fixed_by_command_line("many.cpp", UNCHECKED)
client = Client([UNCHECKED]).start()
unchecked = client.open("many.cpp")[-1]
menu = client.actions("many.cpp", unchecked["range"])
expect(titled(menu, "Unsafe fix: ")["isPreferred"], False)
assert "check(cudaSetDevice(0));\r\n" in client.after("many.cpp", titled(menu, "Unsafe fix: "))
assert "edit" not in titled(menu, "Apply all")
expect(client.after("many.cpp", titled(menu, "Apply all")), wanted)

# A save right after a keystroke gets the fixes for the new text.
client.write(client.edit_message("many.cpp", "// new\r\n" + read("many.cpp")))
(on_save,) = client.actions("many.cpp", only=["source.fixAll"], triggerKind=2)
expect(on_save["kind"], "source.fixAll.cutidy")
expect(client.after("many.cpp", on_save), "// new\r\n" + wanted)
client.edit("many.cpp", wanted)
expect(client.actions("many.cpp", only=["source.fixAll"]), [])
client.stop()

client = Client().start()
client.open("wait.cpp")
CALL = "cudaThreadSynchronize();"
for before, after in [
    (CALL, f"{CALL} // NOLINT({REMOVED})"),
    (f"{CALL} // why", f"{CALL} // why // NOLINT({REMOVED})"),
    (f"{CALL} // NOLINT(other)", f"{CALL} // NOLINT({REMOVED}, other)"),
    (f'{CALL} auto s = R"(\n)";', f'/* NOLINT({REMOVED}) */ {CALL} auto s = R"(\n)";'),
    (f"{CALL} \\\n int n;", f"/* NOLINT({REMOVED}) */ {CALL} \\\n int n;"),
]:
    expect(places(client.edit("wait.cpp", read("wait.cpp").replace(CALL, before))), [(4, REMOVED)])
    silenced = client.after("wait.cpp", titled(client.actions("wait.cpp"), "Suppress"))
    expect(silenced, read("wait.cpp").replace(CALL, after))
    expect(client.edit("wait.cpp", silenced), [])
client.stop()

# Fixes follow the project's style.
write(".clang-format", "SpaceBeforeParens: Always\n")
client = Client().start()
client.open("wait.cpp")
for title in ("Fix: ", "Apply all"):
    action = titled(client.actions("wait.cpp"), title)
    assert "cudaDeviceSynchronize ();" in client.after("wait.cpp", action)
client.stop()
os.remove(".clang-format")

# An editor with no versioned edits, which knows actions only as commands.
client = Client().start(capabilities={})
client.open("wait.cpp")
for title in ("Fix: ", "Apply all"):
    command = titled(client.actions("wait.cpp"), title)
    expect(sorted(command), ["arguments", "command", "title"])
    client.write(encode("workspace/executeCommand", command, id="run"))
    request = client.wait(lambda message: message.get("method") == "workspace/applyEdit")
    edits = request["params"]["edit"]["changes"][uri("wait.cpp")]
    expect(edited(read("wait.cpp"), edits), read("wait.cpp").replace("Thread", "Device"))
client.stop()
