"""What each family draws from one seed. Run this file to pin a new family or a raised revision."""

import json
from hashlib import blake2b

from support import DATA

import pgmquiz
from pgmquiz.generator.drawing import Order, accepted_draws

PINS = DATA / "pinned-draws.json"


def pin(entry):
    """The revision, and a hash of the models and keys. No wording is in it."""
    family, drawn = entry.load(), []
    for level in entry.levels:
        for index in range(2):
            draw = next(accepted_draws(family, Order(level, "bare", "pins", f"{entry.id}/{index}")))
            drawn.append([draw.model, *(part.typed(part.value) for part in draw.problem.parts)])
    return [family.revision, blake2b(json.dumps(drawn).encode(), digest_size=8).hexdigest()]


def pinned():
    return json.loads(PINS.read_bytes())


def write_pins():
    old, new = pinned() if PINS.exists() else {}, {own.id: pin(own) for own in pgmquiz.families()}
    if drifted := [n for n in new if n in old and new[n] != old[n] and new[n][0] <= old[n][0]]:
        raise SystemExit(f"Raise the revision of {', '.join(drifted)}: the draws have changed.")
    rows = (f"  {json.dumps(name)}: {json.dumps(own)}" for name, own in new.items())
    PINS.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


if __name__ == "__main__":
    write_pins()
