"""A cell that is tried again is running, whatever became of its last try."""

import pytest

from server import completion, error


@pytest.mark.slow
def test_a_retry_is_not_reported_as_failed(space, server):
    space.write_run()
    server.respond = lambda request: error(401, "no such key")
    space.build(fails=True)
    [stats] = space.results.glob(".logs/*.stats.json")
    assert "failed" in stats.read_text()

    seen = []
    server.respond = lambda request: seen.append(stats.exists()) or completion("observe")
    space.build()
    assert set(seen) == {False}
