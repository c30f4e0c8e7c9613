"""Runs the random kernels that a test saved under Triton, on a GPU, and compares with the interpreter's results.

Usage: second_opinion.py FOLDER/*.py
"""

import collections
import importlib.util
import sys
from pathlib import Path

import torch
import triton
from safetensors import safe_open
from safetensors.torch import load_file

OPTIONS = ("num_warps", "num_stages")


def differences(path):
    specification = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)

    before = path.with_suffix(".in.safetensors")
    with safe_open(before, "pt") as file:
        settings = file.metadata()
    arrays = load_file(before, "cuda")
    grid = tuple(int(length) for length in settings["grid"].split(","))
    numbers = {name: int(settings[name]) for name in settings.keys() & {*module.made_up.arg_names, *OPTIONS}}
    module.made_up[grid](**arrays, **numbers)

    def comparable(array):
        return array.cpu().double() if array.is_floating_point() else array.cpu().view(torch.uint8)

    expected = load_file(path.with_suffix(".out.safetensors"))
    return [name for name in arrays if not torch.equal(comparable(arrays[name]), comparable(expected[name]))]


def main():
    triton.set_allocator(lambda size, *_: torch.empty(size, dtype=torch.int8, device="cuda"))
    counts = collections.Counter()
    for path in map(Path, sys.argv[1:]):
        try:
            wrong = differences(path)
            verdict, reason = ("differs", " ".join(wrong)) if wrong else ("agrees", "")
        except Exception as error:  # Triton's passes fail with errors of many classes.
            verdict, reason = "fails", str(error.__cause__ or error).strip().rpartition("\n")[2]
        print(path.stem, verdict, reason, flush=True)
        counts[verdict] += 1
        torch.cuda.synchronize()  # After a bad address, nothing more can run.
    print(dict(counts))
    return 1 if counts["differs"] else 0


if __name__ == "__main__":
    sys.exit(main())
