"""Start, confine and watch the processes that run student code."""
