#!/usr/bin/env python
# -*- coding: latin-1 -*-
import triton
import triton.language as tl
# Écrit par André


@triton.jit
def kernel(out):
  tl.store(out, 5)  # ± nothing


def cases(t):
  yield t.case("kernel", kernel, (1,), out=t.blank("I32", 1))
