import bendixson as bx


def rule_of(case):
    """The rule that a reference case describes."""

    def regularizer(name):
        if isinstance(name, list):
            return [regularizer(each) for each in name]
        if isinstance(name, dict):
            return bx.Tsallis(name["tsallis"])
        return {"entropy": bx.Entropy(), "log-barrier": bx.LogBarrier()}[name]

    rule = case["rule"]
    return bx.Gradient() if rule["name"] == "gradient" else bx.FoReL(regularizer(rule["regularizer"]))
