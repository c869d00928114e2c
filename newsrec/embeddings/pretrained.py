"""Running pretrained models. This is the one module that imports the extra `embeddings`, or uses the network."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.limits import limits
from newsrec.progress import step

BATCH = 32  # texts that go through a model together
LEAST_CERTAINTY = 0.8  # of an entity

Model = Callable[[list[str]], pl.Series]  # gives a list for each text


def _encoder(name: str, **options: Any) -> Model:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, **options)
    return lambda texts: pl.Series(model.encode(texts, batch_size=BATCH, show_progress_bar=False)).arr.to_list()


def _tagger(name: str, **options: Any) -> Model:
    from transformers import AutoModelForTokenClassification, AutoTokenizer, pipeline

    network, loaded = AutoModelForTokenClassification.from_pretrained(name, output_loading_info=True, **options)
    if loaded["missing_keys"]:  # they would be filled at random
        raise ValueError("It was not trained to tag words.")
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    tag = pipeline("token-classification", network, tokenizer=tokenizer, aggregation_strategy="first")

    def entities(texts: list[str]) -> pl.Series:
        names = [
            [text[span["start"] : span["end"]] for span in spans if span["score"] >= LEAST_CERTAINTY]
            for text, spans in zip(texts, tag(texts, batch_size=BATCH), strict=True)
        ]
        return pl.Series(names, dtype=pl.List(pl.String))

    return entities


@dataclass(frozen=True)
class Purpose:
    name: str
    default_model: str  # for many languages
    english_model: str  # the default if all stories are in English
    table: str  # that holds the results
    column: str
    wanted: str  # SQL for the rows of `story_contents` that the model should read
    build: Callable[..., Model]

    def load(self, model: str) -> Model:
        """A copy that is on this machine already is used without asking the hub."""
        if not find_spec("sentence_transformers"):
            raise NewsrecError("A pretrained model needs PyTorch: install newsrec with its `embeddings` extra.")
        if Path(model).is_absolute() and not Path(model).is_dir():
            raise NewsrecError(f"There is no model folder {model}.")
        with step(f"Opening the model {model}"), _reported(model, "cannot be opened"):
            import torch

            torch.set_num_threads(limits.threads)
            run = None
            if not Path(model).is_absolute():
                with suppress(Exception):
                    run = self.build(model, local_files_only=True)
                if run is None:
                    _ask_hub(model)
            run = run or self.build(model)

        def guarded(texts: list[str]) -> pl.Series:
            with _reported(model, "failed"):
                return run(texts)

        return guarded


_MINI_LM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TAGGERS = "Davlan/bert-base-multilingual-cased-ner-hrl", "dslim/bert-base-NER"
VECTORS = Purpose("vectors", _MINI_LM, _MINI_LM, "embeddings", "vector", "true", _encoder)
ENTITIES = Purpose("entities", *_TAGGERS, "tagged_texts", "entities", "entities is null", _tagger)


def _ask_hub(model: str) -> None:
    """Fail at once if the model cannot be had. A download would try each of its files again for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        get_hf_file_metadata(hf_hub_url(model, "config.json"))
    except Exception as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        if type(error).__name__.endswith("EntryNotFoundError"):
            return  # the model is there, without that file
        why = "does not offer it" if status in (401, 403, 404) else "cannot be reached"
        raise NewsrecError(
            f"The model {model} is not on this machine, and the Hugging Face Hub {why}. "
            "Check its name and the connection, or give a folder that holds it."
        ) from error


@contextmanager
def _reported(model: str, what: str) -> Iterator[None]:
    """Keep the libraries' own logs off the screen, and turn any error of theirs into one message."""
    try:
        from transformers.utils.logging import disable_progress_bar, set_verbosity_error

        disable_progress_bar()
        set_verbosity_error()
        for library in ("huggingface_hub", "sentence_transformers"):
            logging.getLogger(library).setLevel(logging.ERROR)
        yield
    except NewsrecError:
        raise
    except Exception as error:
        raise NewsrecError(f"The model {model} {what}. {str(error).strip().partition(chr(10))[0]}") from error
