"""The numbers in a JSON list, as columns."""

import json


def test_a_number_in_a_list_has_a_path(ranktop, tmp_path):
    times = {"ana": [90, "min"], "bo": [95.5, "min"], "cy": [], "di": None}
    (path := tmp_path / "r.json").write_text(json.dumps([{"name": n, "score": {"time": t}} for n, t in times.items()]))
    printed = ranktop("show", path, "--score", "score.time.0", "--order", "asc", "--format", "csv").stdout
    assert printed.split()[1:] == ["1,ana,90", "2,bo,95.5"]


def test_results_and_other_lists_are_read_as_a_whole(read):
    assert read(json.dumps([{"name": "ana", "kills": 5, "last": {"position": [1, 2]}}])) == [("ana", 5)]
    read(json.dumps([{"team1": "Ash", "team2": "Birch", "score": {"ht": [0, 1], "ft": [2, 1]}}]), new={})
    assert [match[:4] for match in read.results.batch()] == [("Ash", 2, "Birch", 1)]
