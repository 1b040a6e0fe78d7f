import json
import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

import pandas
import pytest
from dask.distributed import Client

import grundy


def test_records_go_into_pandas_as_they_are():
    frame = pandas.DataFrame(grundy.sweep("0.1?7", to=1000))
    assert frame.rule.tolist() == [f"0.1{digit}7" for digit in range(8)]
    assert frame.set_index("rule").loc["0.137", ["status", "period"]].tolist() == ["proved", 34]


def test_the_manuals_recipes_read_records_as_they_were_written(repository, tmp_path):
    records = grundy.sweep(["0.1E3", "0.137"], to=50)
    records[0]["max_at"] = records[1]["max_at"] = 38_757_172
    written = pandas.DataFrame(records)
    written.to_csv(tmp_path / "sweep.csv", index=False)
    (tmp_path / "sweep.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    recipes = (repository / "docs/formats.md").read_text().split("```python\n")[1].split("```")[0]
    exec(recipes.replace('"sweep.', f'"{tmp_path.as_posix()}/sweep.'), names := {})
    columns = ["rule", "standard", "max_at"]
    for frame in names["from_csv"], names["from_json"]:
        assert frame[columns].to_dict("records") == written[columns].to_dict("records")


def test_each_kind_of_family_gives_its_rules_in_order(tmp_path):
    def rules(family, **keywords):
        return [record["rule"] for record in grundy.sweep(family, to=100, **keywords)]

    (path := tmp_path / "rules.txt").write_text("\ufeff# Two games\r\nKayles\r\n.137\r\n", "utf-8")
    assert rules(path) == rules(f"@{path}") == rules(iter(["Kayles", ".137"])) == ["0.77", "0.137"]
    assert rules("subsets:4", size=2) == ["sub:1,4", "sub:2,4", "sub:3,4"]
    assert rules("sub:a,b,a+b", max=3) == ["sub:1,2,3", "sub:1,3,4", "sub:2,3,5"]
    assert rules(["0.07", "0.137", "0.77"], distinct=True) == ["0.07", "0.77"]
    assert rules([]) == []


def test_each_question_has_its_records():
    good, bad = grundy.sweep(["sub:4,6,11,14", "0.9z"], to=1000, outcomes=True)
    assert (good["period"], bad["rule"], bad["status"]) == (17, "0.9z", "error")
    assert grundy.sweep("0.77", to=200, misere=True)[0]["order"] == 40


@pytest.mark.parametrize(
    "make", [ThreadPoolExecutor, lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))]
)
def test_any_executor_gives_the_same_results(make, certificate_file):
    with make() as executor:
        for tasks in (1, 7, 1000):
            assert grundy.sweep("0.??", 500, executor=executor, tasks=tasks) == grundy.sweep("0.??", 500)
        assert grundy.sweep([], 500, executor=executor) == []
        assert grundy.verify(certificate_file, executor=executor) == grundy.verify(certificate_file)


def test_a_fault_that_only_one_task_meets_is_reported(long_certificate, tmp_path):
    fields = json.loads(long_certificate.read_text())
    values = fields["waypoints"][0]["values"]
    values[0] = next(value for value in values[2::2] if value != values[0])
    (path := tmp_path / "forged.json").write_text(json.dumps(fields))
    with ThreadPoolExecutor(2) as executor, pytest.raises(ValueError, match=r"^rejected:"):
        grundy.verify(path, executor=executor)


class Saboteur(Executor):
    """Dask's executor, but when so many tasks are done, one of its two workers is killed."""

    def __init__(self, client, after):
        self.executor, self.after = client.get_executor(), after
        self.victim = min(client.run(os.getpid).values())
        self.futures, self.unfinished, self.lock = [], 0, threading.Lock()

    def submit(self, task):
        self.futures.append(future := self.executor.submit(task))
        future.add_done_callback(self.count)
        return future

    def count(self, _):
        with self.lock:
            self.after -= 1
            if self.after == 0:
                os.kill(self.victim, signal.SIGKILL)
                self.unfinished = sum(not future.done() for future in self.futures)


def dask_client(folder, **cluster):
    addresses = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    local = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": addresses}
    return Client(local_directory=folder, threads_per_worker=1, **local, **cluster)


@pytest.fixture
def client(tmp_path):
    with dask_client(tmp_path, n_workers=2) as client:
        yield client


def test_a_sweep_on_dask_reads_a_file_that_has_changed(client, tmp_path):
    path, executor = tmp_path / "set.txt", client.get_executor()
    for member in range(2, 12):
        path.write_text(f"{member}\n")
        assert grundy.sweep([f"sub:@{path}"], 100, executor=executor)[0]["period"] == 2 * member


def test_a_game_too_large_for_a_dask_worker_gives_an_error_record(tmp_path):
    with dask_client(tmp_path, n_workers=1, memory_limit="300MB") as client:
        worker = client.run(os.getpid)
        records = grundy.sweep(["0.77", "sub:primes"], 3 * 10**8, executor=client.get_executor())
        assert [record["status"] for record in records] == ["proved", "error"]
        assert client.run(os.getpid) == worker


def test_a_sweep_on_dask_survives_a_killed_worker(client):
    executor = Saboteur(client, after=30)
    records = grundy.sweep("0.???", to=10_000, executor=executor, tasks=61)
    assert executor.unfinished > 0
    assert executor.victim not in client.run(os.getpid).values()
    assert records == grundy.sweep("0.???", to=10_000)


def test_a_check_on_dask_survives_a_killed_worker(client, long_certificate):
    executor = Saboteur(client, after=1)
    verified = grundy.verify(long_certificate, executor=executor)
    assert executor.unfinished > 0
    assert verified.segments == len(executor.futures) > 2
    assert "83" in verified.claim
