import pytest

from sitegen.render.github_markdown import to_html


def html(text):
    return to_html(text, has_ids=True, edit=lambda root: None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"a \| b costs \$5 \<x> in C:\Users", r"<p>a | b costs $5 &lt;x&gt; in C:\Users</p>"),
        ("one\\\ntwo", "<p>one<br />\ntwo</p>"),
        ("one\\\\\ntwo", "<p>one\\\ntwo</p>"),
        ("a <!-- hidden --> b `<!-- kept -->`", "<p>a  b <code>&lt;!-- kept --&gt;</code></p>"),
        ("<!-- first\n\nsecond -->\n\ntext", "<p>text</p>"),
        ("```\n<!-- kept -->\n```", '<pre class="highlight"><code>&lt;!-- kept --&gt;</code></pre>'),
    ],
)
def test_escapes_breaks_and_comments_are_as_on_github(text, expected):
    assert html(text) == expected


def test_an_escaped_pipe_in_a_table_is_a_pipe_in_code_too():
    assert "<td><code>a|b</code></td>\n<td>c|d</td>" in html("| x | y |\n| - | - |\n| `a\\|b` | c\\|d |")


def test_footnotes_are_numbered_as_they_are_used():
    page = html("First[^b], second[^a].\n\n[^a]: Defined first.\n[^b]: Used first.\n")
    assert '<a class="footnote-ref" href="#fn:b">1</a>' in page
    assert page.index("Used first") < page.index("Defined first")
