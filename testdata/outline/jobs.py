#!/usr/bin/env python3
# -*- coding: utf-8 -*-
"""Run jobs in order.

Nothing here is safe for threads.
"""
from __future__ import annotations

import os.path, sys as system
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from .store import Store

try:
    from fast import digest
except ImportError:
    def digest(data):
        return hash(data)

T = TypeVar("T")
RETRIES = 3  # before giving up
TIMEOUT = 10
pending = []


class Job:
    """One piece of work."""

    name: str
    tries: int = 0

    @property
    def key(self):
        return f"{digest(self.name):#x}"

    @key.setter
    def key(self, value):
        self.name = value
        # the old key is lost

    # Runs the job, e.g. from a queue. Never raises.
    async def run(
        self,
        store: Store,
    ) -> bool:
        def local():
            pass
        return os.path.exists(self.key) and self.tries < RETRIES

    class Failed(Exception):
        pass


if __name__ == "__main__":
    job = Job()
    system.exit(job.run(None))
