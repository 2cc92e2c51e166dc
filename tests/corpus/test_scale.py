"""`--scheduler`, on a real Dask scheduler and two worker processes on loopback."""

import csv
import gzip
import itertools
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
import srsly
from distributed import Client, fire_and_forget
from joblib import Parallel, delayed, parallel_config
from spacy.tokens import DocBin
from typer.testing import CliRunner

from skipner_spacy.cli.main import app
from skipner_spacy.conversations import outcomes
from skipner_spacy.core import cluster as dask_cluster
from skipner_spacy.core.cluster import on_cluster
from skipner_spacy.core.progress import quietly
from skipner_spacy.lexicon import tagged, vocabulary
from skipner_spacy.lexicon.counts import Subset

HERE = "127.0.0.1"
SERVE = f"--host {HERE} --no-dashboard --dashboard-address {HERE}:0 --scheduler-file address.json"
TOWNS = ["Oslo", "Lima", "Rome", "Bern"]
N_FILES = 6


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def started(folder, *, n_workers, n_deaths_allowed=3):
    """The processes have a working directory of their own, as on another machine."""
    processes = []
    variables = os.environ | {
        "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": str(n_deaths_allowed),
        "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
        "DASK_TEMPORARY_DIRECTORY": str(folder),
    }

    def start(role, options):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            *f"{SERVE} {options}".split(),
        ]
        processes.append(subprocess.Popen(command, cwd=folder, env=variables))
        return processes[-1]

    def add_worker():
        return start("worker", "--no-nanny --nthreads 1 --memory-limit 0")

    try:
        scheduler = start("scheduler", "--port 0")
        workers = [add_worker() for _ in range(n_workers)]
        file = folder / "address.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            if n_workers:
                client.wait_for_workers(n_workers, timeout=300)
            yield SimpleNamespace(
                address=address,
                client=client,
                scheduler=scheduler,
                workers=workers,
                add_worker=add_worker,
            )
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster"), n_workers=2) as running:
        yield running


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(vocabulary, "_N_BUCKETS", 1009)
    choose = random.Random(0).choice
    for number in range(N_FILES):
        lines = (f"we saw {choose(TOWNS)} on day{choose(range(30))}\n" for _ in range(40))
        Path(f"{number}.txt").write_text("".join(lines))
    nlp = spacy.blank("xx")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "LOC", "pattern": t} for t in TOWNS])
    nlp.to_disk("teacher")
    docs = [nlp(f"{choose(['to', 'from', 'for'])} {choose([*TOWNS, 'Ann'])}") for _ in range(30)]
    for name in ("train.spacy", "test.spacy"):
        DocBin(docs=docs).to_disk(name)


def run(args):
    CliRunner().invoke(app, args.split(), catch_exceptions=False)


def count_tasks(cluster):
    """Return how many tasks each worker has run."""
    return cluster.client.run(lambda dask_worker: dask_worker.state.executed_count)


@contextmanager
def killing_a_worker(cluster, stall, folder):
    """`stall` sets one of two workers to stop in a task, and to leave its id in a new folder."""

    def kill_it():
        (pid,) = wait_for(lambda: list(folder.glob("stalled/*")))
        (victim,) = (worker for worker in cluster.workers if worker.pid == int(pid.name))
        victim.kill()
        return victim.wait()

    if len(count_tasks(cluster)) < 2:
        cluster.workers.append(cluster.add_worker())
        cluster.client.wait_for_workers(2, timeout=300)
    first, _ = count_tasks(cluster)
    cluster.client.run(stall, folder / "stalled", workers=[first])
    with ThreadPoolExecutor() as pool:
        killing = pool.submit(kill_it)
        yield
    assert killing.result() != 0
    assert len(count_tasks(cluster)) == 1


def test_a_lexicon_is_the_same_from_a_cluster(cluster):
    build = "lexicon build 0.txt 1.txt --lang xx --teacher teacher"
    before = sum(count_tasks(cluster).values())
    run(f"{build} -o here --jobs 1")
    run(f"{build} -o there --scheduler {cluster.address}")
    assert sum(count_tasks(cluster).values()) > before
    assert Path("there/lexicon.npz").read_bytes() == Path("here/lexicon.npz").read_bytes()


def test_tuning_gives_the_same_table_from_a_cluster(cluster):
    def table(folder, option):
        run(f"tune train.spacy -o {folder} --lang xx --features shape {grid} {option}")
        with Path(folder, "table.csv").open() as file:
            return [row | {"cpu_seconds": None} for row in csv.DictReader(file)]

    grid = "--folds 3 --rho1 0 --rho1 1 --rho2 0.1 --set epochs=3 --set learn_rate=0.3"
    before = sum(count_tasks(cluster).values())
    there = table("there", f"--scheduler {cluster.address}")
    assert sum(count_tasks(cluster).values()) == before + 6
    assert there == table("here", "--jobs 1")
    assert there[0]["n_weights"] != there[1]["n_weights"]


