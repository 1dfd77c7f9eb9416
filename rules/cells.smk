rule play:
    """Play one cell, or whatever is left of it. The stats are free to rebuild."""
    input:
        graph.sources,
    output:
        "{run}/.logs/{cell}.stats.json",
    priority: graph.priority
    resources:
        **graph.provider_slots(),
    run:
        graph.do(wildcards)


rule batch:
    """Play many cells in one job. Its only output is a receipt, so none is lost."""
    output:
        r"{run}/.logs/{batch,[0-9a-f]+-\d+}.batch",
    priority: graph.priority
    resources:
        **graph.provider_slots(),
    run:
        graph.do(wildcards)
        Path(output[0]).touch()


rule record:
    """Lets a cell's JSONL, plain or compressed, be asked for by name."""
    input:
        graph.stats_of_record,
    output:
        update(r"{run}/{model}/{stem}.{ending,jsonl|jsonl\.zst}"),
    localrule: True
    run:
        graph.require(wildcards)
