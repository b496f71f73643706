"""Moore's method as his slides give it, in plain Python. An example is a set of features and a label."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from math import log


def number_features(token):
    """Return the six features of a token such as 1,500, 3.5 or 70mph."""
    number = re.search(r"\d[\d,]*(\.\d+)?", token)[0].replace(",", "")
    value = Fraction(number)
    unit = Fraction(1)
    while value >= 10 * unit:
        unit *= 10
    while 0 < value < unit:
        unit /= 10
    return {
        "zero": "yes" if number.startswith("0") else "no",
        "integer": "no" if "." in number else "yes",
        "digits": str(sum(map(str.isdigit, token))),
        "value": f"{float(value):.15g}",
        "rounded": f"{float(int(value / unit + Fraction(1, 2)) * unit):.15g}",
        "letters": re.sub(r"\d", "", token) or "<none>",
    }


def features(tokens, at, stem):
    """Return (position, value) pairs for the number at a place of a sentence."""
    found = set(number_features(tokens[at]).items())
    for place, token in enumerate(tokens):
        distance, is_number = abs(place - at), token[0].isdigit()
        name, word = f"{'L' if place < at else 'R'}{distance}", "NUM" if is_number else token.lower()
        if 1 <= distance <= 5:
            found |= {(name, word), (f"{name}.stem", stem(word))}
            found |= (
                {(f"{name}.{fact}", value) for fact, value in number_features(token).items()} if is_number else set()
            )
        if 1 <= distance <= 15 and token.isalpha():
            found |= {("near.words", word), ("near.stems", stem(word))}
    return found


def decision_list(examples, alpha=0.1, least=5, cutoff=0.0):
    """Return (log-likelihood, features, label) for every rule of one or two features, strongest first."""
    counts = defaultdict(Counter)
    for found, label in examples:
        for size in 1, 2:
            for rule in combinations(found, size):
                counts[frozenset(rule)][label] += 1
    rules = []
    for rule, labels in counts.items():
        label, count = labels.most_common(1)[0]
        strength = log((count + alpha) / (labels.total() - count + alpha))
        if labels.total() >= least and strength > cutoff:
            rules.append((strength, rule, label))
    return sorted(rules, key=lambda rule: -rule[0])


def decide(rules, found):
    """Return the strength of the first rule that matches, and the labels of all that tie with it."""
    matching = [(strength, label) for strength, rule, label in rules if rule <= found]
    best = matching[0][0] if matching else 0.0
    return best, {label for strength, label in matching if strength > best - 1e-9}


def without_needless_pairs(rules):
    """Leave out each pair that one of its own parts matches no later."""
    singles = {(next(iter(rule)), label): strength for strength, rule, label in rules if len(rule) == 1}
    return [
        (strength, rule, label)
        for strength, rule, label in rules
        if len(rule) == 1 or all(strength > singles.get((part, label), 0) + 1e-9 for part in rule)
    ]


def first_round(rules, found):
    """Apply the three best rules of each label, more on a tie. Return None unless exactly one label claims the site."""
    claims = set()
    for label in {label for _, _, label in rules}:
        own = [(strength, rule) for strength, rule, its_label in rules if its_label == label]
        weakest = own[:3][-1][0]
        if any(rule <= found for strength, rule in own if strength > weakest - 1e-9):
            claims.add(label)
    return claims.pop() if len(claims) == 1 else None
