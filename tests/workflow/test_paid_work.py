"""Whatever Snakemake is asked, it loses no record, buys nothing twice and shows no traceback."""

import pytest

from decider_servers import item, system_one
from fogbench.jevspatial.item_files import write_items
from server import completion
from workspace import WALK_TURNS

SILENT_EXECUTOR = """
from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings

common_settings = CommonSettings(
    non_local_exec=True, implies_no_shared_fs=False, job_deploy_sources=False
)

class Executor(RemoteExecutor):
    def run_job(self, job):
        self.report_job_error(SubmittedJobInfo(job))

    async def check_active_jobs(self, active_jobs):
        for job in active_jobs:
            yield job

    def cancel_jobs(self, active_jobs):
        pass
"""


def test_no_profile_or_flag_deletes_a_record(space):
    target = "results/t/m/walk__easy__seed1__vision.jsonl"
    space.write_run()
    space.build(target=target)
    paid = (space.root / target).read_bytes()
    space.write("tidy/config.yaml", "delete-all-output: true")
    for flags in (["--profile", "tidy"], ["--all-temp", "--delete-temp-output"]):
        assert f"may not delete {target}" in space.build(*flags, target=target, fails=True)
        assert (space.root / target).read_bytes() == paid


@pytest.mark.slow
def test_runs_that_reuse_each_other_buy_their_common_work_once(space):
    def respond(request):
        return system_one(request) if "questions" in request.body else completion("observe")

    space.server.respond = respond
    write_items(space.root / "items.json.gz", [item("one"), item("two")])
    decider = {"deciders": "d", "decider_kind": "http", "jevspatial_items": "items.json.gz"}
    space.write_run("t", reuse="u", **decider)
    space.write_run("u", reuse="t", **decider)
    names = ("m/walk__easy__seed1__vision.jsonl", "jevspatial/d/score.json")
    first, *others = (f"results/{run}/{name}" for run in "tu" for name in names)
    space.build(*others, target=first)

    asked = [request.content for request in space.server.requests if "questions" in request.body]
    assert len(asked) == len(set(asked)) > 0
    assert space.calls - len(asked) == WALK_TURNS
    assert all((space.root / name).exists() for name in (first, *others))


@pytest.mark.slow
def test_a_cluster_job_that_fails_with_no_message_is_named_plainly(space):
    space.write_run()
    space.write("plugins/snakemake_executor_plugin_silent/__init__.py", SILENT_EXECUTOR)
    space.env["PYTHONPATH"] = f"{space.root}/plugins:{space.env.get('PYTHONPATH', '')}"
    flags = ("--executor", "silent", "--jobs", "1", "--seconds-between-status-checks", "1")
    assert "its cluster job failed, with no message" in space.build(*flags, fails=True)
