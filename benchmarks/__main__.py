import sys

import torch

from .interfaces import command, vectorizer
from .options import measures, views
from .pipelines import papers, reading, script, single, stream
from .scale import limit, long_text
from .sisters import sisters, sources
from .solver import gpu, solver
from .startup import startup
from .topics import commands, topics

ALL = (
    solver,
    stream,
    single,
    reading,
    script,
    papers,
    long_text,
    limit,
    command,
    vectorizer,
    measures,
    views,
    sisters,
    sources,
    topics,
    commands,
    startup,
    gpu,
)
BENCHMARKS = {benchmark.__name__: benchmark for benchmark in ALL}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(BENCHMARKS)}")
print(f"{torch.cpu.get_capabilities()['cpu_name']}, {torch.get_num_threads()} threads\n")
print("| work | measured |\n| --- | --- |")
for name in sys.argv[1:] or BENCHMARKS:
    for work, measured in BENCHMARKS[name]():
        print(f"| {work} | {measured} |", flush=True)
