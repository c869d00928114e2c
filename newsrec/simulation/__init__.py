"""A seeded, made-up news site, for the demo, tests and timings. It says nothing about accuracy on real readers."""

from newsrec.simulation.site import Site

__all__ = ["Site"]
