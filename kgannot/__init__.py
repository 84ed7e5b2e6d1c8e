"""Training data for named-entity recognition and text categorization, from a knowledge graph and Wikipedia.

The library calls are in `kgannot.api`.
"""

__version__ = "0.1.0"
