"""A rank with no framework. On SIGTERM it says so, and ends once the test lets it."""

import os
import signal
import time

signals: list[int] = []
signal.signal(signal.SIGTERM, lambda number, _: signals.append(number))
host = os.uname().nodename
print(f"{host} is ready")
while not signals:
    time.sleep(0.1)
print(f"{host} saves")
while not os.path.exists("/state/finish"):
    time.sleep(0.1)
with open("/state/journal", "a") as journal:
    journal.write(f'{{"event": "saved", "signals": {len(signals)}}}\n')
