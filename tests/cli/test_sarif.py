"""What GitHub's code scanning needs of a SARIF report."""

from collections import Counter

import pytest
from cli_models import BROKEN, with_faults

LIMIT = 25_000
PER_FILE = 20


@pytest.fixture
def sarif(write_model, onnxcheck):
    write_model(with_faults(0, PER_FILE), "w.onnx")
    write_model(with_faults(PER_FILE), "e.onnx")

    def report(*arguments):
        (run,) = onnxcheck("--format=sarif", "--warn=unknown-attribute", *arguments).json["runs"]
        assert run["invocations"][0]["executionSuccessful"]
        assert all(run["tool"]["driver"]["rules"][it["ruleIndex"]]["id"] == it["ruleId"] for it in run["results"])
        return run["results"], run["invocations"][0]["toolExecutionNotifications"]

    return report


def test_a_result_in_a_model_has_its_released_fingerprint_and_no_line(write_model, sarif):
    write_model(BROKEN)
    (result,), notifications = sarif("model.onnx")
    assert result["locations"][0]["physicalLocation"] == {"artifactLocation": {"uri": "model.onnx"}}
    assert result["partialFingerprints"] == {"primaryLocationLineHash": "0b095e055c276883:1"}
    assert not notifications


def test_a_report_at_the_limit_is_whole_and_in_order(sarif):
    paths = ["w.onnx", "e.onnx"] * (LIMIT // PER_FILE // 2)
    results, notifications = sarif(*paths)
    assert (len(results), notifications) == (LIMIT, [])
    assert results == sarif("--max-diagnostics=0", *paths)[0]


def test_late_errors_displace_warnings(sarif):
    paths = ["w.onnx"] * (LIMIT // PER_FILE + 1) + ["e.onnx"]
    results, (notification,) = sarif(*paths)
    assert Counter(result["level"] for result in results) == {"warning": LIMIT - PER_FILE, "error": PER_FILE}
    assert notification["properties"] == {"omittedResults": 2 * PER_FILE}
    assert f"{2 * PER_FILE} warnings" in notification["message"]["text"]

    results, notifications = sarif("--max-diagnostics=0", *paths)
    assert (len(results), notifications) == (LIMIT + 2 * PER_FILE, [])


def test_errors_can_fill_the_report(sarif):
    results, (notification,) = sarif("w.onnx", *["e.onnx"] * (LIMIT // PER_FILE + 1), "w.onnx")
    assert Counter(result["level"] for result in results) == {"error": LIMIT}
    assert notification["properties"] == {"omittedResults": 3 * PER_FILE}


def test_max_diagnostics_is_owned_up_to(sarif):
    results, (notification,) = sarif("--max-diagnostics=1", "w.onnx", "e.onnx")
    assert len(results) == 2
    assert (notification["level"], notification["properties"]) == ("warning", {"omittedResults": 2 * PER_FILE - 2})
