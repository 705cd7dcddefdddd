from wuphf_cli.supervision.logs import Log


def test_full_log_keeps_its_ending_and_its_writer_carries_on(tmp_path):
    log = Log(tmp_path / "broker.log", max_bytes=6)

    with log.open() as writer:
        writer.write(b"old and recent")
        writer.flush()
        log.trim()
        writer.write(b"new")

    assert log.path.read_bytes() == b"new"
    assert (tmp_path / "broker.log.1").read_bytes() == b"recent"


def test_log_within_its_limit_is_left_alone(tmp_path):
    log = Log(tmp_path / "broker.log", max_bytes=6)
    log.note("short")

    log.trim()

    assert log.path.read_text() == "short\n"
    assert list(tmp_path.iterdir()) == [log.path]
