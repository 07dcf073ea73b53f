# RUN: %project && python3 %s
"""Findings in unsaved text, their notes, their help, and their columns."""

from lsp_client import Client, uri
from server_test import covered, expect, findings_of_command_line, places, read, write

REMOVED = "cuda-migrate-removed-api"
client = Client().start()

(shown,) = client.open("sort.cu")
(printed,) = findings_of_command_line("sort.cu")
expect(
    (shown["source"], shown["severity"], shown["code"], shown["message"]),
    ("cutidy", 2, "cuda-thrust-raw-pointer", printed["message"]),
)
expect(shown["range"]["start"], {"line": 6, "character": printed["column"] - 1})
history = shown["relatedInformation"]
expect([note["message"] for note in history], [note["message"] for note in printed["notes"]])
expect(history[0]["location"]["uri"], uri("sort.cu"))
assert "cudaMalloc" in covered(read("sort.cu"), history[0]["location"]["range"])

# The buffer counts, and not the disk.
text = read("wait.cpp")
expect(places(client.open("wait.cpp")), [(4, REMOVED)])
expect(client.edit("wait.cpp", text.replace("Thread", "Device")), [])
expect(places(client.edit("wait.cpp", "\n" + text)), [(5, REMOVED)])
expect(places(client.open("never saved é.cpp", text)), [(4, REMOVED)])

# Columns are UTF-16 units: é is two bytes and one unit, and 😀 is four bytes and two.
wide = text.replace("  cudaThread", "  /* é😀 */ cudaThread").replace("\n", "\r\n")
(shown,) = client.edit("wait.cpp", wide)
expect(shown["range"]["start"], {"line": 3, "character": 12})
expect(covered(wide, shown["range"]), "cudaThreadSynchronize")


def hover(character):
    position = {"line": 3, "character": character}
    params = {"textDocument": {"uri": uri("wait.cpp")}, "position": position}
    return client.call("textDocument/hover", params)["result"]


assert hover(12)["contents"]["value"].startswith(f"**{REMOVED}**: Finds"), hover(12)
expect(hover(11), None)

# Half-typed code is said to be so, and its findings still show.
notice, finding = client.edit("wait.cpp", text.replace("}", "  int n = cou\n}"))
expect(places([notice, finding]), [(5, "cutidy-unread-file"), (4, REMOVED)])
assert "only partly read" in notice["message"] and "'cou'" in notice["message"], notice
for length in range(0, len(text), 7):
    client.edit("wait.cpp", text[:length])
expect(places(client.edit("wait.cpp", text)), [(4, REMOVED)])

# With no database, an unsaved #include gets its folder.
write("include/limit.h", "constexpr int limit = 4;\n")
including = '#include "limit.h"\n' + text + "int most = limit;\n"
expect(places(client.edit("wait.cpp", including)), [(5, REMOVED)])

# C++ with no CUDA in it is left to other servers, even if it is broken.
expect(client.open("plain.cpp", "int broken = ;\n"), [])
expect(client.open("plain.h", "int broken = ;\n"), [])

expect(client.close("wait.cpp"), [])
client.stop()

# An editor that cannot show related locations gets them in the message.
client = Client().start(capabilities={})
(shown,) = client.open("sort.cu")
assert "relatedInformation" not in shown and "\nsort.cu:5: " in shown["message"], shown
client.stop()
