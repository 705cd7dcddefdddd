"""`python -m wuphf_sources UPLOAD < FILE`: what a file holds, as JSON.

A server runs this apart from itself, where a parser that takes too long can be stopped.
"""

import sys
from io import BytesIO

from wuphf_domain.limits import UPLOAD_ARTIFACTS, UPLOAD_TEXT_BYTES
from wuphf_domain.wiki.ingestion import READINGS, Found, LeftOut, Reading, Upload
from wuphf_sources.reading import read_file


def read_upload(upload: Upload, content: bytes) -> list[Reading]:
    readings, size = [], 0
    for reading in read_file(upload.name, BytesIO(content), upload):
        readings.append(reading)
        size += len(reading.source.text.encode()) if isinstance(reading, Found) else 0
        if len(readings) > UPLOAD_ARTIFACTS or size > UPLOAD_TEXT_BYTES:
            reason = (
                f"It holds over {UPLOAD_ARTIFACTS:,} parts or {UPLOAD_TEXT_BYTES:,} bytes of text, "
                "the limits for one request. Use `wuphf ingest`."
            )
            return [LeftOut(name=upload.name, reason=reason)]
    return readings


if __name__ == "__main__":
    upload = Upload.model_validate_json(sys.argv[1])
    sys.stdout.buffer.write(READINGS.dump_json(read_upload(upload, sys.stdin.buffer.read())))
