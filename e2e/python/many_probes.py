"""Reports for many pods at the probe's own pace, until its input is closed. It then prints how many were refused.

The first line of its input has the operator's authority, the pods' tokens and the number of ranks in each pod.
"""

from __future__ import annotations

import http.client
import itertools
import json
import socket
import ssl
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

HOST = "kubeflow-trainer-controller-manager.kubeflow-system.svc"
PERIOD_SECONDS = 5
STACK = [
    {"file": "site-packages/torch/nn/modules/module.py", "line": line, "function": "forward"} for line in range(20)
]


def report(ranks: range, step: int) -> bytes:
    times = dict.fromkeys(["stillSeconds", "idleSeconds", "usualPauseSeconds"], 0)
    common = {"state": "Running", "stack": STACK, "isStepping": True, "isPreparing": False, "isWaiting": False, **times}
    common |= {"groups": {"0": step}, "waitPercents": [10] * 5, "busiestStack": STACK[:3]}
    return json.dumps({"ranks": [{"rank": rank, **common} for rank in ranks]}).encode()


def main() -> None:
    given = json.loads(sys.stdin.readline())
    context, tokens, each = ssl.create_default_context(cadata=given["authority"]), given["tokens"], given["ranks"]
    reader = threading.Thread(target=sys.stdin.read)
    reader.start()

    def send(pod: int, step: int) -> int:
        connection = http.client.HTTPConnection(HOST)
        connection.sock = context.wrap_socket(socket.create_connection(("127.0.0.1", 10443)), server_hostname=HOST)
        body = report(range(pod * each, (pod + 1) * each), step)
        connection.request("POST", "/probe/reports", body, {"Authorization": f"Bearer {tokens[pod]}"})
        status = connection.getresponse().status
        connection.close()
        return status

    began, answers = time.monotonic(), []
    with ThreadPoolExecutor(16) as pool:
        for number in itertools.takewhile(lambda _: reader.is_alive(), itertools.count()):
            time.sleep(max(0, began + number * PERIOD_SECONDS / len(tokens) - time.monotonic()))
            answers.append(pool.submit(send, number % len(tokens), number // len(tokens)))
    print(sum(answer.result() != 204 for answer in answers))


if __name__ == "__main__":
    main()
