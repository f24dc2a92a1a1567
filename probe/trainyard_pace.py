"""How a rank moves over time: since when it stands still, which pauses are usual for it, and how much it waits."""

from __future__ import annotations

from collections import Counter, deque
from typing import TYPE_CHECKING

from trainyard_stack import place

if TYPE_CHECKING:
    from trainyard_sampler import Frame, Stack

# A shorter pause is never named, so it need not be learned.
LONG_PAUSE_SECONDS = 10.0
MAX_PLACES = 1000
WINDOWS = 5
WINDOW_SECONDS = 8.0
# A window has at least this many moves, so that a few slow steps cannot fill it.
WINDOW_MOVES = 6
# A standstill of this many samples is a pause if few others are as long. If many are, it is a part of each step.
PAUSE_SAMPLES = 3
STEP_SHARE = 0.2


class Pauses:
    """When the rank last moved and last trained, and the longest pause that it has come out of at each place."""

    def __init__(self, now: float) -> None:
        self.moved = self.active = now
        self.moves = 0
        self.places: set[Frame | None] = set()
        self.longest: dict[Frame | None, float] = {}

    def add(self, has_moved: bool, is_active: bool, stack: Stack, now: float) -> None:
        if has_moved:
            self.moved, self.moves = now, self.moves + 1
        if not is_active:
            if len(self.places) < MAX_PLACES:
                self.places.add(place(stack))
            return
        if now - self.active >= LONG_PAUSE_SECONDS and len(self.longest) < MAX_PLACES:
            for seen in self.places:
                self.longest[seen] = max(self.longest.get(seen, 0), now - self.active)
        self.active, self.places = now, set()

    def usual_at(self, stack: Stack) -> float:
        return self.longest.get(place(stack), 0)


class Waits:
    """The share of its time in which the rank waited for others, in each of the latest windows."""

    def __init__(self, now: float) -> None:
        self.start = now
        # Each run has the samples from one move to the next. A sample is a stack, or None if the rank waited.
        self.runs: list[list[Stack | None]] = [[]]
        self.percents: deque[int] = deque(maxlen=WINDOWS)
        # Where the rank was most often in the latest window, while it did not wait.
        self.busiest: Stack = []

    def add(self, has_moved: bool, is_waiting: bool, stack: Stack, now: float) -> None:
        if has_moved:
            if now - self.start >= WINDOW_SECONDS and len(self.runs) >= WINDOW_MOVES:
                self.close()
                self.start, self.runs = now, []
            self.runs.append([])
        # A hang must not grow the run without end.
        if len(self.runs[-1]) < 100:
            self.runs[-1].append(None if is_waiting else stack)

    def close(self) -> None:
        def is_pause(length: int) -> bool:
            similar = sum(2 * len(run) >= length and len(run) > 1 for run in self.runs)
            return length >= PAUSE_SAMPLES and similar < STEP_SHARE * len(self.runs)

        samples = [sample for run in self.runs if not is_pause(len(run)) for sample in run]
        self.percents.append(100 * samples.count(None) // max(len(samples), 1))
        busy = {place(stack): stack for stack in samples if stack}
        for most_seen, _ in Counter(place(stack) for stack in samples if stack).most_common(1):
            self.busiest = busy[most_seen]
