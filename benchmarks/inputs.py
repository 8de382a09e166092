"""Inputs of any size, new for each seed."""

import csv

import pgmquiz


def chain(length, rng):
    """A model file, and a question that needs all of it."""
    link = 'nodes.x{} = {{ parents = ["x{}"], p = {{ 0 = 0.{}, 1 = 0.{} }} }}'
    links = (link.format(i + 1, i, *rng.sample(range(1, 10), 2)) for i in range(length - 1))
    return "\n".join(["nodes.x0.p = 0.5", *links]), f"P(x{length - 1}=1)"


def write_roster(path, count):
    lines = (f"{n:05},Student {n},s{n}@example.org\n" for n in range(count))
    path.write_text("id,name,email\n" + "".join(lines))


def answers(exercise, rng):
    """Every part is answered, and about a fifth with a named mistake."""
    return {
        part.id: (
            rng.choice(part.mistakes) if part.mistakes and rng.random() < 0.2 else part
        ).answer
        for part in exercise.parts
    }


def write_responses(built, path, rng):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "exercise", "part", "response"])
        for own in pgmquiz.load(built).exercises:
            rows.writerows([own.student, own.id, *given] for given in answers(own, rng).items())
