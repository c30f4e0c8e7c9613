"""What Triton offers to host code."""
