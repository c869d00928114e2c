"""The parts of the text pipeline that SQL cannot do: languages, stems and dense vectors. The rest is in sql/text."""

from newsrec.text.upkeep import fit_vectors, fit_words

__all__ = ["fit_vectors", "fit_words"]
