"""Flags that take a number."""
import argparse


def count(parser: argparse.ArgumentParser, flag: str, default: int, what: str, least: int = 1) -> None:
    def number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"takes a whole number from {least} on")
        return int(text)

    parser.add_argument(flag, type=number, default=default, metavar="N", help=f"{what} ({default})")


def members(parser: argparse.ArgumentParser) -> None:
    count(parser, "--members", 3, "push members", least=0)
    count(parser, "--pull", 0, "pull members", least=0)


def require_members(args: argparse.Namespace) -> None:
    if not args.members + args.pull:
        raise RuntimeError("--members or --pull must be above 0")
