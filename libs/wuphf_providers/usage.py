from wuphf_domain.office.spending import Usage


def total(*parts: Usage) -> Usage:
    costs = [part.cost_usd for part in parts if part.cost_usd is not None]
    return Usage(
        input_tokens=sum(part.input_tokens for part in parts),
        output_tokens=sum(part.output_tokens for part in parts),
        cache_read_tokens=sum(part.cache_read_tokens for part in parts),
        cache_creation_tokens=sum(part.cache_creation_tokens for part in parts),
        cost_usd=sum(costs) if costs else None,
    )
