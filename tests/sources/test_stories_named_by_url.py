"""Which page is which story, with a story list and without one."""

import pytest
from exports import rows, write

import newsrec

SITE = "https://example.com"
STORY = f"{SITE}/news/big-story"
SPELLINGS = [
    STORY,
    f"{STORY}/?utm_source=x&fbclid=1#top",
    f"{STORY}?unheard_of=1",
    f"{STORY}?email=ann@example.com&token=SECRET#access_token=SECRET",
    f"{STORY}?t=SECRET0a1b2c3d4e5f6a7b8",
    f"{STORY}?k=SECRET1&mkt_tok=SECRET&ip=203.0.113.7",
    f"{STORY}#comment-17",
    f"{STORY}#main-content",
    f"{STORY}/amp/",
    f"{STORY}.amp",
    f"{STORY}?outputType=amp",
    "http://WWW.Example.com/amp/news/big%2Dstory",
    "https://amp.example.com/news/big-story",
    "https://example-com.cdn.ampproject.org/c/s/example.com/news/big-story/amp?usqp=1",
    "https://www.google.com/amp/s/www.example.com/news/big-story",
]
FORMS = ["/?p={}", "/read-news?nid={}", "/show-story?n={}", "/index.php?option=a&aid={}", "/#/story/{}", "/app#s-{}"]
NO_STORIES = ["/", "/?s=cats", "/news/", "/tag/cats", "/search?q=a", "/reset?token=SECRET", "/da/account/plan"]
NO_STORIES += ["/password-reset/SECRET", "/nulstil?key=SECRET", "/#/login", "/u/ann@example.com"]


@pytest.fixture
def opened(db, tmp_path):
    """Loads a view of each URL, and any stories as (id, URL), and gives each view's story."""

    def load(urls, stories=(), stories_first=False):
        lines = [f"u{number},{url},2024-01-01,Seen" for number, url in enumerate(urls)]
        files = [write(tmp_path / "views.csv", "user_id,url,timestamp,page_title", *lines)]
        if stories:
            files.append(write(tmp_path / "cms.csv", "id,url,title", *(f"{id_},{url},Listed" for id_, url in stories)))
        for file in files[:: -1 if stories_first else 1]:
            load.notes = newsrec.load(file, db=db).notes
        found = dict(rows(db, "select user_id, article_id from events"))
        return [found.get(f"u{number}") for number in range(len(urls))]

    return load


@pytest.mark.parametrize(("stories", "expected"), [([], STORY), ([(7, f"{STORY}?ref=rss&lang=en")], "7")])
def test_one_story_has_one_id_with_nothing_private_in_it(db, opened, stories, expected):
    assert opened(SPELLINGS, stories) == [expected] * len(SPELLINGS)
    assert rows(db, "select count(*), count_if(a::varchar like '%SECRET%') from articles as a") == [(1, 0)]
    assert b"203.0.113" not in db.read_bytes()


def test_with_no_list_stories_told_apart_by_a_parameter_stay_apart(opened):
    urls = [SITE + form.format(number) for form in FORMS for number in (1, 2)]
    urls += [SITE + form.format(name) for form in ("/s?name={}", "/reader#{}") for name in ("cup-final", "new-coach")]
    found = opened([*urls, f"{urls[0]}&utm_medium=x&session=SECRET"])
    assert None not in found and len(set(found)) == len(urls) and found[-1] == f"{SITE}/?p=1"


def test_listed_urls_never_merge_and_their_neighbours_are_no_stories(opened):
    forms = [*FORMS, "/view?source=s{}", "/view.php?sid={}", "/essay#part{}"]
    urls = [SITE + form.format(number) for form in forms for number in (1, 2)] + [STORY, f"{STORY}/amp"]
    unlisted = [SITE + form.format(3) for form in forms]
    found = opened([*urls, *unlisted, urls[2] + "&unheard_of=1"], list(enumerate(urls)))
    assert found == [*map(str, range(len(urls))), *[None] * len(unlisted), "2"]


def test_a_path_that_listed_stories_share_is_none_of_them(opened):
    urls = [f"{STORY}?lang={language}" for language in ("en", "da", "fr")]
    assert opened([*urls, STORY], [(1, urls[0]), (2, urls[1])]) == ["1", "2", None, None]


def test_listed_urls_with_no_ids_never_merge(db, tmp_path, opened):
    urls = [f"{STORY}?ref=a", f"{STORY}?ref=b", f"{STORY}#one", STORY]
    newsrec.load(write(tmp_path / "list.csv", "url,title", *(f"{url},Listed" for url in urls)), db=db)
    assert opened(urls) == urls


def test_with_no_list_fronts_and_account_pages_are_no_stories(db, opened):
    assert opened([STORY, f"{SITE}/news/other-1", *(SITE + path for path in NO_STORIES)])[2:] == [None] * len(
        NO_STORIES
    )
    assert rows(db, "select count(*) from articles") == [(2,)]


@pytest.mark.parametrize("stories_first", [True, False])
def test_with_a_list_a_page_is_no_story_until_a_list_names_it(db, tmp_path, opened, stories_first):
    urls = [STORY, "/news/big-story", f"{SITE}/topics/ai", f"{SITE}/news/other-1?token=SECRET", f"{SITE}/"]
    assert opened(urls, [(7, STORY), (8, "/topics/ai"), (9, "/")], stories_first) == ["7", "7", "8", None, None]
    assert opened.notes[-1].startswith("60.0% of 5 views by URL matched")
    assert f"{SITE}/news/other-1 (1)" in opened.notes[-1]

    newsrec.load(write(tmp_path / "more.csv", "url,section", f"{SITE}/news/other-1,city", f"{STORY},sport"), db=db)
    assert rows(db, "select article_id, title, section from articles where section is not null order by 1") == [
        ("7", "Listed", "sport"),
        (f"{SITE}/news/other-1", "Seen", "city"),
    ]
    assert rows(db, "select count(*) from events") == [(4,)]
    newsrec.unload([tmp_path / "cms.csv", tmp_path / "more.csv"], db=db)
    assert rows(db, "select article_id from events where user_id = 'u0'") == [(STORY,)]


def test_a_row_with_a_url_but_no_id_takes_the_id_that_others_give_it(db, tmp_path):
    lines = [f"u,7,{STORY}?token=SECRET,2024-01-01", f"v,,{STORY}/,2024-01-01", "w,,,2024-01-01"]
    newsrec.load(write(tmp_path / "a.csv", "user_id,article_id,url,timestamp", *lines), db=db)
    assert rows(db, "select user_id, article_id from events") == [("u", "7"), ("v", "7")]
    assert rows(db, "select article_id, url from articles") == [("7", STORY)]


def test_a_page_that_is_no_story_leaves_a_gap_in_its_list(db, tmp_path):
    pages = ["/sport", "/sport/cup-final", "/sport/new-coach"]
    lines = [f"1,u,{page},2024-03-01 10:00,{slot},1,{pages[2]}?key=SECRET" for slot, page in enumerate(pages, 1)]
    header = "impression_id,user_id,url,timestamp,position,clicked,page_article_id"
    newsrec.load(write(tmp_path / "shown.csv", header, *lines), db=db)
    assert rows(
        db, "select article_id, position, list_size, shown_id = group_id, page_article_id from impressions"
    ) == [
        (pages[1], 2, 2, True, pages[2]),
        (pages[2], 3, 2, False, pages[2]),
    ]