def test_a_result_keeps_its_types(cluster):
    """Dask takes a dict apart when it holds an array."""
    with on_cluster(cluster.address):
        [result] = Parallel()([delayed(dict.fromkeys)([Subset("pos", 1)], np.ones(2))])
    assert [(type(key), value.tolist()) for key, value in result.items()] == [(Subset, [1, 1])]


def test_a_workers_error_comes_back(cluster, tmp_path):
    with on_cluster(cluster.address), pytest.raises(OSError, match=r"gone.*under the same path"):
        Parallel()([delayed(open)(tmp_path / "gone")])


def test_a_worker_with_another_release_is_refused(cluster, monkeypatch):
    here = os.getpid()
    monkeypatch.setattr(dask_cluster, "version", lambda _: "2.0" if os.getpid() == here else "1.0")
    with pytest.raises(ValueError, match=r"needs skipner-spacy 2\.0.*1\.0"):
        run(f"lexicon build 0.txt --lang xx -o there --scheduler {cluster.address}")


def write_transcripts(n_calls):
    """Calls in several formats, of which one cannot be read and one is in Spanish."""
    choose = random.Random(1).choice
    Path("calls").mkdir()
    for number in range(n_calls):
        name = choose(["Sarah Meyer", "Tom Reed", "Ann Lee"])
        text = f"Agent: is that {name} in {choose(TOWNS)}?\nCaller: yes, about pay bridge\n"
        Path(f"calls/{number:02}.txt").write_text(text)
    Path("calls/03.txt").write_bytes(b"caf\xe9")
    Path("calls/05.txt").write_text("gracias por llamar, ahora estoy buscando su cuenta en Lima")
    Path("calls/07.csv.gz").write_bytes(gzip.compress(b"call,text\na,i am Tom Reed\nb,to Oslo\n"))
    Path("calls/09.vtt").write_text("WEBVTT\n\nlost\n\n00:01.000 --> 00:02.000\nto Rome\n")
    Path("calls/11.vtt").write_text("WEBVTT\n\n0:1:x --> 2\nhi\n\n00:01.000 --> 00:02.000\nRome\n")
    Path("names.csv").write_text("name,label\nPayBridge,PER\n")


def results(command, place, option=""):
    """Return all that a command writes and says."""
    output = {"tag": f"{place}/rows.csv", "redact": f"{place} --log {place}/log.jsonl"}
    with pytest.warns(UserWarning, match="11.vtt: skipped 1 caption"):
        result = CliRunner().invoke(
            app, f"{command} calls -o {output[command.split()[0]]} {option}", catch_exceptions=False
        )
    files = {path.name: path.read_bytes() for path in Path(place).iterdir()}
    return result.exit_code, [line for line in result.stderr.splitlines() if "━" not in line], files


@pytest.mark.parametrize("command", ["tag", "redact"])
def test_transcripts_come_out_the_same_when_a_worker_is_killed(cluster, tmp_path, command):
    def stall_in_the_second_file(marker):
        from skipner_spacy.conversations import outcomes

        run_file, numbers = outcomes._run_file, itertools.count()

        def run_or_stall(*arguments):
            if next(numbers):
                marker.mkdir()
                (marker / str(os.getpid())).touch()
                time.sleep(600)
            return run_file(*arguments)

        outcomes._run_file = run_or_stall

    write_transcripts(40)
    command += " --catalogue names.csv"
    here = results(command, "here")
    with killing_a_worker(cluster, stall_in_the_second_file, tmp_path):
        assert results(command, "there", f"--scheduler {cluster.address}") == here
    status, messages, files = here
    assert status == 1
    assert any("2 failed" in line for line in messages)
    assert (b"PayBridge" if command.startswith("tag") else b"about [PER_2]") in b"".join(
        files.values()
    )


def test_a_model_is_sent_to_the_workers_and_dropped_at_the_end(cluster, monkeypatch, caplog):
    def count_runs():
        from skipner_spacy.conversations import workers

        return len(workers._loads) + len(workers._works)

    write_transcripts(12)
    with Path("calls/06.txt").open("a") as file:
        file.write("Agent: to Bern\n" * 100)
    monkeypatch.setattr(outcomes, "MAX_SENT_BYTES", 1_000)
    caplog.set_level("INFO", "skipner_spacy")
    before = sum(count_tasks(cluster).values())
    there = results("tag --model teacher", "there", f"--scheduler {cluster.address}")
    assert sum(count_tasks(cluster).values()) > before
    assert "1 file(s), such as calls/06.txt, are done on this machine" in caplog.text
    assert there == results("tag --model teacher", "here")
    assert there[2]["rows.csv"].count(b"06.txt") == 101
    assert not any(cluster.client.run(count_runs).values())


def test_transcripts_are_not_sent_for_the_sake_of_a_variable(cluster, monkeypatch):
    monkeypatch.setenv("SKIPNER_SCHEDULER", cluster.address)
    before = count_tasks(cluster)
    run("tag 0.txt 1.txt --model teacher -o rows.csv")
    assert "Oslo" in Path("rows.csv").read_text()
    assert count_tasks(cluster) == before


