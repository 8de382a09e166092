"""Two independent causes of one effect.

Each story also has a `risk`, which makes the first cause likelier, and two signs, which tend to
follow the effect. A problem uses them or not.
"""

from typing import NamedTuple


class Happening(NamedTuple):
    """A binary variable: its symbol, and a clause for each of its values."""

    node: str
    yes: str
    no: str = ""


class TwoCauses(NamedTuple):
    title: str
    setting: str
    cause: Happening
    rival: Happening
    effect: Happening
    risk: Happening
    sign: Happening
    second_sign: Happening | None = None

    @property
    def happenings(self) -> dict[str, Happening]:
        """By role, parents first."""
        roles = ("risk", "cause", "rival", "effect", "sign", "second_sign")
        return {role: own for role in roles if (own := getattr(self, role))}


STORIES = (
    TwoCauses(
        "Why has the basil wilted?",
        "A pot of basil on a windowsill can wilt from root rot or from heat.",
        Happening("R", "the roots have rotted"),
        Happening("H", "the room overheated", "the room stayed cool"),
        Happening("W", "the plant has wilted"),
        Happening("O", "the pot was overwatered"),
        Happening("A", "a plant-care app has raised an alert"),
        Happening("L", "the lower leaves have dropped"),
    ),
    TwoCauses(
        "Why did the build fail?",
        "A nightly software build can fail because of a bug or because of a busy test server.",
        Happening("B", "the latest change has a bug"),
        Happening("S", "the server was overloaded", "the server was not overloaded"),
        Happening("F", "the build has failed"),
        Happening("R", "the change was rushed"),
        Happening("D", "a flaky dashboard shows red"),
        Happening("M", "a chat message has reported the failure"),
    ),
    TwoCauses(
        "Why did the dough stay flat?",
        "Bread dough can fail to rise because of stale yeast or because of a cold kitchen.",
        Happening("Y", "the yeast is stale"),
        Happening("K", "the kitchen was cold", "the kitchen was warm"),
        Happening("D", "the dough has stayed flat"),
        Happening("O", "the packet of yeast was left open"),
        Happening("L", "the baked loaf is dense"),
        Happening("S", "the loaf is small"),
    ),
    TwoCauses(
        "Why did the call freeze?",
        "A video call can freeze because of a faulty router or because of a large download.",
        Happening("R", "the router is faulty"),
        Happening("D", "someone was downloading a game", "nobody was downloading anything"),
        Happening("F", "the call has frozen"),
        Happening("U", "the router missed an update"),
        Happening("C", "a colleague has complained about the call"),
        Happening("L", "the app has logged a warning"),
    ),
    TwoCauses(
        "Why is the image blurred?",
        "An image from a telescope can be blurred by poor focus or by turbulent air.",
        Happening("F", "the focus has drifted"),
        Happening("T", "the air was turbulent", "the air was steady"),
        Happening("B", "the image is blurred"),
        Happening("C", "the tube cooled quickly"),
        Happening("R", "an automatic filter has rejected the image"),
        Happening("N", "the observer has noted poor quality"),
    ),
    TwoCauses(
        "Why is the river cloudy?",
        "A river can turn cloudy with silt from a quarry, or after rain in the hills.",
        Happening("Q", "the quarry has released silt"),
        Happening("R", "it rained in the hills", "the hills stayed dry"),
        Happening("C", "the river is cloudy"),
        Happening("F", "the quarry's settling pond is full"),
        Happening("G", "a gauge downstream has sent a warning"),
        Happening("A", "an angler has reported murky water"),
    ),
    TwoCauses(
        "Why is the solar output low?",
        "The daily output of a solar farm can be lowered by dust on the panels or by haze.",
        Happening("D", "the panels are dusty"),
        Happening("H", "the sky was hazy", "the sky was clear"),
        Happening("L", "the output is low"),
        Happening("F", "a field nearby was just ploughed"),
        Happening("M", "a cheap meter has reported a shortfall"),
        Happening("B", "the battery was not full by evening"),
    ),
    TwoCauses(
        "Why was the ride slow?",
        "A cyclist's ride to work can be slowed by a soft tyre or by a headwind.",
        Happening("T", "a tyre is soft"),
        Happening("W", "there was a headwind", "there was no headwind"),
        Happening("S", "the ride was slow"),
        Happening("U", "the bicycle stood unused last week"),
        Happening("L", "the cyclist has arrived late"),
        Happening("C", "the cycle computer shows a low average speed"),
    ),
    TwoCauses(
        "Why is there so little honey?",
        "A hive can make little honey because of mites or because of a poor season for flowers.",
        Happening("M", "the hive has mites"),
        Happening("F", "flowers were scarce", "flowers were plentiful"),
        Happening("H", "the hive is short of honey"),
        Happening("T", "the spring treatment for mites was skipped"),
        Happening("L", "the hive feels light when lifted"),
        Happening("W", "the window on the hive shows empty comb"),
    ),
    TwoCauses(
        "Why is the queue so long?",
        "A cafe can have a long queue because of a faulty coffee machine or a tour bus.",
        Happening("M", "the machine is faulty"),
        Happening("T", "a tour bus has arrived", "no tour bus has arrived"),
        Happening("Q", "the queue is long"),
        Happening("O", "the machine is overdue for a service"),
        Happening("B", "a map app shows the cafe as busy"),
        Happening("R", "a review has mentioned the wait"),
    ),
)
