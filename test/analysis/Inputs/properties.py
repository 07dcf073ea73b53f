"""properties.py FOLDER SEED...: lints random programs, each in four equivalent forms."""

import collections
import json
import pathlib
import random
import re
import subprocess
import sys

# Each is a series of statements over the same variables, and the check that it must set off.
ALLOCATE = "cudaMalloc(&dev, count * sizeof(int));"
UPLOAD = "cudaMemcpy(dev, host, count * sizeof(int), cudaMemcpyHostToDevice);"
LAUNCH = "kernel<<<(count + 63) / 64, 64>>>(dev, count);"
FREE = "cudaFree(dev);"
EPISODES = [
    (None, [ALLOCATE, UPLOAD, LAUNCH, FREE]),
    (None, ["if (flag) " + ALLOCATE, "if (!flag) dev = host;", "if (!flag) count += dev[0];"]),
    (None, [ALLOCATE, "other = dev;", "dev = host;", "cudaFree(other);"]),
    (None, ["cudaMallocHost(&dev, count * sizeof(int));", "dev[0] = 1;", "cudaFreeHost(dev);"]),
    ("cuda-device-pointer-on-host", [ALLOCATE, "other = dev + 1;", "host[0] = other[0];", FREE]),
    ("cuda-bad-free", [ALLOCATE, "other = dev;", FREE, "cudaFree(other);"]),
    ("cuda-bad-free", [ALLOCATE, FREE, LAUNCH]),
    ("cuda-pointer-overwrite", [ALLOCATE, "dev = host;"]),
    ("cuda-size-mismatch", ["cudaMalloc(&dev, count);", UPLOAD, FREE]),
    ("cuda-memcpy-direction", [ALLOCATE, UPLOAD.replace("HostToDevice", "DeviceToHost"), FREE]),
    ("cuda-launch-config", [ALLOCATE, "count = 2048;", "kernel<<<1, count>>>(dev, count);", FREE]),
    ("cuda-host-pointer-on-device", ["dev = host;", LAUNCH]),
    ("cuda-missing-sync", ["cudaMallocManaged(&dev, 4 * count);", LAUNCH, "host[0] = dev[0];"]),
]
NOISE = [
    "if (count > 7) host[1] = 2;",
    "for (int at = 0; at < count; ++at) host[at] = at;",
    "host[2] = flag ? 1 : 2;",
]
KERNEL = """__global__ void kernel(int *dev, int count) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) dev[at] = at;
}
"""
PARAMETERS = "int *&dev, int *&other, int *&host, int &count, bool &flag"


def make_functions(rng):
    functions = []
    for check, statements in rng.sample(EPISODES, 8):
        statements = list(statements)
        for _ in range(rng.randrange(3)):
            statements.insert(rng.randrange(len(statements) + 1), rng.choice(NOISE))
        functions.append((check, statements))
    return functions


def write_out(functions, moves=lambda: False):
    text = KERNEL
    for index, (_, statements) in enumerate(functions):
        body = ["int *dev = nullptr, *other = nullptr, *host = new int[count];"]
        for number, statement in enumerate(statements):
            if moves():
                helper = f"helper{index}_{number}"
                text += f"static void {helper}({PARAMETERS}) {{\n  {statement}\n}}\n"
                statement = f"{helper}(dev, other, host, count, flag);"
            body.append(statement)
        text += f"void function{index}(int count, bool flag) {{\n  " + "\n  ".join(body) + "\n}\n"
    return text


def rename(text, rng):
    # The new names are misleading on purpose.
    old = ["dev", "other", "host", "count", "flag", "kernel"]
    new = rng.sample(["h_data", "d_data", "bytes", "on_gpu", "host_ptr", "device_ptr"], len(old))
    names = dict(zip(old, new))
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def reformat(text, rng):
    gaps = [" ", "  ", "\n", "\t", " /* note */ "]
    return re.sub(r"[ \n]+|(?<=[(,])", lambda _: rng.choice(gaps), text) + "\n"


def cutidy(*arguments):
    done = subprocess.run(["cutidy", *arguments], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def main():
    folder = pathlib.Path(sys.argv[1])
    expected = collections.Counter()
    for seed in sys.argv[2:]:
        rng = random.Random(int(seed))
        functions = make_functions(rng)
        plain = write_out(functions)
        forms = {
            "plain": plain,
            "renamed": rename(plain, rng),
            "reformatted": reformat(plain, rng),
            "moved": write_out(functions, lambda: rng.random() < 0.5),
        }
        for form, text in forms.items():
            name = f"{seed}-{form}.cu"
            (folder / name).write_text(text)
            expected.update((name, check) for check, _ in functions if check)

    findings = json.loads(cutidy("--format=json", str(folder)))["findings"]
    found = collections.Counter(
        (pathlib.Path(each["file"]).name, each["check"]) for each in findings
    )
    assert found == expected, f"missed {expected - found}, not expected {found - expected}"

    def fix():
        cutidy("--fix", "--unsafe-fixes", str(folder))
        return {path.name: path.read_text() for path in folder.glob("*.cu")}

    before = {path.name: path.read_text() for path in folder.glob("*.cu")}
    once = fix()
    assert once != before, "nothing was fixed"
    assert fix() == once, "a second --fix changed something"


main()
