"""The parts of the text pipeline that SQL cannot do: languages, stems and dense vectors. The rest is in sql/text."""

from newsrec.text.upkeep import extend_words, fit_vectors, fit_words, keep_fitted_text, place_stories

__all__ = ["extend_words", "fit_vectors", "fit_words", "keep_fitted_text", "place_stories"]
