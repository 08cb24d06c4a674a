"""The lab's addresses, and its commands."""

import subprocess
from pathlib import Path

NET = "10.77.0"
ADDRESS = f"{NET}.1"
API_PORT = 4566
METADATA_PORT = 4567


def run(*command: object, text: str = "") -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{words} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def lab(*arguments: object, text: str = "") -> str:
    return run(Path(__file__).parent.parent / "lab", *arguments, text=text)


def on(host: int, script: str) -> str:
    """Runs a script as root on a host."""
    return lab("ssh", host, "sudo", "bash", "-e", text=script)
