from ledger.domain.memo import Memo


def test_what_is_asked_for_again_and_again_outlasts_a_stream_of_others_and_they_do_not():
    memo, computed = Memo(most=4), []

    def ask(key):
        assert memo.get(key, lambda: computed.append(key) or [key]) == [key]

    for other in (*range(20), 0):
        ask("common")
        ask(other)
    assert computed == ["common", *range(20), 0]
