"""Time paperlib beside its peers, check that the values agree, and update the book's page.

Needs Linux, `pip install -r benchmarks/requirements.txt`, and on the PATH an Rscript that has
clusterCrit, clValid, cluster and fpc. Exit status 1 means that a value disagreed.
"""

import argparse
import os
import platform
import subprocess
from functools import partial
from importlib.metadata import version

import pandas as pd

from benchmarks import (
    catalogue,
    growth,
    limits,
    peers,
    refitting,
    report,
    selecting,
    suite,
    targets,
    workflows,
)

PARTS = {
    "targets": targets.run,
    "selecting": selecting.run,
    "mapped": selecting.run_mapped,
    "refitting": refitting.run,
    "catalogue": catalogue.run,
    "growth": growth.run,
    "limits": limits.run,
    "workflows": workflows.run,
    "book": workflows.run_book,
    "suite": suite.run,
}
PACKAGES = ["numpy", "numba", "scipy", "scikit-learn"]
PACKAGES += ["genieclust", "permetrics", "hdbscan", "clustpy", "networkx"]  # the other peers


def describe_machine() -> str:
    facts = dict(line.split(":", 1) for line in subprocess.getoutput("lscpu").splitlines())
    gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    return (
        f"{facts['Model name'].strip()}, {os.cpu_count()} cores, {gib:.0f} GiB; Python "
        f"{platform.python_version()}, {versions}, clusterCrit {peers.r_process()[1]}."
    )


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument(
        "--real", metavar="FOLDER", help="datasets as for benchmarks.real, for the part real"
    )
    options = parser.parse_args()
    known = PARTS | ({"real": partial(selecting.run_real, options.real)} if options.real else {})
    parts = options.parts or list(known)
    if unknown := set(parts) - set(known):
        parser.error(f"unknown part: {', '.join(unknown)}")

    machine, disagreements = describe_machine(), []
    for part in parts:
        rows = []
        for row in known[part]():
            print(part, *row.values(), sep=" | ", flush=True)
            rows.append(row)
        pd.DataFrame(rows).to_csv(report.RESULTS / f"{part}.csv", index=False, float_format="%.4g")
        disagreements += [row for row in rows if row.get("agrees") is False]
    report.write(machine)
    for row in disagreements:
        print(f"DISAGREES: {row['name']} with {row['peer']} on {row['input']}")
    return bool(disagreements)


if __name__ == "__main__":
    raise SystemExit(main())
