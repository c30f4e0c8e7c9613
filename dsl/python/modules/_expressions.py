"""What an expression on the command line may use."""

import math
from math import inf, nan

import triton
import triton.language as tl
from triton import cdiv, next_power_of_2

__all__ = ["cdiv", "inf", "math", "nan", "next_power_of_2", "tl", "triton"]
