"""What the server's tests share, beyond the client."""

import json
import subprocess
from pathlib import Path

from lsp_client import offset


def read(path):
    return Path(path).read_bytes().decode()


def write(path, text):
    """In one step, since the server may look at any moment."""
    Path(path).parent.mkdir(exist_ok=True)
    Path(path + ".new").write_bytes(text.encode())
    Path(path + ".new").replace(path)


def expect(actual, wanted):
    assert actual == wanted, f"\nactual: {actual!r}\nwanted: {wanted!r}"


def places(diagnostics):
    """Each as its line, from 1, and its check."""
    return [(each["range"]["start"]["line"] + 1, each["code"]) for each in diagnostics]


def covered(text, span):
    return text[offset(text, span["start"]):offset(text, span["end"])]


def titled(actions, start):
    (action,) = [each for each in actions if each["title"].startswith(start)]
    return action


def fixed_by_command_line(path, *options):
    original = read(path)
    subprocess.run(["cutidy", "--fix", *options, path], stdout=subprocess.DEVNULL)
    fixed = read(path)
    write(path, original)
    assert fixed != original
    return fixed


def findings_of_command_line(*arguments):
    run = subprocess.run(["cutidy", "--format=json", *arguments], stdout=subprocess.PIPE)
    return json.loads(run.stdout)["findings"]
