"""An AWS account whose instances boot: moto, with a lab host for each instance. See ../README.md."""

import logging
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import metadata
from account import Account
from balancers import Balancers
from controller import Controller

from hosts import Hosts

log = logging.getLogger(__name__)


def forever(duty: Callable[[], None], pause: float) -> None:
    while True:
        try:
            duty()
        except Exception:
            log.exception("%s failed", duty.__qualname__)
        time.sleep(pause)


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    state = Path(sys.argv[1])
    account = Account()
    hosts = Hosts(account, state)
    balancers = Balancers(account, state / "hosts")
    metadata.serve(account, hosts)
    for duty, pause in [
        (hosts.follow, 0.5),
        (balancers.follow, 0.5),
        (Controller(account, hosts).follow, 2),
    ]:
        threading.Thread(target=forever, args=(duty, pause), daemon=True).start()
    account.serve()


main()
