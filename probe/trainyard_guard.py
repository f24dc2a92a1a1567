"""Keeps the probe's errors from the script. contextlib could do that, but would slow each start of Python."""


class Guard:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> bool:
        return True


ignoring_errors = Guard()
