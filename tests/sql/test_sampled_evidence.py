"""Findings quote the samples of their own time. Times are in microseconds."""

import pytest

from tests.core_rows import MIB, core_rows
from tests.scenarios import case


def host_load(capture, start, end, threads, idle):
    for thread, cpus in threads.items():
        capture.sample("program_thread_cpu", start, end, cpus, thread)
    capture.sample("cpu_idle", start, end, idle, "host")
    capture.sample("cpu_io_wait", start, end, 0, "host")


@core_rows
def waits_on_a_full_host(device):
    """The host is full while the device waits, from 1 to 4 ms, and calm afterwards. Thread 8
    launches nothing."""
    device.kernels(20, pause=50)
    device.kernel(duration=1000)
    host_load(device.capture, 1000, 2600, {"0": 0.5, "8": 1}, idle=0)
    host_load(device.capture, 2600, 4100, {"0": 0.3, "8": 1}, idle=0.1)
    host_load(device.capture, 4100, 90_000, {"0": 0, "8": 1}, idle=0.9)


@core_rows
def waits_before_the_samples(device):
    device.kernels(21, pause=50)
    host_load(device.capture, 3000, 5000, {"0": 1}, idle=0)


@core_rows
def stall_of_a_sleeping_program(device):
    """As parsed files have it, by CPU and not by thread."""
    device.kernel(at=1000, duration=200)
    device.kernel(at=21_200)
    for cpu in "01":
        device.capture.sample("program_share_of_cpu", 0, 30_000, 0.1, cpu)


@core_rows
def stall_in_a_long_sample(device):
    device.kernel(at=1000, duration=200)
    device.kernel(at=21_200)
    host_load(device.capture, 0, 100_000, {"0": 0.8}, idle=0.5)


def slow_copy(device, *samples):
    """From 1 to 9 ms."""
    device.copy(8000, size_bytes=4 * MIB)
    device.kernel(duration=100_000)
    for series, start, gb_per_s in samples:
        device.capture.sample(f"pcie_{series}", start, start + 5000, gb_per_s, None, 0)


@core_rows
def slow_copy_with_samples(device):
    during = ("receive_completion", 0, 0.6), ("receive_completion", 5000, 0.1)
    slow_copy(device, *during, ("receive_completion", 10_000, 25), ("send_posted", 0, 20))


@core_rows
def slow_copy_before_the_samples(device):
    slow_copy(device, ("receive_completion", 10_000, 0))


@core_rows
def slow_roce(capture):
    devices = capture.devices(3)
    for device, link in zip(devices, (200, 500, 200), strict=True):
        device.kernel(duration=600)
        ring = {"group_rank": device.id, "rank_count": 3, "tasks": {"link": "ROCE"}}
        device.collective(wait=0, transfer=500, link=link, **ring)
    for series, value in (
        *(("roce_send", 17), ("roce_speed", 25), ("port_send", 18)),
        *(("port_receive_pause_frames", 1200), ("port_roce_retries", 1)),
    ):
        capture.sample(series, 0, 2000, value, device_id=1)


@pytest.mark.parametrize(
    ("rule", "ending", "advice"),
    [
        case(
            waits_on_a_full_host,
            "host_bound",
            "launching thread (0) used 40% of one CPU, and the host's CPUs were 95% busy.",
            "The host has no free CPU",
        ),
        case(waits_before_the_samples, "host_bound", "32% of its time.", "Launch fewer"),
        case(stall_of_a_sleeping_program, "host_stall", "the program used 0.2 CPUs.", "No single"),
        case(
            stall_in_a_long_sample,
            "host_stall",
            "No single CANN API call covers most of this stall.",
            "No single",
        ),
        case(slow_copy_before_the_samples, "slow_link", "is at least 1.4 GB/s.", "Check"),
        case(
            slow_copy_with_samples,
            "slow_link",
            "the highest sampled bandwidth of the device's PCIe link was 0.6 GB/s.",
            "Check",
        ),
        case(
            slow_roce,
            "slow_link",
            "RoCE port was 17.0 GB/s, out of 25.0 GB/s. During the capture, the device "
            "received 1,200 pause frames and retransmitted 1 packet.",
            "Check",
        ),
    ],
)
def test_samples_of_the_same_time_join_the_evidence(profile, rule, ending, advice):
    query = f"SELECT evidence, advice FROM findings WHERE rule = '{rule}' AND status = 'found'"

    ((evidence, given),) = profile.rows(query)

    assert evidence.endswith(ending)
    assert given.startswith(advice)
