"""Runs in a training container. Sends the requests on its input as the probe would, and prints the status codes."""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path

import requests

PROBE = Path("/trainyard/probe")


def send(body: str, token: str | None = None) -> int:
    headers = {"Authorization": f"Bearer {token or (PROBE / 'token').read_text()}"}
    return requests.post((PROBE / "url").read_text(), body, headers=headers, verify=str(PROBE / "ca.crt")).status_code


def main() -> None:
    codes = []
    for request in json.load(sys.stdin):
        while (code := send(request["body"], request.get("token"))) == 429:
            time.sleep(0.2)
        codes.append(code)
        # A slow machine may take longer than the limit's second for two requests.
        if request.get("repeat"):
            codes.append(next((it for _ in range(20) if (it := send(request["body"])) != code), code))
    print(*codes)


if __name__ == "__main__":
    main()
