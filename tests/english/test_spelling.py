from hypothesis import given
from hypothesis import strategies as st

from relboot.english.spelling import term, terms_of_lines

PIECES = ["Acme", "B2", " ", ".", ", ", "&", "É", "ß", "Ꭰ", "-", "\n", "\n", "\r\n", "\r", "\u2028", "\t", "\xad"]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_a_whole_list_gives_the_terms_of_its_lines(text):
    assert sorted(terms_of_lines(text)) == sorted(filter(None, map(term, text.splitlines())))
