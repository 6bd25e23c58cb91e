"""No block of code in the manual escapes the tests."""

from snippets import SNIPPETS, written_in

TESTED = {"cmake", "console", "cpp", "cuda", "python", "sh"}


def test_every_block_names_a_language_that_is_tested():
    languages = TESTED | {"matlab", "text"}
    assert [str(each) for each in SNIPPETS if each.language not in languages] == []
    assert {each.language for each in written_in(*TESTED)} == TESTED


def test_the_jobs_pages_quote_their_programs():
    loose = written_in("cpp", "cuda", "python")
    assert [str(each) for each in loose if each.page.startswith("docs/jobs/")] == []
