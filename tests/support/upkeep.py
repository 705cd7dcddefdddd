def accepted(source, suggestion):
    """The page after a suggestion's edits, made as any client would."""
    for edit in suggestion["edits"]:
        assert source.count(edit["old"]) == 1
        source = source.replace(edit["old"], edit["new"])
    return source
