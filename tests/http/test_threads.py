"""The pool for blocking calls."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from api.http.threads import Threads


def in_a_loop(coroutine):
    with ThreadPoolExecutor(1) as apart:  # The browser may keep a loop running in this thread.
        return apart.submit(asyncio.run, coroutine).result(60)


def test_jobs_run_side_by_side_and_an_error_reaches_only_its_caller():
    async def play():
        together = threading.Barrier(3, timeout=30)
        with Threads("test", 3) as threads:
            assert sorted(await asyncio.gather(*(threads.run(together.wait) for _ in range(3)))) == [0, 1, 2]
            with pytest.raises(ZeroDivisionError):
                await threads.run(lambda: 1 // 0)
            with pytest.raises(RuntimeError):
                await threads.run(iter(()).__next__)
            return set(await asyncio.gather(*(threads.run(threading.get_ident) for _ in range(50))))

    assert 1 <= len(in_a_loop(play())) <= 3


def test_a_job_under_way_ends_before_the_pool_does_and_one_given_up_never_starts():
    async def play():
        began, go, done = threading.Event(), threading.Event(), []
        with Threads("test", 1) as threads:
            running = threads.run(lambda: (began.set(), go.wait(30), done.append("running")))
            waiting = threads.run(lambda: done.append("waiting"))
            began.wait(30)
            running.cancel()
            waiting.cancel()
            go.set()
        return done

    assert in_a_loop(play()) == ["running"]


def test_a_job_goes_to_the_thread_that_was_busy_last():
    async def play():
        together = threading.Barrier(3, timeout=30)
        with Threads("test", 3) as threads:
            await asyncio.gather(*(threads.run(together.wait) for _ in range(3)))
            return {await threads.run(threading.get_ident) for _ in range(20)}

    assert len(in_a_loop(play())) == 1


def test_a_job_that_waits_for_a_thread_is_cancelled_when_the_pool_ends():
    async def play():
        done = []
        with Threads("test", 1) as threads:
            running, waiting = (threads.run(partial(done.append, each)) for each in ("running", "waiting"))
        await running
        return done, waiting.cancelled()

    assert in_a_loop(play()) == (["running"], True)


def test_a_thread_that_cannot_start_fails_only_its_own_job(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    async def play():
        with Threads("test", 1) as threads:
            with monkeypatch.context() as patched:
                patched.setattr(threading.Thread, "start", refuse)
                with pytest.raises(RuntimeError, match="can't start"):
                    threads.run(lambda: "never")
            return await threads.run(lambda: "again")

    assert in_a_loop(play()) == "again"
