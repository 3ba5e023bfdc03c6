"""The parts of a count on other processes."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
import transmat
from distributed import Client, LocalCluster, WorkerPlugin


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (("kings", 3), {}),
        (("kings", 16), {}),
        (("kings", 16), {"k": "max", "mod": 10**6}),
        (("dominoes", 12, 2), {"k": "each", "holes": [(1, 1)]}),
        (("kings", 16), {"k": "each", "mod": 101}),
        (("dominoes", 64), {"boundary": "torus"}),
    ],
)
def test_a_process_pool_gives_the_local_answer(arguments, options):
    with ProcessPoolExecutor(2) as pool:
        assert transmat.count(*arguments, executor=pool, **options) == transmat.count(*arguments, **options)


def test_a_part_past_the_limits_is_refused_before_any_is_sent():
    closed = ThreadPoolExecutor()
    closed.shutdown()
    with pytest.raises(transmat.LimitError):
        transmat.count("kings", 40, executor=closed, max_time=0.1)


@pytest.mark.parametrize(("parts_that_fit", "workers"), [(1.5, 64), (2.5, 64), (1000, 3)])
def test_the_parts_that_a_pool_runs_at_once_fit_the_memory_together(monkeypatch, parts_that_fit, workers):
    # A part of this count takes little more than any process does.
    memory = int(parts_that_fit * transmat.explain("kings", 3).bytes)
    monkeypatch.setattr(transmat._spread, "usable_memory", lambda: memory)
    futures, loads = [], []

    class Watched(ProcessPoolExecutor):
        def submit(self, function, problem, options, *arguments):
            loads.append(options[2] * (1 + sum(not future.done() for future in futures)))
            futures.append(threads.submit(function, problem, options, *arguments))
            return futures[-1]

    with ThreadPoolExecutor(workers) as threads, Watched(workers) as pool:
        assert transmat.count("kings", 16, executor=pool) == transmat.count("kings", 16)
    assert len(loads) > 3 and max(loads) <= memory


def test_an_interrupt_stops_the_parts_on_a_thread_pool():
    class Interrupted(ThreadPoolExecutor):
        def submit(self, *arguments):
            self.part = super().submit(*arguments)
            while not self.part.running():
                time.sleep(0.001)
            raise KeyboardInterrupt

    with Interrupted(1) as executor, pytest.raises(KeyboardInterrupt):
        # A part would take minutes.
        transmat.count("kings", 20, 10**7, mod=101, method="sweep", max_time=None, executor=executor)
    assert "cancelled" in str(executor.part.exception())


def test_a_wrong_part_is_caught():
    class Faulty(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            return super().submit(lambda: (0, [1]) if arguments[-1] == 2 else function(*arguments))

    with Faulty() as executor, pytest.raises(transmat.DisagreementError):
        transmat.count("kings", 16, executor=executor)


def test_the_manuals_script_runs_where_workers_import_it_again(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
    example = manual.split("```python")[-1].split("```")[0]
    script = tmp_path / "example.py"
    script.write_text(f"import multiprocessing\nmultiprocessing.set_start_method('spawn', force=True)\n{example}")
    assert int(subprocess.check_output([sys.executable, script])) == transmat.count("kings", 16)


def test_a_dask_worker_keeps_to_its_own_limit(tmp_path):
    options = {"n_workers": 1, "threads_per_worker": 4, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(local_directory=tmp_path, memory_limit="500MB", **options) as cluster, Client(cluster) as client:
        assert transmat.count("kings", 16, executor=client.get_executor()) == transmat.count("kings", 16)
        # A part takes about 400 MB, which the machine has and the worker's thread has not.
        with pytest.raises(transmat.LimitError, match="memory limit"):
            transmat.count("kings", 38, executor=client.get_executor())


class DieOnce(WorkerPlugin):
    """Kills the first worker that starts on a second part."""

    def __init__(self, marker):
        self.marker, self.started = marker, 0

    def transition(self, key, start, finish, **_):
        self.started += finish == "executing"
        if self.started == 2 and not self.marker.exists():
            self.marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)


def test_dask_survives_a_killed_worker(tmp_path):
    expected, marker = transmat.count("kings", 20), tmp_path / "killed"
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(local_directory=tmp_path, **options) as cluster, Client(cluster) as client:
        assert transmat.count("kings", 16, executor=client.get_executor()) == transmat.count("kings", 16)
        client.register_plugin(DieOnce(marker))
        assert transmat.count("kings", 20, executor=client.get_executor()) == expected
    assert marker.exists()
