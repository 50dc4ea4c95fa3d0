"""Drag a point, and the package refits: in a notebook, or in the reader's browser."""

from kernelcourse.playgrounds.playground import Playground

__all__ = ["Playground"]
