import pytest

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.errors import UsageError
from brinkgym_envs.core.yaml_file import MOST_BYTES, Value, YamlFile


class Sample(Data):
    words: tuple[str, ...] = ()
    count: int = 0
    anything: Value = None


@pytest.fixture
def read(tmp_path):
    def write_and_read(content):
        path = tmp_path / "f.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return YamlFile(path).read(Sample)

    return write_and_read


def test_text_stays_as_it_was_typed(read):
    typed = ["no", "off", "2027-01-02", "007", "1.10", "1e3", "12:30", "true", "42", "東京"]
    assert list(read(f"words: [{', '.join(typed)}]").words) == typed


def test_a_free_value_is_a_number_only_if_nothing_is_lost(read):
    sample = read("anything: [42, -1.5, True, null, '42', 007, 1.10, no, 2027-01-02, .inf]")
    assert sample.anything == [
        42,
        -1.5,
        True,
        None,
        "42",
        "007",
        "1.10",
        "no",
        "2027-01-02",
        ".inf",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(read, encoding):
    sample = read("words:\r\n  - |\r\n    é\r\n    b\r\ncount: 3\r\n".encode(encoding))
    assert (sample.words, sample.count) == (("é\nb\n",), 3)


def test_aliases_and_merges_work(read):
    sample = read("anything:\n  - &a {x: 1, y: 2}\n  - {y: 3, <<: *a}")
    assert sample.anything == [{"x": 1, "y": 2}, {"x": 1, "y": 3}]


LAUGHS = "anything:\n  - &a0 [x, x]\n" + "".join(
    f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("count: 1\ncount: 2", "line 2: the key 'count' is given twice"),
        ("count: 1\nword: [a]", "line 2: word: unknown key. Did you mean 'words'?"),
        ("\ncount: many", "line 2: count: Input should be a valid integer"),
        ("words: a", "line 1: words: expected a list"),
        ("- a", "line 1: expected keys and values"),
        ("words:\n\t- a", "line 2: this is not valid YAML"),
        ("count: 1\n---\ncount: 2", "line 2: this is not valid YAML: expected a single document"),
        ("anything: *a", "line 1: this is not valid YAML: found undefined alias"),
        ("anything: !!python/object/apply:print [1]", "line 1: tags are not supported"),
        ("count: 1\nwords: [caf\xe9 au lait]".encode("cp1252"), "line 2: .*UTF-8"),
        ("# nothing", "is empty"),
        ("anything: " + "[" * 5000, "deeper than the limit"),
        ("anything: &a [*a]", "deeper than the limit"),
        (LAUGHS, "aliases expanded"),
        ("#" * (MOST_BYTES + 1), "larger than the limit"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_an_error_gives_the_file_the_line_and_the_cause(read, content, complaint):
    with pytest.raises(UsageError, match=f"f.yaml.*{complaint}"):
        read(content)
