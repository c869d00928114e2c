"""Real models, which need the extra `embeddings` and a download. They run only with `pytest -m pretrained`."""

import http.server
import subprocess
import sys
import threading
from importlib.util import find_spec

import polars as pl
import pytest
from conftest import ROOT, skip_unless_in_ci

import newsrec

pytestmark = pytest.mark.pretrained

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
STORIES = {
    "tolls": "Lorry tolls to rise next year, says Angela Merkel in Berlin",
    "monkeys": "Monkeys escape from a zoo",
    "charges": "Truck drivers protest against road charges",
}
NEAREST = """
    select b.article_id from story_vectors as a, story_vectors as b where a.article_id = '{}' and a != b
    order by list_inner_product(a.vector, b.vector) desc limit 1
"""


@pytest.fixture(autouse=True)
def stories(db):
    if not find_spec("sentence_transformers"):
        skip_unless_in_ci("the extra `embeddings` is not installed")
    newsrec.load(pl.DataFrame({"article_id": list(STORIES), "title": STORIES.values()}), db=db, language="english")


def test_stories_with_no_word_in_common_are_matched_by_meaning(db, tmp_path):
    assert newsrec.embed(MODEL, db=db, entities=True)["stories"].to_list() == [3, 1]
    assert newsrec.sql(NEAREST.format("tolls"), db=db).item() == "charges"
    newsrec.load(pl.DataFrame({"article_id": ["apes"], "title": ["Baboons on the loose in London"]}), db=db)
    assert newsrec.sql(NEAREST.format("apes"), db=db).item() == "monkeys"
    assert set(newsrec.sql("from story_entities", db=db)["entity"]) == {"angela merkel", "berlin", "london"}

    pl.DataFrame({"user_id": ["u"], "article_id": ["apes"]}).write_csv(tmp_path / "views.csv")
    code = f"import newsrec, sys; newsrec.load({str(tmp_path / 'views.csv')!r}, db={str(db)!r}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert "torch" not in done.stdout.split()


def test_a_folder_serves_and_one_with_no_model_is_refused(db, tmp_path):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(MODEL).save(str(tmp_path / "model"))
    assert newsrec.embed(tmp_path / "model", db=db)["stories"].item() == 3
    with pytest.raises(newsrec.NewsrecError, match="cannot be opened"):
        newsrec.embed(tmp_path, db=db)
    with pytest.raises(newsrec.NewsrecError, match="not trained to tag"):
        newsrec.embed(tagger=tmp_path / "model", db=db)


def test_a_hub_that_is_down_gets_one_message(cli, tmp_path, monkeypatch):
    class Down(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(503)

    with http.server.HTTPServer(("127.0.0.1", 0), Down) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "no models"))
        done = cli("embed")
        hub.shutdown()
    assert done.returncode == 2
    assert ["cannot be reached" in line for line in done.stderr.splitlines()] == [False, True]