def test_killing_a_worker_in_mid_task_changes_nothing(cluster, tmp_path, monkeypatch):
    def stall_in_writing_a_shard(marker):
        write = Path.write_bytes

        def write_and_stall(path, data):
            write(path, data[:100])
            marker.mkdir()
            (marker / str(os.getpid())).touch()
            time.sleep(600)

        Path.write_bytes = write_and_stall

    recipe = {"lang": "xx", "train": ["train.spacy"], "test": ["test.spacy"]}
    text = [f"{number}.txt" for number in range(N_FILES)]
    srsly.write_yaml("recipe.yml", recipe | {"text": text, "teacher": {"pipeline": "teacher"}})
    run("fetch recipe.yml here")
    run("step convert here --jobs 1")
    shutil.copytree("here", "there")
    run("step lexicon here --jobs 1")

    monkeypatch.setenv("SKIPNER_SCHEDULER", cluster.address)
    with killing_a_worker(cluster, stall_in_writing_a_shard, tmp_path):
        run("step lexicon there")
    here, there = (Path(work, "lexicon/lexicon.npz").read_bytes() for work in ("here", "there"))
    assert there == here


def test_a_cluster_that_fails_is_an_error_and_no_wait(tmp_path, monkeypatch):
    with started(tmp_path, n_workers=0, n_deaths_allowed=0) as cluster:
        with monkeypatch.context() as patch, pytest.raises(OSError, match="has no workers"):
            patch.setattr(dask_cluster, "_PATIENCE_SECONDS", 2)
            run(f"lexicon build 0.txt --lang xx -o there --scheduler {cluster.address}")
        worker = cluster.add_worker()
        with on_cluster(cluster.address):
            assert Parallel(1)([delayed(os.getpid)()]) == [worker.pid]
            with pytest.raises(OSError, match="lack of memory"):
                Parallel()([delayed(os._exit)(1)])
            results = Parallel(return_as="generator")([delayed(os.getpid)()])
            cluster.client.close()
            cluster.scheduler.kill()
            with pytest.raises(OSError, match="connection to the scheduler was lost"):
                list(results)


def test_a_scheduler_that_is_lost_in_mid_run_is_one_message(tmp_path):
    def count_known_tasks(dask_scheduler):
        return len(dask_scheduler.tasks)

    with started(tmp_path, n_workers=1) as cluster:
        fire_and_forget(cluster.client.submit(time.sleep, 600))
        command = f"-m skipner_spacy tag 0.txt -m teacher -o rows.csv --scheduler {cluster.address}"
        with subprocess.Popen(
            [sys.executable, *command.split()], stderr=subprocess.PIPE
        ) as process:
            wait_for(lambda: cluster.client.run_on_scheduler(count_known_tasks) > 1)
            cluster.client.close()
            cluster.scheduler.kill()
            (message,) = process.stderr.read().decode().splitlines()
    assert "connection to the scheduler was lost at or after 0.txt" in message
    assert not Path("rows.csv").exists()


def test_an_address_with_no_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(dask_cluster, "_PATIENCE_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind((HERE, 0))
        address = f"{HERE}:{unused.getsockname()[1]}"
        with pytest.raises(OSError, match=f"no Dask scheduler at {address}"):
            run(f"lexicon build 0.txt --lang xx -o there --scheduler {address}")


@pytest.mark.parametrize("command", ["tag", "redact"])
@pytest.mark.filterwarnings("ignore:The model cannot find")
def test_a_scheduler_that_does_not_answer_leaves_an_earlier_output(monkeypatch, command):
    monkeypatch.setattr(dask_cluster, "_PATIENCE_SECONDS", 0.2)
    Path("out.txt").write_text("earlier")
    options = "--model teacher -o out.txt" + " --also LOC" * (command == "redact")
    with socket.create_server((HERE, 0)) as silent:
        address = f"{HERE}:{silent.getsockname()[1]}"
        with pytest.raises(OSError, match=f"no Dask scheduler at {address}"):
            run(f"{command} 0.txt {options} --scheduler {address}")
    assert Path("out.txt").read_text() == "earlier"


@pytest.mark.parametrize("command", ["lexicon build --lang xx", "tag", "redact"])
def test_without_dask_the_option_says_what_to_install(monkeypatch, command):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ValueError, match=r"skipner-spacy\[cluster\]"):
        run(f"{command} 0.txt -o there --scheduler unused")


def test_shards_are_not_counted_far_ahead_of_their_sum(monkeypatch):
    loaded = []
    monkeypatch.setattr(tagged.TaggedShard, "load", loaded.append)
    corpus = tagged.TaggedCorpus([Path(str(number)) for number in range(600)], 2, quietly)
    with parallel_config("threading"):
        for n_summed, _ in enumerate(corpus.map("", id)):
            time.sleep(0.1 * (n_summed == 0))
            assert len(loaded) - n_summed < 50
    assert len(loaded) == 600
