import pytest

from newsrec import NewsrecError
from newsrec.sources.id_lists import read_ids


@pytest.mark.parametrize(
    "text",
    [
        "007\n-12\n",
        '\ufeff"007"\r\n\r\n -12 \r\n',
        "007,\n-12,\n",
        "# Exported today\n007\n-12\n",
        "Our subscribers\n\nUser ID\n007\n-12\n",
        "sep=;\nuser_id\n007\n-12\n",
        "email;Reader\na@example.com;007\nb@example.com;-12\n",
    ],
)
def test_a_list_of_ids_is_read_however_it_was_saved(tmp_path, text):
    (tmp_path / "ids.csv").write_bytes(text.encode())
    assert read_ids(tmp_path / "ids.csv", "user_id") == ["007", "-12"]


def test_two_columns_need_a_header(tmp_path):
    (tmp_path / "ids.csv").write_text("007,ann\n-12,bo\n")
    with pytest.raises(NewsrecError, match="a column named user_id"):
        read_ids(tmp_path / "ids.csv", "user_id")
