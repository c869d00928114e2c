"""Made-up stories: strings of topic words that nobody could take for news."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

# (section, topic): its words, the commonest first.
TOPICS = {
    ("politics", "elections"): "ballot campaign poll voter coalition debate turnout manifesto candidate recount",
    ("politics", "courts"): "appeal verdict judge ruling trial jury lawsuit evidence sentence witness",
    ("business", "markets"): "shares bond inflation profit merger currency dividend forecast investor rally",
    ("business", "housing"): "rent mortgage landlord builder zoning tenant auction apartment deposit suburb",
    ("sport", "football"): "striker league transfer penalty derby keeper stadium coach referee goal",
    ("sport", "cycling"): "sprint peloton climb stage helmet jersey velodrome breakaway saddle descent",
    ("science", "space"): "orbit rocket telescope comet lander galaxy satellite eclipse asteroid launch",
    ("science", "climate"): "drought glacier emissions flood heatwave carbon turbine forest storm coastline",
    ("culture", "film"): "premiere director sequel festival screenplay cinema trailer studio casting award",
    ("culture", "music"): "album concert orchestra chorus guitar tour vinyl ballad opera drummer",
    ("living", "food"): "recipe bakery harvest noodle kitchen spice cheese menu orchard soup",
    ("living", "health"): "vaccine clinic sleep exercise nurse allergy therapy diet surgery pharmacy",
}
COMMON_WORDS = "plan report record review guide warning surprise delay return deal question change"


def describe(topics: NDArray[np.int64], rng: np.random.Generator) -> pl.DataFrame:
    """The title, abstract, section, tags and source of a story on each of these topics."""
    count = len(topics)
    vocabulary = np.array([words.split() for words in TOPICS.values()])

    def topic_words(n: int) -> NDArray[np.str_]:
        # Without repeats, and the commoner words more often.
        order = np.argsort(rng.exponential(np.arange(1, vocabulary.shape[1] + 1), (count, vocabulary.shape[1])))
        return vocabulary[topics[:, None], order[:, :n]]

    def joined(*words: NDArray[np.str_], separator: str = " ") -> pl.Series:
        return pl.DataFrame(np.column_stack(words)).select(pl.concat_str(pl.all(), separator=separator)).to_series()

    common = rng.choice(COMMON_WORDS.split(), (count, 3))
    subject = topic_words(3)
    section, topic = np.array(list(TOPICS))[topics].T
    return pl.DataFrame(
        {
            "title": "Simulated: " + joined(subject, common[:, 0]),
            "abstract": joined(topic_words(6), common[:, 1:]),
            "section": section,
            "tags": joined(topic, subject[:, 0], separator="|"),
            "source": np.where(rng.random(count) < 0.2, "wire", np.char.add(topic, " desk")),
        }
    )
