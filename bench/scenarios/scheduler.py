"""Time the pure scheduler and the search for policies under JMH. It starts no servers."""
import argparse
import itertools
import json
import os
import re
import shlex
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from harness import options as flags
from harness.api import Json
from harness.fleet import BENCH, SLIPWAY
from harness.report import Report, Target, say, table

HUB_FLAGS = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
COPY_DEPENDENCIES = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
SIZES_OF = {"place": "clusters", "claim": "policies", "override": "policies"}
LIMIT = 12


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=SIZES_OF, action="append", help="run only this benchmark; may be repeated")
    parser.add_argument("--shapes", metavar="NAME,...", help="only these shapes of the one benchmark that --only names")
    flags.count(parser, "--iterations", 5, "measured iterations of 300 ms, after as many to warm up")
    parser.add_argument("--jvm-flags", default=HUB_FLAGS, metavar="FLAGS", help=f"({HUB_FLAGS})")


def run(args: argparse.Namespace) -> Report:
    if args.shapes and len(args.only or ()) != 1:
        raise RuntimeError("--shapes needs one --only")
    with tempfile.TemporaryDirectory(prefix="slipway-bench-") as name:
        folder = Path(name)
        jdk = Path(call(["bash", "-c", 'source "$0" && require_jdk', str(BENCH.parent / "scripts/toolchain.sh")]).strip())
        say("compiling the benchmarks")
        classpath = product_classpath() + os.pathsep + fetch_jmh(jdk, folder)
        call([str(jdk / "bin/javac"), "-proc:full", "-cp", classpath, "-d", str(folder / "classes"),
              *map(str, BENCH.glob("src/main/java/**/*.java"))])
        say("JMH")
        iterations = str(args.iterations)
        call([str(jdk / "bin/java"), *shlex.split(args.jvm_flags), "-Xms1g", "-Xmx1g", f"-Djava.io.tmpdir={folder}",
              "-cp", f"{folder / 'classes'}{os.pathsep}{classpath}", "org.openjdk.jmh.Main",
              rf"\.({'|'.join(args.only or SIZES_OF)})$", *(["-p", f"shape={args.shapes}"] if args.shapes else []),
              "-bm", "avgt", "-tu", "us", "-f", "1", "-foe", "true", "-wi", iterations, "-i", iterations,
              "-w", "300ms", "-r", "300ms", "-rf", "json", "-rff", str(folder / "results.json")])
        return report(json.loads((folder / "results.json").read_text()), args.jvm_flags)


def product_classpath() -> str:
    """That of the launcher's own JVM, so that this measures the same build as the other scenarios."""
    settings = call(["env", "JDK_JAVA_OPTIONS=-XshowSettings:properties", *SLIPWAY, "--version"])
    listed = re.search(r"^ {4}java\.class\.path = (.+(?:\n {8}.+)*)", settings, re.MULTILINE)
    if not listed:
        raise RuntimeError("the launcher's JVM did not show its class path")
    return os.pathsep.join(line.strip() for line in listed[1].splitlines())


def fetch_jmh(jdk: Path, folder: Path) -> str:
    """By a project that has no other dependency, since Maven would want the module's others built."""
    jmh = re.search(r"<groupId>org\.openjdk\.jmh<.*?</version>", (BENCH / "pom.xml").read_text(), re.DOTALL)
    assert jmh
    (folder / "pom.xml").write_text("<project><modelVersion>4.0.0</modelVersion>"
                                    "<groupId>dev.slipway</groupId><artifactId>jmh</artifactId><version>0</version>"
                                    f"<dependencies><dependency>{jmh[0]}</dependency></dependencies></project>")
    call(["env", f"JAVA_HOME={jdk}", "mvn", "--batch-mode", "--quiet", "--file", str(folder / "pom.xml"),
          COPY_DEPENDENCIES, f"-DoutputDirectory={folder / 'jmh'}"])
    return os.pathsep.join(map(str, (folder / "jmh").glob("*.jar")))


def call(command: list[str]) -> str:
    """In a process group, so that an interrupt also ends the JVM that JMH has forked."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, start_new_session=True) as child:
        try:
            output = child.communicate()[0]
        except BaseException:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            raise
    if child.returncode:
        raise RuntimeError(f"a step failed:\n{output[-4000:]}")
    return output


def report(results: list[Json], jvm_flags: str) -> Report:
    """Takes the median of the iterations, which one pause of a shared machine does not move."""
    timings: dict[str, dict[str, dict[int, float]]] = {}
    for result in results:
        shapes = timings.setdefault(result["benchmark"].rpartition(".")[2], {})
        median = result["primaryMetric"]["scorePercentiles"]["50.0"]
        shapes.setdefault(result["params"]["shape"], {})[int(result["params"]["size"])] = median
    tables, targets = [], []
    for benchmark, shapes in timings.items():
        sizes = [f"{size} {SIZES_OF[benchmark]}" for size in next(iter(shapes.values()))]
        ratios = {shape: [large / small for small, large in itertools.pairwise(it.values())] for shape, it in shapes.items()}
        rows = [[shape, *it.values(), " ".join(f"{ratio:.1f}x" for ratio in ratios[shape])] for shape, it in shapes.items()]
        tables.append(table([benchmark, *sizes, "each step"], rows))
        targets.append(Target(f"{benchmark}: 10 x {SIZES_OF[benchmark]}, worst step", max(map(max, ratios.values())), LIMIT))
    return Report(f"Microseconds a call, with {jvm_flags}", {"jvm_flags": jvm_flags, "microseconds": timings}, tables, targets)
