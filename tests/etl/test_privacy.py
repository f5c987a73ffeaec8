"""A database keeps no command line, environment or MAC address."""

import json

import duckdb

from fixtures.databases import stored_database, stored_rows
from fixtures.pytorch import training
from opprof import etl

MAC = "b04fa6a819b7"
SECRETS = {
    "sample.json": {
        "app": "/home/CANARY/python3 --key CANARY",
        "app_parameters": "--key=CANARY",
        "app_env": "KEY=CANARY",
        "result_dir": "/home/CANARY",
        "key_of_a_later_release": "CANARY",
    },
    "info.json": {"mac": MAC, "hostUid": "77", "netCard": [{"netCardName": f"enx{MAC}"}]},
    "profiler_metadata.json": {
        "ENV_VARIABLES": {"CANARY": "1"},
        "distributed_args": {"rank": 3, "world_size": 8, "token": "CANARY"},
    },
}


def leaks(db):
    rows = stored_rows(db)
    return [table for table in rows if "CANARY" in str(rows[table]) or MAC in str(rows[table])]


def test_a_load_stores_none(tmp_path, load):
    root = training().write(tmp_path / "a_ascend_pt")
    for name, secrets in SECRETS.items():
        for path in root.rglob(f"{name}*"):
            path.write_text(json.dumps(json.loads(path.read_text()) | secrets))
    (names,) = root.rglob("*hash_dic.slice_0")
    names.write_text(f"{names.read_text()}77:{MAC}\n78:{MAC}-{MAC}\n79:0123456789ab\n")

    profile = load(root)

    assert leaks(profile.db) == []
    assert profile.rows("SELECT process_name, world_size FROM captures") == [("python3", 8)]
    assert profile.column(
        "SELECT text FROM opprof_model.sources_msprof_metadata_strings WHERE hash = 79"
    ) == ["0123456789ab"]


def test_an_upgrade_wipes_those_of_format_1_from_the_file(tmp_path):
    db = stored_database(1, tmp_path)
    with duckdb.connect(db) as connection:
        connection.execute("SET force_compression = 'uncompressed'")
        for table, column, name in (
            ("folder_metadata", "sample", "sample.json"),
            ("folder_metadata", "info", "info.json"),
            ("torch_metadata", "metadata", "profiler_metadata.json"),
        ):
            change = f"UPDATE opprof_raw.{table} SET {column} = json_merge_patch({column}, ?)"
            connection.execute(change, [json.dumps(SECRETS[name])])
        connection.execute(f"""
            INSERT INTO opprof_raw.hash_dic
            SELECT capture_id, 0, 0, '77:{MAC}' FROM opprof_raw.folder_metadata
        """)
    assert b"CANARY" in db.read_bytes()

    assert etl.upgrade(db).warnings == []

    assert leaks(db) == []
    assert (b"CANARY" in db.read_bytes(), MAC.encode() in db.read_bytes()) == (False, False)
